from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from torch import Tensor

from hierparse.annotation.words import MAX_SPELLING
from hierparse.data.ragged_indexer import RaggedIndexer
from hierparse.modules.word_types import distinct_spellings


@TokenIndexer.register("hierparse_spelling")
class SpellingIndexer(RaggedIndexer):
    """Each word's first 64 code points, for embedders that bring their own dictionary.

    Registered as `hierparse_spelling`. It adds nothing to the vocabulary.
    """

    def __init__(self) -> None:
        super().__init__()

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        pass

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        rows = [list(map(ord, token.text[:MAX_SPELLING])) for token in tokens]
        return {"spellings": self.to_array(rows)}


def read_spellings(spellings: Tensor) -> tuple[list[str], Tensor]:
    """The distinct words of a batch, with "" for padding, and each position's index among them."""
    rows, inverse = distinct_spellings(spellings)
    return ["".join(map(chr, row)).rstrip("\x00") for row in rows.tolist()], inverse
