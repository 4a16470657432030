"""Copies one ONNX graph into another that is being built."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from onnx import GraphProto, NodeProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from hierparse.modules.onnx_graph import OPSET, Graph

# A name in the new graph, or a constant that has not been stored yet.
Value = str | np.ndarray


class Copier:
    """What depends on constants alone is computed on the way, so a weight arrives as an array."""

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
