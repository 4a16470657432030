from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from torch import Tensor

from hierparse.data.bundle_indexer import keys_to_parts


class CompositeEmbedder(TokenEmbedder):
    """The base of embedders made of named parts, fed by a `hierparse_bundle` named alike."""

    def __init__(self, parts: dict[str, TokenEmbedder]) -> None:
        super().__init__()
        if not parts:
            raise ConfigurationError(f"{type(self).__name__} needs at least one part")
        self.parts = BasicTextFieldEmbedder(parts)
        self.part_dims = {name: parts[name].get_output_dim() for name in sorted(parts)}

    def embed_parts(self, tensors: dict[str, Tensor]) -> list[Tensor]:
        """Each part's (batch, words, dim), in the order of their names."""
        return list(self.parts(keys_to_parts(tensors)).split(list(self.part_dims.values()), -1))
