from collections.abc import Sequence

import numpy as np
from allennlp.data import Token, TokenIndexer, Vocabulary
from torch import Tensor

from hierparse.annotation.featuriser import code_points, distinct_rows
from hierparse.data.indexers import RaggedIndexer
from hierparse.modules.padding import to_device


@TokenIndexer.register("hierparse_spelling")
class SpellingIndexer(RaggedIndexer):
    """Each word's first 64 code points, for embedders that bring their own dictionary.

    It adds nothing to the vocabulary.
    """

    key = "spellings"

    def __init__(self) -> None:
        super().__init__()

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        pass

    def encode(self, words: Sequence[str], vocab: Vocabulary) -> np.ndarray:
        return code_points(words)


def read_spellings(spellings: Tensor) -> tuple[list[str], Tensor]:
    """The distinct words of a batch, with "" for padding, and each position's index among them."""
    words, positions = spellings_on_host(spellings)
    return words, to_device(positions, spellings.device)


def spellings_on_host(spellings: Tensor) -> tuple[list[str], np.ndarray]:
    rows, positions = distinct_rows(spellings.cpu().numpy())
    return ["".join(map(chr, row)).rstrip("\x00") for row in rows.tolist()], positions
