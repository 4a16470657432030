import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor

from hierparse.modules.dropout import VectorDropout
from hierparse.token_embedders.composite import CompositeEmbedder


@TokenEmbedder.register("hierparse_concatenation")
class ConcatenationEmbedder(CompositeEmbedder):
    """Joins its parts: Liu et al., equation 1. Registered as `hierparse_concatenation`.

    parts: embedders, named as in its `hierparse_bundle` indexer.
    vector_dropout: how often training drops one part of a word whole. Its others are scaled up.
    """

    def __init__(self, parts: dict[str, TokenEmbedder], vector_dropout: float = 0.0) -> None:
        super().__init__(parts)
        self.dropout = VectorDropout(vector_dropout)

    def get_output_dim(self) -> int:
        return sum(self.part_dims.values())

    def forward(self, word_mask: Tensor, **tensors: Tensor) -> Tensor:
        return torch.cat(self.dropout(self.embed_parts(tensors)), -1)
