from collections.abc import Sequence

import numpy as np
import torch
from allennlp.modules import Highway
from torch import Tensor, nn

from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.bilm.lexicon import Lexicon
from hierparse.modules.linear import Linear
from hierparse.modules.transfer import to_device

# Words are convolved in bands of length, so that little time goes to padding. On a GPU one
# call for all is quicker.
_LENGTH_STEP = 4


class TokenEncoder(nn.Module):
    """A biLM's layer 0: a word table, a character CNN with highways, or both, projected."""

    def __init__(self, architecture: Architecture, lexicon: Lexicon) -> None:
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
        """All above the convolutions. A branch that the biLM lacks is ignored."""
        parts = [self.words(word_ids)] if self.architecture.word_dim else []
        if self.architecture.character_dim:
            parts.append(self.highways(getattr(torch, self.architecture.activation)(pooled)))
        return self.projection(torch.cat(parts, -1))

    def _convolve_in_bands(self, ids: np.ndarray, device: torch.device) -> Tensor:
        lengths = self.lexicon.lengths(ids)
        bands = (lengths - 1) // (ids.shape[1] if device.type == "cuda" else _LENGTH_STEP)
        groups = [np.flatnonzero(bands == band) for band in np.unique(bands)]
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
