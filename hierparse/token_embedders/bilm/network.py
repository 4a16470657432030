from collections.abc import Mapping, Sequence

import numpy as np
import torch
from allennlp.modules import Highway
from torch import Tensor, nn

from hierparse.annotation.bilm_lexicon import (
    CHARACTERS,
    SENTENCE_END,
    SENTENCE_START,
    WORDS,
    BilmLexicon,
)
from hierparse.annotation.featuriser import WordTypes, length_bands
from hierparse.modules.linear import Linear
from hierparse.modules.padding import to_device
from hierparse.token_embedders.bilm.architecture import Architecture
from hierparse.token_embedders.bilm.projected_lstm import ProjectedLstm

# Words are convolved in bands of length, so that little time goes to padding. On a GPU one
# call for all is quicker.
_LENGTH_STEP = 4


class TokenEncoder(nn.Module):
    """A biLM's layer 0: a word table, a character CNN with highways, or both, projected."""

    def __init__(self, architecture: Architecture, lexicon: BilmLexicon) -> None:
        super().__init__()
        self.architecture, self.lexicon = architecture, lexicon
        features = 0
        if architecture.word_dim:
            self.words = nn.Embedding(max(lexicon.words.values()) + 1, architecture.word_dim)
            nn.init.uniform_(self.words.weight, -0.25, 0.25)
        if dim := architecture.character_dim:
            self.characters = nn.Embedding(max(lexicon.characters.values()) + 1, dim)
            self.convolutions = nn.ModuleList(
                nn.Conv1d(dim, count, width) for width, count in architecture.filters
            )
            features = sum(count for _, count in architecture.filters)
            self.highways = Highway(features, architecture.highway_layers)
            for number, stock in enumerate(self.highways._layers):
                self.highways._layers[number] = faster = Linear(features, 2 * features)
                faster.load_state_dict(stock.state_dict())
        self.projection = nn.Linear(architecture.word_dim + features, architecture.projection_dim)

    def forward(self, words: Sequence[str]) -> Tensor:
        """(words, projection_dim)"""
        device, width = self.projection.weight.device, self.architecture.max_characters
        word_ids = pooled = None
        if self.architecture.word_dim:
            word_ids = to_device(self.lexicon.word_ids(words, width), device)
        if self.architecture.character_dim:
            pooled = self._convolve_in_bands(self.lexicon.character_ids(words, width), device)
        return self.combine(word_ids, pooled)

    def combine(self, word_ids: Tensor | None, pooled: Tensor | None) -> Tensor:
        """Runs the layers above the convolutions. A branch that the biLM lacks is ignored."""
        parts = [self.words(word_ids)] if self.architecture.word_dim else []
        if self.architecture.character_dim:
            parts.append(self.highways(getattr(torch, self.architecture.activation)(pooled)))
        return self.projection(torch.cat(parts, -1))

    def _convolve_in_bands(self, ids: np.ndarray, device: torch.device) -> Tensor:
        lengths = self.lexicon.lengths(ids)
        groups = length_bands(lengths, ids.shape[1] if device.type == "cuda" else _LENGTH_STEP)
        pooled = [self.convolve(to_device(ids[g], device), lengths[g].max()) for g in groups]
        order = to_device(np.concatenate(groups).argsort(), device)
        return torch.cat(pooled).index_select(0, order)

    def convolve(self, ids: Tensor, length: int) -> Tensor:
        """Padding is not masked, but windows of pure padding agree, so one stands for all."""
        widest = max(width for width, _ in self.architecture.filters)
        characters = self.characters(ids[:, : length + widest]).transpose(1, 2)
        pooled = []
        for (width, _), convolution in zip(
            self.architecture.filters, self.convolutions, strict=True
        ):
            convolved = convolution(characters[:, :, : length + width])  # (words, filters, windows)
            if convolved.requires_grad:  # pooling has the faster gradient
                convolved = nn.functional.max_pool1d(convolved, convolved.size(-1))
            pooled.append(convolved.amax(-1))
        return torch.cat(pooled, -1)


class BiLm(nn.Module):
    """A token encoder under two stacks of LSTMs. No state is carried from one call to the next."""

    def __init__(self, architecture: Architecture, lexicon: BilmLexicon) -> None:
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
        """Each sentence's vectors, as (layers, words, 2 · projection_dim)."""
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


def bilm_for_vocabulary(architecture: Architecture, entries: Mapping[str, Sequence[str]]) -> BiLm:
    """`entries` lists `WORDS` and `CHARACTERS` in order, after their padding and unknown entry."""
    words = entries[WORDS] if architecture.word_dim else []
    characters = entries[CHARACTERS] if architecture.character_dim else []
    return BiLm(
        architecture, BilmLexicon.from_entries(words, characters, architecture.max_characters)
    )
