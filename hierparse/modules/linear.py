"""Linear layers and MLPs through oneDNN, which on AMD processors is twice as fast as torch's."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from hierparse.modules.bfloat16 import MayUseBfloat16
from hierparse.modules.dropout import SharedDropout

_WIDENING = 4
# oneDNN takes several steps' time to compile a bfloat16 product for each new number of words.
_WORDS_ROUNDED_TO = 32


def linear_map(
    weight: Tensor, bias: Tensor | None = None, bfloat16: bool = False
) -> Callable[[Tensor], Tensor]:
    """`torch.nn.functional.linear` with these weights, for use until they change."""
    if bfloat16:
        halved = weight.bfloat16(), None if bias is None else bias.bfloat16()
        return lambda inputs: _in_few_shapes(inputs.bfloat16(), *halved).float()
    is_plain = weight.device.type == "cpu" and weight.dtype == torch.float32
    needs_plain_operators = torch.is_grad_enabled() or torch.jit.is_tracing()
    if needs_plain_operators or not is_plain or not torch.backends.mkldnn.is_available():
        return partial(nn.functional.linear, weight=weight, bias=bias)
    converted = weight.contiguous().to_mkldnn(), None if bias is None else bias.to_mkldnn()
    return lambda inputs: nn.functional.linear(inputs.to_mkldnn(), *converted).to_dense()


def _in_few_shapes(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    words = inputs.reshape(-1, inputs.size(-1))
    padded = nn.functional.pad(words, (0, 0, 0, -len(words) % _WORDS_ROUNDED_TO))
    outputs = nn.functional.linear(padded, weight, bias)[: len(words)]
    return outputs.view(*inputs.shape[:-1], len(weight))


def some_outputs(
    layer: nn.Linear, inputs: Tensor, rows: Tensor | None, bfloat16: bool, size: int = 1
) -> Tensor:
    """Only these rows of the layer are computed, each of which is `size` outputs. None is all."""
    weight: Tensor = layer.weight
    bias: Tensor = layer.bias
    if rows is not None:
        weight = weight.view(-1, size * layer.in_features).index_select(0, rows)
        weight, bias = weight.view(-1, layer.in_features), bias.view(-1, size).index_select(0, rows)
    if bfloat16:
        return linear_map(weight, bias.flatten(), bfloat16)(inputs)
    return layer(inputs) if rows is None else inputs @ weight.t() + bias.flatten()


class Linear(nn.Linear, MayUseBfloat16):
    def forward(self, inputs: Tensor) -> Tensor:
        if torch.jit.is_tracing() and self.bias is not None and self._is_widening():
            # onnxruntime would take half as long to add the bias as to multiply.
            with_one = nn.functional.pad(inputs, (0, 1), value=1.0)
            return with_one @ torch.cat([self.weight.t(), self.bias[None]])
        return linear_map(self.weight, self.bias, self.uses_bfloat16(inputs.device))(inputs)

    def _is_widening(self) -> bool:
        return self.out_features > _WIDENING * self.in_features


class Mlp(nn.Sequential):
    """One leaky-ReLU layer over (batch, words, dim), with dropout on its output."""

    def __init__(self, input_dim: int, output_dim: int, dropout: float) -> None:
        linear = Linear(input_dim, output_dim)
        nn.init.orthogonal_(linear.weight)
        nn.init.zeros_(linear.bias)
        super().__init__(linear, nn.LeakyReLU(0.1), SharedDropout(dropout))
