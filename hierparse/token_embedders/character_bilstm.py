from typing import Optional

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.features.ids import MAX_SPELLING
from hierparse.modules.lstm import Lstm, run_both_ways
from hierparse.modules.word_types import embed_by_type
from hierparse.token_embedders.trained import TrainedEmbedder

# Words are grouped by length in steps of this size, so that few steps are spent on padding.
# On a GPU one call for all is quicker.
_LENGTH_STEP = 6


@TokenEmbedder.register("hierparse_character_bilstm")
class CharacterBiLstmEmbedder(TokenEmbedder):
    """The last states of a BiLSTM over a word's characters, as in Wang and Chang, section 2.1.

    Registered as `hierparse_character_bilstm`.

    embedding_dim: the size of a character's vector.
    hidden_dim: the size of each direction.
    output_dim: if given, the two states are mapped to this size.
    dropout: on the characters' vectors.
    unknown_rate: how often training reads a character as unknown.
    vocab_namespace: the vocabulary of its indexer.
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
    ) -> None:
        super().__init__()
        self.characters = TrainedEmbedder(vocab, embedding_dim, vocab_namespace, unknown_rate, 1.0)
        self.dropout = nn.Dropout(dropout)
        self.rightward = Lstm(embedding_dim, hidden_dim)
        self.leftward = Lstm(embedding_dim, hidden_dim)
        self.projection = nn.Linear(2 * hidden_dim, output_dim) if output_dim else nn.Identity()
        self.output_dim = output_dim or 2 * hidden_dim

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, token_characters: Tensor) -> Tensor:
        step = MAX_SPELLING if token_characters.is_cuda else _LENGTH_STEP
        return embed_by_type(token_characters, self.encode, step)

    def encode(self, spellings: Tensor, lengths: Tensor) -> Tensor:
        characters = self.dropout(self.characters(spellings))  # (types, characters, dim)
        outputs = run_both_ways(self.rightward, self.leftward, characters, lengths)
        words = torch.arange(lengths.size(0), device=lengths.device)
        size = self.rightward.hidden_size
        last = outputs[:, :, :size][words, lengths - 1], outputs[:, 0, size:]
        return self.projection(torch.cat(last, -1))
