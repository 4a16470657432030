from collections.abc import Sequence

import numpy as np
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList


class RaggedIndexer(TokenIndexer):
    """The base of indexers that give each word a list of ids: (words, width), padded with 0.

    `WordsField` calls `encode` once for a batch. The rest serves AllenNLP's own `TextField`.
    """

    key: str  # the embedder's argument

    def encode(self, words: Sequence[str], vocab: Vocabulary) -> np.ndarray:
        raise NotImplementedError

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {self.key: self.encode([token.text for token in tokens], vocabulary)}

    @staticmethod
    def to_array(rows: list[list[int]]) -> np.ndarray:
        """For a subclass that finds its ids word by word."""
        array = np.zeros((len(rows), max(map(len, rows), default=1)), dtype=np.int32)
        for padded, row in zip(array, rows, strict=True):
            padded[: len(row)] = row
        return array

    def get_padding_lengths(self, indexed_tokens: IndexedTokenList) -> dict[str, int]:
        (array,) = indexed_tokens.values()
        return {"words": len(array), "width": array.shape[1]}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        ((name, array),) = tokens.items()
        padded = np.zeros((padding_lengths["words"], padding_lengths["width"]), dtype=np.int64)
        padded[: len(array), : array.shape[1]] = array
        return {name: torch.from_numpy(padded)}
