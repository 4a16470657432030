from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.bilm.lexicon import SENTENCE_END, SENTENCE_START, Lexicon
from hierparse.modules.bilm.projected_lstm import ProjectedLstm
from hierparse.modules.bilm.token_encoder import TokenEncoder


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
        types: dict[str, int] = {}
        type_ids = [types.setdefault(word, len(types)) for words in sequences for word in words]
        device = self.tokens.projection.weight.device
        vectors = self.tokens(list(types)).index_select(0, torch.tensor(type_ids, device=device))
        order, step_sizes = _pack([len(words) for words in sequences])
        packing = torch.from_numpy(order).to(device)
        unpacking = packing.argsort(1)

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
        states = torch.stack([vectors, vectors.flip(0)])
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, ProjectedLstm)
            outputs, cell = layer(states, [1] * len(vectors))
            layer.start_output.copy_(outputs[:, -1:])
            layer.start_cell.copy_(cell)
            states = outputs + states if number > 0 else outputs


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
