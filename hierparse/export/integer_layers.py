"""Products and LSTMs on onnxruntime's 8-bit operators, with scales that ignore the batch."""

import numpy as np

from hierparse.encoder.weights import LARGEST_WEIGHT, rounded
from hierparse.export.graph import RUNTIME_DOMAIN, Graph

_LARGEST_INPUT, _ZERO_INPUT = 127, 128
_TINY = 1e-20

_GATES = 4  # input, output, forget, candidate
_PINS = np.array([1.0, -1.0], np.float32)
_SATURATED = 20.0  # where the sigmoid and tanh are 1

# Integers, and the scale of each word's.
Rounded = tuple[str, str]


class IntegerLayers:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._rounded: dict[str, Rounded] = {}

    def product(self, inputs: str, weight: np.ndarray) -> str:
        """`inputs @ weight`, with a scale for each word and one for each output."""
        if inputs not in self._rounded:
            self._rounded[inputs] = self._round_each_word(inputs)
        return self.rounded_product(self._rounded[inputs], *self._round_weights(weight))

    def rows(self, matrix: str, least: float | None = None) -> Rounded:
        """Rounds (words, dim) in fewer passes than other shapes take. No value is below `least`."""
        graph = self._graph
        largest = graph.node("ReduceMax", matrix if least else graph.node("Abs", matrix), axes=[1])
        largest = graph.node("Max", largest, self._floats(-least if least else _TINY))
        scales = graph.node("Div", largest, self._floats(_LARGEST_INPUT))
        zeros = graph.node("Expand", self._zero_input(), graph.node("Shape", matrix, end=1))
        integers = graph.node("QuantizeLinear", matrix, graph.reshape(scales, -1), zeros, axis=0)
        return integers, scales

    def rounded_product(self, inputs: Rounded, weights: str, weight_scales: str) -> str:
        graph, (integers, scales) = self._graph, inputs
        arguments = integers, weights, self._floats(1), weight_scales, self._zero_input()
        product = graph.node("MatMulIntegerToFloat", *arguments, domain=RUNTIME_DOMAIN)
        return graph.node("Mul", product, scales)

    def convolution(self, inputs: str, weight: np.ndarray, bias: np.ndarray) -> str:
        """Convolves (batch, channels, steps) without padding, as a product with every window."""
        graph, (filters, _, width) = self._graph, weight.shape
        steps = graph.node("Transpose", inputs, perm=[0, 2, 1])
        ends = [*range(1 - width, 0), np.iinfo(np.int64).max]
        shifted = (
            graph.node("Slice", steps, *(graph.constant([bound]) for bound in (start, end, 1)))
            for start, end in enumerate(ends)
        )
        windows = graph.node("Concat", *shifted, axis=-1)
        product = self.product(windows, weight.transpose(2, 1, 0).reshape(-1, filters))
        return graph.node(
            "Transpose", graph.node("Add", product, self._floats(bias)), perm=[0, 2, 1]
        )

    def lstm(
        self,
        inputs: str,
        input_weight: np.ndarray,
        state_weight: np.ndarray,
        bias: np.ndarray,
        lengths: str,
        limit: float,
    ) -> list[str]:
        """ONNX's LSTM from a zero state, over inputs that are clipped to ±`limit`.

        The operator takes its scales from the extremes of a batch, so those are pinned: two more
        inputs hold ±`limit`, and two more cells ±1. No weight leads away from them.
        """
        graph, (directions, _, cells) = self._graph, state_weight.shape
        input_weights, input_scales = self._round_weights(_with_pins(input_weight))
        state_weights, state_scales = self._round_weights(_with_pins(state_weight))
        zero_points = graph.constant(np.zeros((directions, _GATES * (cells + len(_PINS)))), np.int8)
        start = np.tile(np.append(np.zeros(cells), _PINS), (directions, 1, 1))
        results = graph.node_with_outputs(
            3,
            "DynamicQuantizeLSTM",
            self._with_pinned_inputs(inputs, limit),
            input_weights,
            state_weights,
            self._floats(_pinning_bias(bias)),
            lengths,
            self._for_each(start, inputs, first_axis=1),
            self._for_each(start * _SATURATED, inputs, first_axis=1),
            "",  # no peepholes
            input_scales,
            zero_points,
            state_scales,
            zero_points,
            domain=RUNTIME_DOMAIN,
            hidden_size=cells + len(_PINS),
            direction="bidirectional" if directions == 2 else "forward",
        )
        return [graph.columns(result, 0, cells) for result in results]

    def _round_each_word(self, inputs: str) -> Rounded:
        node = self._graph.node
        largest = node("ReduceMax", node("Abs", inputs), axes=[-1])
        scales = node(
            "Div", node("Add", largest, self._floats(_TINY)), self._floats(_LARGEST_INPUT)
        )
        scaled = node("Mul", inputs, node("Reciprocal", scales))
        return node("QuantizeLinear", scaled, self._floats(1), self._zero_input()), scales

    def _round_weights(self, weight: np.ndarray) -> tuple[str, str]:
        """(..., inputs, outputs) as integers, with each output's scale."""
        integers, scales = rounded(weight, LARGEST_WEIGHT, axis=-2)
        return self._graph.constant(integers, np.int8), self._floats(scales)

    def _with_pinned_inputs(self, inputs: str, limit: float) -> str:
        clipped = self._graph.node("Clip", inputs, self._floats(-limit), self._floats(limit))
        pins = self._for_each(_PINS * limit, inputs, first_axis=0)
        return self._graph.node("Concat", clipped, pins, axis=-1)

    def _for_each(self, values: np.ndarray, inputs: str, first_axis: int) -> str:
        """Repeated for each word of (words, batch, dim), or from axis 1 for each sentence."""
        graph = self._graph
        sizes = graph.node("Shape", inputs, start=first_axis, end=2)
        shape = graph.node("Concat", sizes, graph.constant([1]), axis=0)
        return graph.node("Expand", self._floats(values), shape)

    def _floats(self, values: np.ndarray | float) -> str:
        return self._graph.constant(values, np.float32)

    def _zero_input(self) -> str:
        return self._graph.constant(_ZERO_INPUT, np.uint8)


def _with_pins(weight: np.ndarray) -> np.ndarray:
    """Transposes weights of (directions, gates · cells, inputs), and adds zeros for the pins."""
    directions, _, inputs = weight.shape
    by_gate = weight.reshape(directions, _GATES, -1, inputs)
    padded = np.pad(by_gate, [(0, 0), (0, 0), (0, len(_PINS)), (0, len(_PINS))])
    return padded.reshape(directions, -1, inputs + len(_PINS)).transpose(0, 2, 1)


def _pinning_bias(bias: np.ndarray) -> np.ndarray:
    """The pinned cells have open gates and a candidate of 0, so they keep their start."""
    by_gate = bias.reshape(len(bias), 2 * _GATES, -1)  # for the input, then for the state
    padded = np.pad(by_gate, [(0, 0), (0, 0), (0, len(_PINS))])
    padded[:, : _GATES - 1, -len(_PINS) :] = _SATURATED
    return padded.reshape(len(bias), -1)
