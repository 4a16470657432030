import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from torch import Tensor

from hierparse.token_embedders.composite import CompositeEmbedder


@TokenEmbedder.register("hierparse_sum")
class SumEmbedder(CompositeEmbedder):
    """Adds its parts: Liu et al., equations 3 and 4. Registered as `hierparse_sum`.

    parts: embedders of one size, named as in its `hierparse_bundle` indexer.
    """

    def __init__(self, parts: dict[str, TokenEmbedder]) -> None:
        super().__init__(parts)
        if len(set(self.part_dims.values())) > 1:
            raise ConfigurationError(f"the parts of a sum need one size, not {self.part_dims}")

    def get_output_dim(self) -> int:
        return max(self.part_dims.values())

    def forward(self, word_mask: Tensor, **tensors: Tensor) -> Tensor:
        return torch.stack(self.embed_parts(tensors)).sum(0)
