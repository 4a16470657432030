import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.modules.dropout import SharedDropout
from hierparse.modules.lstm import BiLstm
from hierparse.token_embedders.composite import CompositeEmbedder


@TokenEmbedder.register("hierparse_hierarchical_lstm")
class HierarchicalLstmEmbedder(CompositeEmbedder):
    """Wang and Chang's word vectors, section 2.1. Registered as `hierparse_hierarchical_lstm`.

    Equation 1 maps the joined parts through a ReLU, and a word BiLSTM puts them in context. Its
    two directions are added.

    parts: embedders, named as in its `hierparse_bundle` indexer. The paper's are a character
        BiLSTM, a word embedding and a POS embedding.
    projection_dim: the size of equation 1's output.
    hidden_dim: the size of each direction, and of the result.
    layers: the depth of the word BiLSTM.
    dropout: on the input of each BiLSTM layer. The paper has none.
    """

    def __init__(
        self,
        parts: dict[str, TokenEmbedder],
        projection_dim: int = 100,
        hidden_dim: int = 100,
        layers: int = 2,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(parts)
        self.projection = nn.Linear(sum(self.part_dims.values()), projection_dim)
        self.dropout = SharedDropout(dropout)
        self.context = BiLstm(projection_dim, hidden_dim, layers, dropout)
        self.hidden_dim = hidden_dim

    def get_output_dim(self) -> int:
        return self.hidden_dim

    def forward(self, word_mask: Tensor, **tensors: Tensor) -> Tensor:
        return self.encode(torch.cat(self.embed_parts(tensors), -1), word_mask.sum(1))

    def encode(self, joined_parts: Tensor, lengths: Tensor) -> Tensor:
        outputs = self.context(self.dropout(self.projection(joined_parts).relu()), lengths)
        forward, backward = outputs.split(self.hidden_dim, -1)
        return forward + backward
