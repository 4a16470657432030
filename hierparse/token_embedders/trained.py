from typing import Optional

import torch
from allennlp.common.checks import check_dimensions_match
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.files.vectors import look_up, read_vectors


@TokenEmbedder.register("hierparse_embedding")
class TrainedEmbedder(TokenEmbedder):
    """A table of trained vectors, which also learns a vector for unknown tokens.

    embedding_dim: the size of a vector.
    vocab_namespace: the vocabulary of its indexer.
    unknown_rate: how often training reads a token as unknown.
    initial_range: vectors start uniform within this distance of zero.
    pretrained_file: a file of word vectors. The tokens that it has start from its vectors.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int,
        vocab_namespace: str = "tokens",
        unknown_rate: float = 0.0,
        initial_range: float = 0.0,
        pretrained_file: Optional[str] = None,
    ) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab.get_vocab_size(vocab_namespace), embedding_dim)
        nn.init.uniform_(self.embedding.weight, -initial_range, initial_range)
        self.unknown = vocab.get_token_index(vocab._oov_token, vocab_namespace)
        self.namespace = vocab_namespace
        self.unknown_rate = unknown_rate
        if pretrained_file is not None:
            self._start_from(pretrained_file, vocab.get_token_to_index_vocabulary(vocab_namespace))

    def get_output_dim(self) -> int:
        return self.embedding.embedding_dim

    def forward(self, tokens: Tensor) -> Tensor:
        if self.training and self.unknown_rate > 0:
            is_dropped = torch.rand(tokens.shape, device=tokens.device) < self.unknown_rate
            tokens = tokens.masked_fill(is_dropped, self.unknown)
        return self.embedding(tokens)

    def _start_from(self, path: str, ids: dict[str, int]) -> None:
        words, table = read_vectors(path)
        check_dimensions_match(table.shape[1], self.get_output_dim(), path, "embedding_dim")
        rows = {word: row for row, word in enumerate(words)}
        for token, index in ids.items():
            if (row := look_up(token, rows)) is not None:
                self.embedding.weight.data[index] = torch.from_numpy(table[row])
