"""An LSTM as ONNX's operator has it: the order of its weights, and its place in a traced graph."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

# Input, forget, cell and output.
_TORCH_GATES, _ONNX_GATES = "ifco", "iofc"


def onnx_weights(directions: Sequence[Any]) -> tuple[Tensor, Tensor, Tensor]:
    """The input weights, recurrent weights and biases of both directions, as ONNX takes them."""

    def stacked(name: str) -> Tensor:
        weights = torch.stack([getattr(direction, f"{name}_l0") for direction in directions])
        return _with_gates(weights, _TORCH_GATES, _ONNX_GATES)

    biases = torch.cat([stacked("bias_ih"), stacked("bias_hh")], 1)
    return stacked("weight_ih"), stacked("weight_hh"), biases


def restore_lstm(directions: Sequence[Any], stored: Sequence[Tensor]) -> None:
    """The reverse of `onnx_weights`."""
    weights = dict(zip(("weight_ih", "weight_hh", "biases"), stored, strict=True))
    weights["bias_ih"], weights["bias_hh"] = weights.pop("biases").chunk(2, 1)
    for name, stacked in weights.items():
        reordered = _with_gates(stacked, _ONNX_GATES, _TORCH_GATES)
        for lstm, own in zip(directions, reordered, strict=True):
            getattr(lstm, f"{name}_l0").data.copy_(own)


def trace_both_ways(directions: Sequence[Any], inputs: Tensor, lengths: Tensor) -> Tensor:
    """Stands in for `run_both_ways` while a graph is traced, when only shapes matter."""
    operands = inputs.transpose(0, 1), *onnx_weights(directions), lengths.int()
    outputs = _Operator.apply(directions[0].hidden_size, *operands)
    return outputs.permute(2, 0, 1, 3).reshape(inputs.size(0), inputs.size(1), -1)


class _Operator(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, cells: int, inputs: Tensor, *_: Tensor) -> Tensor:
        return inputs.new_zeros(inputs.size(0), 2, inputs.size(1), cells)

    @staticmethod
    def symbolic(graph: Any, cells: int, *operands: Any) -> Any:
        attributes = {"hidden_size_i": cells, "direction_s": "bidirectional"}
        return graph.op("LSTM", *operands, **attributes)


def _with_gates(weights: Tensor, given_order: str, wanted_order: str) -> Tensor:
    gates = dict(zip(given_order, weights.chunk(4, 1), strict=True))
    return torch.cat([gates[gate] for gate in wanted_order], 1)
