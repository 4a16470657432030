from collections.abc import Sequence

import numpy as np
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary

from hierparse.data.ragged_indexer import RaggedIndexer
from hierparse.features.ids import character_ids, shorten


@TokenIndexer.register("hierparse_characters")
class CharacterIndexer(RaggedIndexer):
    """Each word's character ids. Registered as `hierparse_characters`.

    namespace: the vocabulary of characters.
    max_characters: a longer word loses its middle, which keeps its prefix and its suffix.
    """

    key = "token_characters"

    def __init__(self, namespace: str = "token_characters", max_characters: int = 32) -> None:
        super().__init__()
        if max_characters < 2:
            raise ConfigurationError(f"max_characters must be at least 2, not {max_characters}")
        self.namespace = namespace
        self.max_characters = max_characters

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        for character in shorten(token.text, self.max_characters):
            counter[self.namespace][character] += 1

    def encode(self, words: Sequence[str], vocab: Vocabulary) -> np.ndarray:
        ids = vocab.get_token_to_index_vocabulary(self.namespace)
        return character_ids(words, ids, ids[vocab._oov_token], self.max_characters)
