from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.linear import linear_map


class ProjectedLstm(nn.Module):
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

    def forward(self, inputs: Tensor, step_sizes: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Run over (direction, positions, dim), packed by time step with the longest first.

        Returns the outputs, packed alike, and the cells after the last step.
        """
        output = self.start_output.expand(-1, step_sizes[0], -1)
        cell = self.start_cell.expand(-1, step_sizes[0], -1)
        # One product for input and state, on rows that are still in the processor's cache.
        to_gates = _both_directions(torch.cat([self.input_weight, self.state_weight], 1))
        project = _both_directions(self.projection)
        outputs = []
        for step in inputs.split(list(step_sizes), 1):
            if step.size(1) < output.size(1):
                output, cell = output[:, : step.size(1)], cell[:, : step.size(1)]
            gates = to_gates(torch.cat([step, output], -1)).add_(self.bias)
            admit, keep, candidate, emit = gates.chunk(4, -1)
            cell = torch.addcmul(keep.sigmoid() * cell, admit.sigmoid(), candidate.tanh())
            cell = _clip(cell, self.architecture.cell_clip)
            output = project(emit.sigmoid() * cell.tanh())
            output = _clip(output, self.architecture.projection_clip)
            outputs.append(output)
        return torch.cat(outputs, 1), cell


def _both_directions(weight: Tensor) -> Callable[[Tensor], Tensor]:
    """Multiplies (direction, rows, inputs) by a weight of (direction, inputs, outputs)."""
    if torch.is_grad_enabled() or weight.device.type != "cpu":
        return lambda inputs: inputs @ weight
    rightward, leftward = (linear_map(matrix.t()) for matrix in weight)
    return lambda inputs: torch.stack([rightward(inputs[0]), leftward(inputs[1])])


def _clip(values: Tensor, limit: float) -> Tensor:
    return nn.functional.hardtanh(values, -limit, limit) if limit else values
