"""The deep biaffine scorers of Liu et al., section 3. Inputs have ROOT at position 0."""

from bisect import bisect_right

import torch
from torch import Tensor, nn

from hierparse.modules.linear import Linear, Mlp, some_outputs

_BIN_STARTS = [2, 3, 4, 5, 6, 8, 11, 16, 23]
_BINS_A_SIDE = len(_BIN_STARTS) + 1

_FAR = _BIN_STARTS[-1]
_ROOT_BIN = 2 * _BINS_A_SIDE
# For head - dependent, from -_FAR to _FAR.
_BIN_OF_OFFSET = [
    bisect_right(_BIN_STARTS, abs(offset)) + _BINS_A_SIDE * (offset > 0)
    for offset in range(-_FAR, _FAR + 1)
]


class ArcScorer(nn.Module):
    """score[d, h] = head[h] · (W dependent[d] + b), and with `distances` a term for h - d."""

    def __init__(
        self, input_dim: int, hidden_dim: int, dropout: float, distances: bool = False
    ) -> None:
        super().__init__()
        self.distances = DistanceScorer(hidden_dim) if distances else None
        self.as_dependent = Mlp(input_dim, hidden_dim, dropout)
        self.as_head = Mlp(input_dim, hidden_dim, dropout)
        self.biaffine = Linear(hidden_dim, hidden_dim)
        nn.init.zeros_(self.biaffine.weight)
        nn.init.zeros_(self.biaffine.bias)

    def forward(self, states: Tensor) -> Tensor:
        dependents, heads = self.as_dependent(states), self.as_head(states)
        scores = self.biaffine(dependents) @ heads.transpose(1, 2)  # (batch, dependent, head)
        return scores if self.distances is None else scores + self.distances(dependents, heads)


class RelationScorer(nn.Module):
    """score[d, r] = [head; 1] U[r] [dependent; 1], for one given head of each word.

    The appended ones give U the paper's two linear terms and its bias.
    """

    def __init__(self, input_dim: int, hidden_dim: int, relations: int, dropout: float) -> None:
        super().__init__()
        self.as_dependent = Mlp(input_dim, hidden_dim, dropout)
        self.as_head = Mlp(input_dim, hidden_dim, dropout)
        self.biaffine = Linear(hidden_dim, relations * (hidden_dim + 1))
        nn.init.zeros_(self.biaffine.weight)
        nn.init.zeros_(self.biaffine.bias)

    def forward(self, states: Tensor, heads: Tensor, rows: Tensor | None = None) -> Tensor:
        """Scores the relations with these `rows`, or all of them."""
        sentences = torch.arange(states.size(0), device=states.device)[:, None]
        head = nn.functional.pad(self.as_head(states)[sentences, heads], (0, 1), value=1.0)
        dependents, size = self.as_dependent(states[:, 1:]), self.biaffine.in_features + 1
        bfloat16 = self.biaffine.uses_bfloat16(states.device)
        forms = some_outputs(self.biaffine, dependents, rows, bfloat16, size)
        forms = forms.view(*heads.shape, -1, head.size(2))  # (batch, words, relations, hidden + 1)
        if self.training:  # the product's gradient would have to be transposed, which is slow
            return (head[:, :, None] * forms).sum(-1)
        return (head[:, :, None] @ forms.transpose(2, 3)).squeeze(2)


class DistanceScorer(nn.Module):
    """Each word says how far away it expects its head, and how far its dependents.

    A BiLSTM is slow to learn an arc's length and direction from little data.
    """

    def __init__(self, input_dim: int) -> None:
        super().__init__()
        self.of_dependent = nn.Linear(input_dim, _ROOT_BIN + 1)
        self.of_head = nn.Linear(input_dim, _ROOT_BIN + 1)
        self.bin_of_offset: Tensor
        self.register_buffer("bin_of_offset", torch.tensor(_BIN_OF_OFFSET), persistent=False)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """(batch, dependent, head), from two (batch, words, dim) with ROOT first."""
        positions = torch.arange(heads.size(1), device=heads.device)
        offsets = (positions - positions[:, None]).clamp(-_FAR, _FAR)
        bins = self.bin_of_offset[offsets + _FAR].masked_fill(positions == 0, _ROOT_BIN)
        bins = bins.expand(heads.size(0), -1, -1)
        by_head = self.of_head(heads).transpose(1, 2).gather(1, bins)
        return self.of_dependent(dependents).gather(2, bins) + by_head
