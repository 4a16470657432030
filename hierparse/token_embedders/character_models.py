"""Embedders that read a word letter by letter."""

from collections.abc import Callable
from functools import partial
from typing import Optional

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from hierparse.annotation.featuriser import distinct_rows, length_bands
from hierparse.modules.dropout import Dropout
from hierparse.modules.lstm import Lstm, run_both_ways
from hierparse.modules.padding import to_device
from hierparse.token_embedders.trained import TrainedEmbedder

# Words are grouped by length in steps of this size, so that few steps are spent on padding.
# On a GPU few calls are quicker.
_LENGTH_STEP, _GPU_LENGTH_STEP = 6, 16


@TokenEmbedder.register("hierparse_character_bilstm")
class CharacterBiLstmEmbedder(TokenEmbedder):
    """The last states of a BiLSTM over a word's characters, as in Wang and Chang, section 2.1.

    embedding_dim: the size of a character's vector.
    hidden_dim: the size of each direction.
    output_dim: if given, the two states are mapped to this size.
    dropout: applies to the characters' vectors.
    unknown_rate: how often training reads a character as unknown.
    vocab_namespace: the vocabulary of its indexer.
    initializer: initialises its layers, as in an AllenNLP model.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 50,
        hidden_dim: int = 50,
        output_dim: Optional[int] = None,
        dropout: float = 0.0,
        unknown_rate: float = 0.0,
        vocab_namespace: str = "token_characters",
        initializer: InitializerApplicator = InitializerApplicator(),
    ) -> None:
        super().__init__()
        self.characters = TrainedEmbedder(vocab, embedding_dim, vocab_namespace, unknown_rate, 1.0)
        self.dropout = Dropout(dropout)
        self.rightward = Lstm(embedding_dim, hidden_dim)
        self.leftward = Lstm(embedding_dim, hidden_dim)
        self.projection = nn.Linear(2 * hidden_dim, output_dim) if output_dim else nn.Identity()
        self.output_dim = output_dim or 2 * hidden_dim
        initializer(self)

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, token_characters: Tensor) -> Tensor:
        step = _GPU_LENGTH_STEP if token_characters.is_cuda else _LENGTH_STEP
        return _embed_by_type(token_characters, self.encode, step)

    def encode(self, spellings: Tensor, lengths: Tensor) -> Tensor:
        characters = self.dropout(self.characters(spellings))  # (types, characters, dim)
        outputs = run_both_ways(self.rightward, self.leftward, characters, lengths)
        words = torch.arange(lengths.size(0), device=lengths.device)
        size = self.rightward.hidden_size
        last = outputs[:, :, :size][words, lengths - 1], outputs[:, 0, size:]
        return self.projection(torch.cat(last, -1))


@TokenEmbedder.register("hierparse_character_attention")
class CharacterAttentionEmbedder(TokenEmbedder):
    """Dozat's character model: attention over a one-way LSTM, joined with its last cell state.

    embedding_dim: the size of a character's vector.
    hidden_dim: the size of the LSTM.
    output_dim: the size of the word's vector.
    dropout: applies to the characters' vectors and to the states that the attention reads.
    vocab_namespace: the vocabulary of its indexer.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 100,
        hidden_dim: int = 200,
        output_dim: int = 100,
        dropout: float = 0.0,
        vocab_namespace: str = "token_characters",
    ) -> None:
        super().__init__()
        self.characters = TrainedEmbedder(vocab, embedding_dim, vocab_namespace, initial_range=1.0)
        self.dropout = Dropout(dropout)
        self.lstm = Lstm(embedding_dim, hidden_dim)
        self.attention = nn.Linear(hidden_dim, 1, bias=False)
        self.projection = nn.Linear(2 * hidden_dim, output_dim)

    def get_output_dim(self) -> int:
        return self.projection.out_features

    def forward(self, token_characters: Tensor) -> Tensor:
        # Words of one length at a time: after padding, the last cell state would not be theirs.
        return _embed_by_type(token_characters, self.encode, length_step=1)

    def encode(self, spellings: Tensor, lengths: Tensor) -> Tensor:
        states, cell = self.lstm.run(self.dropout(self.characters(spellings)))
        weights = self.attention(self.dropout(states)).softmax(1)  # (types, characters, 1)
        return self.projection(torch.cat([(weights * states).sum(1), cell], -1))


def _embed_by_type(
    characters: Tensor, encode: Callable[[Tensor, Tensor], Tensor], length_step: int
) -> Tensor:
    """Apply `encode(spellings, lengths)` to the distinct words, in bands of `length_step`."""
    rows, positions = distinct_rows(characters.cpu().numpy())
    lengths = np.count_nonzero(rows, axis=1).clip(min=1)
    groups = length_bands(lengths, length_step)
    on_device = partial(to_device, device=characters.device)
    vectors = [
        encode(on_device(rows[group, : lengths[group].max()]), on_device(lengths[group]))
        for group in groups
    ]
    place_of_row = np.concatenate(groups).argsort()
    return nn.functional.embedding(on_device(place_of_row[positions]), torch.cat(vectors))
