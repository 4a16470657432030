"""LSTMs over padded batches. Packed sequences would give up the fused CPU kernels."""

import warnings

import torch
from torch import Tensor, nn

from hierparse.modules.bfloat16 import MayUseBfloat16
from hierparse.modules.dropout import SharedDropout, dropped
from hierparse.modules.onnx_lstm import trace_both_ways

# cuDNN copies the weights into one block for each call, as weight dropout would make it anyway.
warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")


def reverse_within(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each (batch, steps, dim) sequence up to its length, leaving padding at the end."""
    positions = torch.arange(sequences.size(1), device=sequences.device)
    mirrored = lengths[:, None] - 1 - positions
    return _reordered(sequences, torch.where(mirrored >= 0, mirrored, positions))


def _rotated(sequences: Tensor, shifts: Tensor) -> Tensor:
    positions = torch.arange(sequences.size(1), device=sequences.device)
    return _reordered(sequences, (positions - shifts[:, None]) % sequences.size(1))


def _reordered(sequences: Tensor, sources: Tensor) -> Tensor:
    batch, steps, dim = sequences.shape
    rows = sources + steps * torch.arange(batch, device=sequences.device)[:, None]
    return sequences.reshape(-1, dim).index_select(0, rows.flatten()).view(batch, steps, dim)


class Lstm(nn.LSTM, MayUseBfloat16):
    """One layer in one direction. `weight_dropout` drops recurrent weights, anew for each batch."""

    weight_ih_l0: Tensor
    weight_hh_l0: Tensor
    bias_ih_l0: Tensor
    bias_hh_l0: Tensor

    def __init__(self, input_dim: int, hidden_dim: int, weight_dropout: float = 0.0) -> None:
        super().__init__(input_dim, hidden_dim, batch_first=True)
        self.weight_dropout = weight_dropout
        for gate in self.weight_hh_l0.data.chunk(4):
            nn.init.orthogonal_(gate)
        for gate in self.weight_ih_l0.data.chunk(4):
            nn.init.xavier_uniform_(gate)
        nn.init.zeros_(self.bias_ih_l0)
        nn.init.zeros_(self.bias_hh_l0)

    def run(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The outputs (batch, steps, dim) and the last cell state (batch, dim)."""
        return self.computed(self._run, inputs)

    def uses_bfloat16(self, device: torch.device) -> bool:
        """On a GPU, autocast would run cuDNN in float16. Left alone, it uses TensorFloat-32."""
        return device.type == "cpu" and super().uses_bfloat16(device)

    def weights(self) -> list[Tensor]:
        """The weights for one batch, in the order of `torch.lstm`."""
        recurrent = dropped(self.weight_hh_l0, self.weight_dropout, self.training)
        return [self.weight_ih_l0, recurrent, self.bias_ih_l0, self.bias_hh_l0]

    def _run(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        if not self.training or self.weight_dropout == 0:
            outputs, (_, cell) = self(inputs)
            return outputs, cell[0]
        start = inputs.new_zeros(1, len(inputs), self.hidden_size)
        outputs, _, cell = torch.lstm(
            inputs, (start, start), self.weights(), True, 1, 0, True, False, True
        )
        return outputs, cell[0]


def run_both_ways(rightward: Lstm, leftward: Lstm, inputs: Tensor, lengths: Tensor) -> Tensor:
    """The outputs of the two, joined, for (batch, steps, dim)."""
    if torch.jit.is_tracing():
        return trace_both_ways([rightward, leftward], inputs, lengths)
    if inputs.is_cuda:
        return run_both_ways_at_once(rightward, leftward, inputs, lengths)
    backward, _ = leftward.run(reverse_within(inputs, lengths))
    return torch.cat([rightward.run(inputs)[0], reverse_within(backward, lengths)], -1)


def run_both_ways_at_once(
    rightward: Lstm, leftward: Lstm, inputs: Tensor, lengths: Tensor
) -> Tensor:
    """Runs both directions in one call, since on a GPU a call costs more than its arithmetic.

    The batch goes in twice, with its padding last for one direction and first for the other.
    """
    batch, size, padding = len(inputs), rightward.hidden_size, inputs.size(1) - lengths
    doubled = torch.cat([inputs, _rotated(inputs, padding)])
    start = inputs.new_zeros(2, 2 * batch, size)
    weights = [*rightward.weights(), *leftward.weights()]
    outputs, _, _ = torch.lstm(
        doubled, (start, start), weights, True, 1, 0, torch.is_grad_enabled(), True, True
    )
    return torch.cat([outputs[:batch, :, :size], _rotated(outputs[batch:, :, size:], -padding)], -1)


class BiLstm(nn.Module):
    """Stacked layers, with `dropout` between them. Padding never reaches a word.

    With `residual`, a layer whose input is as wide as its output adds the two.
    """

    def __init__(
        self,
        input_dim: int,
        hidden_dim: int,
        layers: int,
        dropout: float = 0.0,
        weight_dropout: float = 0.0,
        residual: bool = False,
    ) -> None:
        super().__init__()
        dims = [input_dim] + [2 * hidden_dim] * (layers - 1)
        self.rightward = nn.ModuleList(Lstm(dim, hidden_dim, weight_dropout) for dim in dims)
        self.leftward = nn.ModuleList(Lstm(dim, hidden_dim, weight_dropout) for dim in dims)
        self.dropout = SharedDropout(dropout)
        self.adds_input = [residual and dim == 2 * hidden_dim for dim in dims]

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        for depth, (rightward, leftward) in enumerate(
            zip(self.rightward, self.leftward, strict=True)
        ):
            assert isinstance(rightward, Lstm) and isinstance(leftward, Lstm)
            read = self.dropout(inputs) if depth > 0 else inputs
            outputs = run_both_ways(rightward, leftward, read, lengths)
            inputs = inputs + outputs if self.adds_input[depth] else outputs
        return inputs
