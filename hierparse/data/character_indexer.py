from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from hierparse.annotation.words import shorten
from hierparse.data.ragged_indexer import RaggedIndexer


@TokenIndexer.register("hierparse_characters")
class CharacterIndexer(RaggedIndexer):
    """Each word's character ids. Registered as `hierparse_characters`.

    namespace: the vocabulary of characters.
    max_characters: a longer word loses its middle, which keeps its prefix and its suffix.
    """

    def __init__(self, namespace: str = "token_characters", max_characters: int = 32) -> None:
        super().__init__()
        if max_characters < 2:
            raise ConfigurationError(f"max_characters must be at least 2, not {max_characters}")
        self.namespace = namespace
        self.max_characters = max_characters

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for character in self._shorten(token.text):
            counter[self.namespace][character] += 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        ids = vocabulary.get_token_to_index_vocabulary(self.namespace)
        unknown = ids[vocabulary._oov_token]
        rows = [[ids.get(c, unknown) for c in self._shorten(token.text)] for token in tokens]
        return {"token_characters": self.to_array(rows)}

    def _shorten(self, word: str) -> str:
        return shorten(word, self.max_characters)
