from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor

from hierparse.modules.lstm import BiLstm


@Seq2SeqEncoder.register("hierparse_bilstm")
class BiLstmEncoder(Seq2SeqEncoder):
    """A stacked BiLSTM on torch's fused kernels.

    input_dim: the size of its input. hierparse's models fill it in.
    hidden_dim: the size of each direction.
    layers: the number of layers.
    dropout: applies between layers, with one mask for each sentence.
    weight_dropout: applies to the recurrent weights. It stands in for dropout on the recurrent
        state, which the fused kernels do not offer.
    residual: add a layer's input to its output, wherever the two have one size.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int,
        layers: int = 1,
        dropout: float = 0.0,
        weight_dropout: float = 0.0,
        residual: bool = False,
    ) -> None:
        super().__init__()
        if layers < 1:
            raise ConfigurationError(f"layers must be at least 1, not {layers}")
        self.lstm = BiLstm(input_dim, hidden_dim, layers, dropout, weight_dropout, residual)
        self.input_dim = input_dim
        self.hidden_dim = hidden_dim

    def get_input_dim(self) -> int:
        return self.input_dim

    def get_output_dim(self) -> int:
        return 2 * self.hidden_dim

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: Tensor, mask: Optional[Tensor] = None) -> Tensor:
        if mask is None:
            mask = inputs.new_ones(inputs.shape[:2], dtype=torch.bool)
        return self.lstm(inputs, mask.sum(1))
