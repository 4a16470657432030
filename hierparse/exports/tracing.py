"""Writes torch code into an ONNX graph by running it, so that no layer is written twice."""

import inspect
import io
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import torch
from onnx import ModelProto
from torch import Tensor, nn

from hierparse.exports.copying import Copier
from hierparse.modules.onnx_graph import OPSET, Graph

# The sizes of examples. They differ, so that a test notices one that has become a constant.
WORDS, BATCH = 5, 3

# The default exporter of later releases of torch cannot keep an LSTM's length open.
_HAS_TWO_EXPORTERS = "dynamo" in inspect.signature(torch.onnx.export).parameters
_BY_TRACING: dict[str, Any] = {"dynamo": False} if _HAS_TWO_EXPORTERS else {}


class _Call(nn.Module):
    def __init__(self, layers: nn.Module, function: Callable[..., Any]) -> None:
        super().__init__()
        self.layers, self.function = layers, function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


def trace(
    graph: Graph, layers: nn.Module, function: Callable[..., Any], examples: Mapping[str, Tensor]
) -> list[str]:
    """Applies `function`, which uses the weights of `layers`, to values of the graph.

    `examples` holds a tensor like each of those values. Any of its sizes may vary, but for the
    last of a tensor of floats.
    """
    names = [f"input{number}" for number in range(len(examples))]
    open_axes = {
        name: list(range(example.dim() - example.is_floating_point()))
        for name, example in zip(names, examples.values(), strict=True)
    }
    stream: Any = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns of every LSTM, and of being the older exporter
        torch.onnx.export(
            _Call(layers, function).eval(),
            tuple(examples.values()),
            stream,
            input_names=names,
            dynamic_axes=open_axes,
            opset_version=OPSET,
            **_BY_TRACING,
        )
    traced = ModelProto.FromString(stream.getvalue()).graph
    return Copier(graph).copy(traced, zip(names, examples, strict=True))


def example_words(dim: int) -> Tensor:
    return torch.zeros(WORDS, BATCH, dim)


def example_lengths() -> Tensor:
    return torch.full((BATCH,), WORDS, dtype=torch.int32)
