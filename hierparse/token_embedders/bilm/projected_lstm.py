from collections.abc import Callable, Mapping, MutableMapping, Sequence
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from hierparse.modules.bfloat16 import MayUseBfloat16
from hierparse.modules.linear import linear_map
from hierparse.token_embedders.bilm.architecture import Architecture

Product = Callable[[Tensor], Tensor]

# Outside the layers, which can then still be copied and pickled.
_prepared: MutableMapping[nn.Module, tuple[object, tuple[Product, Product]]] = WeakKeyDictionary()


class ProjectedLstm(MayUseBfloat16):
    """One biLM layer, both directions in step. Gates are in the order i, f, g, o.

    cell = clip(i · g + f · cell);  output = clip(projection(o · tanh(cell)))
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        dim, cells = architecture.projection_dim, architecture.cell_dim
        self.architecture = architecture
        self.input_weight = nn.Parameter(torch.randn(2, dim, 4 * cells) / dim**0.5)
        self.state_weight = nn.Parameter(torch.randn(2, dim, 4 * cells) / dim**0.5)
        self.projection = nn.Parameter(torch.randn(2, cells, dim) / cells**0.5)
        self.bias = nn.Parameter(torch.zeros(2, 1, 4 * cells))
        self.bias.data[:, :, cells : 2 * cells] = 1
        self.start_output: Tensor
        self.start_cell: Tensor
        self.register_buffer("start_output", torch.zeros(2, 1, dim))
        self.register_buffer("start_cell", torch.zeros(2, 1, cells))

    def load_directions(self, directions: Sequence[Mapping[str, Tensor]]) -> None:
        """Loads a published model's forward and backward weights."""
        weights = {name: torch.stack([d[name] for d in directions]) for name in directions[0]}
        self.load_state_dict({**dict(self.named_buffers()), **weights})

    def forward(self, inputs: Tensor, step_sizes: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Run over (direction, positions, dim), packed by time step with the longest first.

        Returns the outputs, packed alike, and the cells after the last step.
        """
        output = self.start_output.expand(-1, step_sizes[0], -1)
        cell = self.start_cell.expand(-1, step_sizes[0], -1)
        to_gates, project = self._products()
        outputs = []
        for step in inputs.split(list(step_sizes), 1):
            if step.size(1) < output.size(1):
                output, cell = output[:, : step.size(1)], cell[:, : step.size(1)]
            gates = to_gates(torch.cat([step, output], -1)).add_(self.bias)
            output, cell = self.advance(gates, cell, project)
            outputs.append(output)
        return torch.cat(outputs, 1), cell

    def advance(self, gates: Tensor, cell: Tensor, project: Product) -> tuple[Tensor, Tensor]:
        """One step's output and cell."""
        admit, keep, candidate, emit = gates.split(self.architecture.cell_dim, -1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * _tanh(candidate)
        cell = _clip(cell, self.architecture.cell_clip)
        output = project(emit.sigmoid() * _tanh(cell))
        return _clip(output, self.architecture.projection_clip), cell

    def _products(self) -> tuple[Product, Product]:
        """Frozen weights on a CPU are prepared once, and again only if they are loaded anew."""
        weights = self.input_weight, self.state_weight, self.projection
        bfloat16 = self.uses_bfloat16(self.projection.device)
        state = bfloat16, [(weight.data_ptr(), weight._version) for weight in weights]
        is_frozen = not torch.is_grad_enabled() and not self.projection.requires_grad
        if is_frozen and self in _prepared and _prepared[self][0] == state:
            return _prepared[self][1]
        # One product for input and state, on rows that are still in the processor's cache.
        to_gates = _both_directions(torch.cat(weights[:2], 1), bfloat16)
        products = to_gates, _both_directions(self.projection, bfloat16)
        if is_frozen and not self.projection.is_cuda:
            _prepared[self] = state, products
        return products


def _both_directions(weight: Tensor, bfloat16: bool) -> Product:
    """Multiplies (direction, rows, inputs) by a weight of (direction, inputs, outputs)."""
    if bfloat16:
        halved = weight.bfloat16()
        return lambda inputs: (inputs.bfloat16() @ halved).float()
    if torch.is_grad_enabled() or weight.device.type != "cpu":
        return lambda inputs: inputs @ weight
    rightward, leftward = (linear_map(matrix.t()) for matrix in weight)
    return lambda inputs: torch.stack([rightward(inputs[0]), leftward(inputs[1])])


def _tanh(values: Tensor) -> Tensor:
    """On a CPU, torch's sigmoid is several times faster than its tanh."""
    if values.requires_grad or values.is_cuda or torch.jit.is_tracing():
        return values.tanh()
    return (2 * values).sigmoid_().mul_(2).sub_(1)


def _clip(values: Tensor, limit: float) -> Tensor:
    return nn.functional.hardtanh(values, -limit, limit) if limit else values
