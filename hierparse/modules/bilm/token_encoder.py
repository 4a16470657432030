from collections.abc import Sequence

import torch
from allennlp.modules import Highway
from torch import Tensor, nn

from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.bilm.lexicon import Lexicon
from hierparse.modules.linear import Linear

# Words are convolved in bands of length, so that little time goes to padding.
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
        parts = []
        if self.architecture.word_dim:
            parts.append(
                self.words(torch.from_numpy(self.lexicon.word_ids(words, width)).to(device))
            )
        if self.architecture.character_dim:
            ids = torch.from_numpy(self.lexicon.character_ids(words, width)).to(device)
            activation = getattr(torch, self.architecture.activation)
            parts.append(self.highways(activation(self._convolve_in_bands(ids))))
        return self.projection(torch.cat(parts, -1))

    def _convolve_in_bands(self, ids: Tensor) -> Tensor:
        lengths = (ids != self.lexicon.characters["<pad>"]).sum(1)
        bands = torch.div(lengths + _LENGTH_STEP - 1, _LENGTH_STEP, rounding_mode="floor")
        groups = [(bands == band).nonzero()[:, 0] for band in bands.unique()]
        pooled = [self._convolve(ids[group], int(lengths[group].max())) for group in groups]
        return torch.cat(pooled).index_select(0, torch.cat(groups).argsort())

    def _convolve(self, ids: Tensor, length: int) -> Tensor:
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
