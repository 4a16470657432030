"""Builds an ONNX graph. A value in the graph is its name."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from onnx import GraphProto, ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from hierparse.modules.onnx_lstm import onnx_weights

FLOAT, INT32, INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64

OPSET = 16  # the last that torch 1.12 writes
RUNTIME_DOMAIN = "com.microsoft"  # of onnxruntime's own operators
_IR_VERSION = 8


class Graph:
    """With `int8`, a `matrix` is stored in 8 bits, a scale a row, and widened on loading."""

    def __init__(self, int8: bool = False) -> None:
        self._int8 = int8
        self._names = (f"v{number}" for number in itertools.count())
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, kind: int, rank: int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.node_with_outputs(1, operator, *inputs, **attributes)[0]

    def node_with_outputs(
        self, count: int, operator: str, *inputs: str, **attributes: Any
    ) -> list[str]:
        outputs = list(itertools.islice(self._names, count))
        self._nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs

    def constant(self, values: Any, dtype: Any = np.int64) -> str:
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(np.array(values, dtype=dtype), name))
        return name

    def borrowed(self, name: str, like: np.ndarray) -> str:
        """A constant whose values are given only when the graph is opened."""
        kind = helper.np_dtype_to_tensor_dtype(like.dtype)
        stub = TensorProto(name=name, data_type=kind, dims=like.shape)
        stub.data_location = TensorProto.EXTERNAL
        stub.external_data.add(key="location", value=name)
        self._constants.append(stub)
        return name

    def floats(self, values: Tensor) -> str:
        return self.constant(values.detach().numpy(), np.float32)

    def matrix(self, weight: Tensor) -> str:
        if not self._int8:
            return self.floats(weight)
        scale = weight.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
        stored = self.constant((weight / scale).round().detach().numpy(), np.int8)
        return self.node("Mul", self.node("Cast", stored, to=FLOAT), self.floats(scale))

    def reshape(self, value: str, *shape: int) -> str:
        """A 0 keeps that size."""
        return self.node("Reshape", value, self.constant(shape))

    def columns(self, value: str, start: int, end: int) -> str:
        """`value[..., start:end]`"""
        return self.node("Slice", value, *(self.constant([bound]) for bound in (start, end, -1)))

    def scan(self, step: Callable[..., list[str]], *values: str) -> list[str]:
        """Runs `step(graph, *states, input)` along the last value. The others are the first states.

        A step returns the next states and an output, all (batch, dim). The result is the last
        states and all outputs.
        """
        body = Graph(self._int8)
        body._names = self._names
        results = step(body, *(body.input(next(self._names), FLOAT, 2) for _ in values))
        finished = body._to_proto({next(self._names): result for result in results})
        return self.node_with_outputs(
            len(values), "Scan", *values, body=finished, num_scan_inputs=1
        )

    def linear(self, layer: nn.Linear | nn.Identity, value: str) -> str:
        if isinstance(layer, nn.Identity):
            return value
        value = self.node("MatMul", value, self.node("Transpose", self.matrix(layer.weight)))
        return value if layer.bias is None else self.node("Add", value, self.floats(layer.bias))

    def bilstm(self, directions: Sequence[Any], value: str, lengths: str) -> str:
        """From (steps, batch, dim) to (steps, direction, batch, dim)."""
        input_weight, state_weight, bias = onnx_weights(directions)
        weights = self.matrix(input_weight), self.matrix(state_weight), self.floats(bias)
        attributes = {"hidden_size": directions[0].hidden_size, "direction": "bidirectional"}
        return self.node_with_outputs(3, "LSTM", value, *weights, lengths, **attributes)[0]

    def finish(self, **outputs: str) -> bytes:
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        graph = self._to_proto(outputs)
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return bytes(model.SerializeToString())

    def _to_proto(self, outputs: dict[str, str]) -> GraphProto:
        namings = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, FLOAT, None) for name in outputs]
        nodes = self._nodes + namings
        return helper.make_graph(nodes, "hierparse", self._inputs, results, self._constants)


def stored_weights(graph: bytes) -> list[Tensor]:
    """What `floats` and `matrix` put into a finished graph, in that order."""
    constants = map(numpy_helper.to_array, ModelProto.FromString(graph).graph.initializer)
    weights = (torch.tensor(values) for values in constants if values.dtype != np.int64)
    return [w * next(weights) if w.dtype == torch.int8 else w for w in weights]
