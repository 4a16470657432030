"""Wang and Chang's arc scorer, equations 2 and 3. Inputs have ROOT at position 0."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from hierparse.modules.dropout import dropout_mask
from hierparse.modules.lstm import Lstm


def _tanh_cube(inputs: Tensor) -> Tensor:
    return torch.tanh(inputs**3 + inputs)


ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"relu": torch.relu, "tanh_cube": _tanh_cube}
HEAD_LEFT, HEAD_RIGHT = 0, 1


class Terms(NamedTuple):
    """The hidden layer's input for an arc between l < r is left[l] + right[r] + distance[r - l]."""

    left: Tensor  # (direction, batch, position, hidden)
    right: Tensor  # (direction, batch, position, hidden)
    distance: Tensor  # (direction, distance, hidden)
    dropout: Tensor | None  # (batch, 1, hidden)


class SegmentScorer(nn.Module):
    """With f from a forward LSTM, f[-1] = 0 and n words, the arc between l < r has the features

        head, modifier, prefix = f[l-1], infix = f[r] - f[l-1], suffix = f[n] - f[r], distance.

    Equation 2 is linear in them, so it is computed once a position and added up for each pair.
    """

    def __init__(
        self,
        input_dim: int,
        relations: int,
        segment_dim: int,
        distance_dim: int,
        max_distance: int,
        hidden_dim: int,
        activation: str,
        dropout: float,
    ) -> None:
        super().__init__()
        self.segments = Lstm(input_dim, segment_dim)
        self.distance_embedding = nn.Embedding(max_distance + 1, distance_dim)
        self.feature_dims = [input_dim] * 2 + [segment_dim] * 3 + [distance_dim]
        self.hidden = nn.ModuleList(nn.Linear(sum(self.feature_dims), hidden_dim) for _ in range(2))
        self.output = nn.ModuleList(nn.Linear(hidden_dim, relations) for _ in range(2))
        self.activation = ACTIVATIONS[activation]
        self.max_distance = max_distance
        self.dropout = dropout

    def forward(self, states: Tensor, lengths: Tensor) -> Terms:
        """`lengths` counts words without ROOT."""
        through, _ = self.segments.run(states)  # f[i]
        before = nn.functional.pad(through[:, :-1], (0, 0, 1, 0))  # f[i - 1]
        sentences = torch.arange(states.size(0), device=states.device)
        whole = through[sentences, lengths][:, None]  # f[n]
        left, right, distance = [], [], []
        for direction, layer in enumerate(self.hidden):
            assert isinstance(layer, nn.Linear)
            head, modifier, prefix, infix, suffix, gap = layer.weight.t().split(self.feature_dims)
            first, second = (head, modifier) if direction == HEAD_LEFT else (modifier, head)
            left.append(states @ first + before @ (prefix - infix))
            right.append(states @ second + through @ (infix - suffix) + whole @ suffix)
            distance.append(self.distance_embedding.weight @ gap + layer.bias)
        # One mask a sentence, so that the search and the gradient see the same network.
        mask = None
        if self.training and self.dropout > 0:
            mask = dropout_mask(states, (len(states), 1, left[0].size(-1)), self.dropout)
        return Terms(torch.stack(left), torch.stack(right), torch.stack(distance), mask)

    def score_arcs(self, terms: Terms, heads: Tensor) -> Tensor:
        """(batch, words, relations) for one given head of each word."""
        words = torch.arange(1, heads.size(1) + 1, device=heads.device).expand_as(heads)
        sentences = torch.arange(heads.size(0), device=heads.device)[:, None]
        direction = (heads > words).long()
        left, right = torch.minimum(heads, words), torch.maximum(heads, words)
        hidden = self._activate(
            terms.left[direction, sentences, left]
            + terms.right[direction, sentences, right]
            + terms.distance[direction, (right - left).clamp(max=self.max_distance)],
            terms,
        )
        rightward, leftward = (layer(hidden) for layer in self.output)
        return torch.where(direction[..., None] == HEAD_LEFT, rightward, leftward)

    @torch.no_grad()
    def best_relation_scores(self, terms: Terms, penalties: Tensor | None = None) -> Tensor:
        """(batch, dependent, head): each arc's score under its best relation.

        `penalties` (2, relations) is added to arcs from a word (row 0) and from ROOT (row 1).
        """
        _, batch, size, _ = terms.left.shape
        best = terms.left.new_zeros(batch, size, size)
        for distance, direction, scores in self._score_diagonals(terms):
            if penalties is not None:
                from_root = int(direction == HEAD_LEFT)
                scores[:, :from_root] += penalties[1]
                scores[:, from_root:] += penalties[0]
            offset = -distance if direction == HEAD_LEFT else distance
            best.diagonal(offset, 1, 2).copy_(scores.amax(-1))
        return best

    def _score_diagonals(self, terms: Terms) -> Iterator[tuple[int, int, Tensor]]:
        """Scores one distance at a time, which keeps memory linear in the sentence length."""
        for distance in range(1, terms.left.size(2)):
            total = terms.left[:, :, :-distance] + terms.right[:, :, distance:]
            total += terms.distance[:, None, None, min(distance, self.max_distance)]
            hidden = self._activate(total, terms)
            for direction, layer in enumerate(self.output):
                yield distance, direction, layer(hidden[direction])

    def _activate(self, total: Tensor, terms: Terms) -> Tensor:
        hidden = self.activation(total)
        return hidden if terms.dropout is None else hidden * terms.dropout
