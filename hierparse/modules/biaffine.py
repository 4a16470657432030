"""The deep biaffine scorers of Liu et al., section 3. Inputs have ROOT at position 0."""

import torch
from torch import Tensor, nn

from hierparse.modules.distances import DistanceScorer
from hierparse.modules.linear import Linear
from hierparse.modules.mlp import Mlp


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

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        sentences = torch.arange(states.size(0), device=states.device)[:, None]
        head = nn.functional.pad(self.as_head(states)[sentences, heads], (0, 1), value=1.0)
        forms = self.biaffine(self.as_dependent(states[:, 1:]))
        forms = forms.view(*heads.shape, -1, head.size(2))  # (batch, words, relations, hidden + 1)
        if self.training:  # the product's gradient would have to be transposed, which is slow
            return (head[:, :, None] * forms).sum(-1)
        return (head[:, :, None] @ forms.transpose(2, 3)).squeeze(2)
