from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from hierparse.features.word_types import WordTypes
from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.bilm.lexicon import SENTENCE_END, SENTENCE_START, Lexicon
from hierparse.modules.bilm.projected_lstm import ProjectedLstm
from hierparse.modules.bilm.token_encoder import TokenEncoder
from hierparse.modules.transfer import to_device


class BiLm(nn.Module):
    """A token encoder under two stacks of LSTMs. No state is carried from one call to the next."""

    def __init__(self, architecture: Architecture, lexicon: Lexicon) -> None:
        super().__init__()
        self.architecture, self.lexicon = architecture, lexicon
        self.tokens = TokenEncoder(architecture, lexicon)
        self.layers = nn.ModuleList(ProjectedLstm(architecture) for _ in range(architecture.layers))

    def forward(
        self, sequences: Sequence[Sequence[str]], depth: int | None = None, dropout: float = 0.0
    ) -> list[Tensor]:
        """Layers 0 to `depth`, each (direction, all words in their order, projection_dim)."""
        types, device = WordTypes(sequences), self.tokens.projection.weight.device
        vectors = self.tokens(types.values).index_select(0, to_device(types.rows, device))
        order, step_sizes = _pack([len(words) for words in sequences])
        packing, unpacking = to_device(order, device), to_device(order.argsort(1), device)

        results = [vectors.expand(2, -1, -1)]
        states = torch.stack([vectors.index_select(0, rows) for rows in packing])
        for number, layer in enumerate(self.layers[:depth]):
            outputs, _ = layer(nn.functional.dropout(states, dropout, self.training), step_sizes)
            states = outputs + states if number > 0 else outputs
            results.append(torch.stack([states[k].index_select(0, unpacking[k]) for k in (0, 1)]))
        return results

    @torch.no_grad()
    def embed(self, sentences: Sequence[Sequence[str]], depth: int | None = None) -> list[Tensor]:
        """Each sentence's (layers, words, 2 · projection_dim)."""
        wrapped = [[SENTENCE_START, *words, SENTENCE_END] for words in sentences]
        layers = torch.stack([torch.cat(list(layer), -1) for layer in self(wrapped, depth)])
        return [part[:, 1:-1] for part in layers.split([len(words) for words in wrapped], 1)]

    @torch.no_grad()
    def warm_up(self, sentences: Sequence[Sequence[str]]) -> None:
        """Fix the start state to the one that reading these sentences leaves behind."""
        vectors = self.tokens(
            [w for words in sentences for w in (SENTENCE_START, *words, SENTENCE_END)]
        )
        states = self.states_after(torch.stack([vectors, vectors.flip(0)]))
        for layer, (output, cell) in zip(self.layers, states, strict=True):
            assert isinstance(layer, ProjectedLstm)
            layer.start_output.copy_(output)
            layer.start_cell.copy_(cell)

    def states_after(self, inputs: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Each layer's last output and cell, for one sequence of (direction, words, dim)."""
        states = []
        for number, layer in enumerate(self.layers):
            outputs, cell = layer(inputs, [1] * inputs.size(1))
            states.append((outputs[:, -1:], cell))
            inputs = outputs + inputs if number > 0 else outputs
        return states


def _pack(lengths: Sequence[int]) -> tuple[np.ndarray, list[int]]:
    """Which word each direction reads at each packed position, and how many each step holds."""
    sizes = np.array(lengths)
    longest_first = np.argsort(-sizes, kind="stable")
    ends = sizes.cumsum()[longest_first]
    sizes = sizes[longest_first]
    steps = np.arange(sizes[0])[:, None]
    is_word = steps < sizes
    order = np.stack([(ends - sizes + steps)[is_word], (ends - 1 - steps)[is_word]])
    return order, is_word.sum(1).tolist()
