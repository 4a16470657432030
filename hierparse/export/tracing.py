"""Writes torch code into an ONNX graph by running it, so that no layer is written twice."""

import inspect
import io
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import torch
from onnx import GraphProto, ModelProto, NodeProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator
from torch import Tensor, nn

from hierparse.export.graph import OPSET, Graph

# The sizes of examples. They differ, so that a test notices one that has become a constant.
WORDS, BATCH = 5, 3

# The default exporter of later releases of torch cannot keep an LSTM's length open.
_HAS_TWO_EXPORTERS = "dynamo" in inspect.signature(torch.onnx.export).parameters
_BY_TRACING: dict[str, Any] = {"dynamo": False} if _HAS_TWO_EXPORTERS else {}

# A name in the new graph, or a constant that has not been stored yet.
Value = str | np.ndarray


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


class Copier:
    """Copies one graph into another that is being built.

    What depends on constants alone is computed on the way, so a weight arrives as an array.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def copy(self, source: GraphProto, inputs: Iterable[tuple[str, str]]) -> list[str]:
        """`inputs` pair the source's names with the new graph's. Returns the outputs."""
        values: dict[str, Value] = {"": "", **dict(inputs)}  # "" is an input that is left out
        values |= {stored.name: numpy_helper.to_array(stored) for stored in source.initializer}
        for node in source.node:
            given = [values[name] for name in node.input]
            is_constant = all(isinstance(value, np.ndarray) for value in given)
            results = _evaluate(node, given) if is_constant else self.write(node, given)
            values.update(zip(node.output, results, strict=False))
        return [self.name_of(values[output.name]) for output in source.output]

    def write(self, node: NodeProto, given: list[Any]) -> list[str]:
        inputs, attributes = map(self.name_of, given), attributes_of(node)
        return self.graph.node_with_outputs(len(node.output), node.op_type, *inputs, **attributes)

    def name_of(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if _is_matrix(value):
            return self.graph.matrix(torch.tensor(value))
        return self.graph.constant(value, value.dtype)


def attributes_of(node: NodeProto) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def _evaluate(node: NodeProto, given: list[Any]) -> list[np.ndarray]:
    evaluator = ReferenceEvaluator(node, opsets={"": OPSET})
    return list(map(np.asarray, evaluator.run(None, dict(zip(node.input, given, strict=True)))))


def _is_matrix(values: np.ndarray) -> bool:
    """A bias for each of two directions is not."""
    return values.dtype == np.float32 and values.ndim > 1 and values.shape[-2] > 2
