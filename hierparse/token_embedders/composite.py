"""Embedders that are made of other embedders."""

from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from hierparse.data.indexers import keys_to_parts
from hierparse.modules.dropout import SharedDropout, VectorDropout
from hierparse.modules.lstm import BiLstm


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


@TokenEmbedder.register("hierparse_concatenation")
class ConcatenationEmbedder(CompositeEmbedder):
    """Concatenates the vectors of its parts, as in Liu et al., equation 1.

    parts: embedders, named as in its `hierparse_bundle` indexer.
    vector_dropout: how often training drops the whole vector that one part gives a word. The word's
        other parts are then scaled up.
    """

    def __init__(self, parts: dict[str, TokenEmbedder], vector_dropout: float = 0.0) -> None:
        super().__init__(parts)
        self.dropout = VectorDropout(vector_dropout)

    def get_output_dim(self) -> int:
        return sum(self.part_dims.values())

    def forward(self, word_mask: Tensor, **tensors: Tensor) -> Tensor:
        return torch.cat(self.dropout(self.embed_parts(tensors)), -1)


@TokenEmbedder.register("hierparse_sum")
class SumEmbedder(CompositeEmbedder):
    """Adds up the vectors of its parts, as in Liu et al., equations 3 and 4.

    parts: embedders, named as in its `hierparse_bundle` indexer.
    output_dim: a trained linear map takes each part of another size to this size. Without it, all
        parts must have one size.
    """

    def __init__(self, parts: dict[str, TokenEmbedder], output_dim: Optional[int] = None) -> None:
        super().__init__(parts)
        if output_dim is None and len(set(self.part_dims.values())) > 1:
            raise ConfigurationError(
                f"the parts of a sum need one size or an `output_dim`, not {self.part_dims}"
            )
        self.output_dim = output_dim or max(self.part_dims.values())
        self.projections = nn.ModuleList(
            nn.Identity() if dim == self.output_dim else nn.Linear(dim, self.output_dim, bias=False)
            for dim in self.part_dims.values()
        )

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, word_mask: Tensor, **tensors: Tensor) -> Tensor:
        parts = zip(self.projections, self.embed_parts(tensors), strict=True)
        return torch.stack([project(part) for project, part in parts]).sum(0)


@TokenEmbedder.register("hierparse_hierarchical_lstm")
class HierarchicalLstmEmbedder(CompositeEmbedder):
    """Wang and Chang's word vectors, section 2.1.

    Equation 1 maps the joined parts through a ReLU, and a word BiLSTM puts them in context. Its two
    directions are added.

    parts: embedders, named as in its `hierparse_bundle` indexer. The paper's are a character
        BiLSTM, a word embedding and a POS embedding.
    projection_dim: the size of equation 1's output.
    hidden_dim: the size of each direction, and of the result.
    layers: the depth of the word BiLSTM.
    dropout: applies to the input of each BiLSTM layer. The paper has none.
    initializer: initialises its own layers, `projection` and `context`, but not the parts.
    """

    def __init__(
        self,
        parts: dict[str, TokenEmbedder],
        projection_dim: int = 100,
        hidden_dim: int = 100,
        layers: int = 2,
        dropout: float = 0.0,
        initializer: InitializerApplicator = InitializerApplicator(),
    ) -> None:
        super().__init__(parts)
        self.projection = nn.Linear(sum(self.part_dims.values()), projection_dim)
        self.dropout = SharedDropout(dropout)
        self.context = BiLstm(projection_dim, hidden_dim, layers, dropout)
        self.hidden_dim = hidden_dim
        initializer(nn.ModuleDict({"projection": self.projection, "context": self.context}))

    def get_output_dim(self) -> int:
        return self.hidden_dim

    def forward(self, word_mask: Tensor, **tensors: Tensor) -> Tensor:
        return self.encode(torch.cat(self.embed_parts(tensors), -1), word_mask.sum(1))

    def encode(self, joined_parts: Tensor, lengths: Tensor) -> Tensor:
        outputs = self.context(self.dropout(self.projection(joined_parts).relu()), lengths)
        forward, backward = outputs.split(self.hidden_dim, -1)
        return forward + backward
