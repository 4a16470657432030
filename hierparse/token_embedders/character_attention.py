import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.modules.lstm import Lstm
from hierparse.modules.word_types import embed_by_type
from hierparse.token_embedders.trained import TrainedEmbedder


@TokenEmbedder.register("hierparse_character_attention")
class CharacterAttentionEmbedder(TokenEmbedder):
    """Dozat's character model: attention over a one-way LSTM, joined with its last cell state.

    Registered as `hierparse_character_attention`.

    embedding_dim: the size of a character's vector.
    hidden_dim: the size of the LSTM.
    output_dim: the size of the word's vector.
    dropout: on the characters' vectors and on what the attention reads.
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
        self.dropout = nn.Dropout(dropout)
        self.lstm = Lstm(embedding_dim, hidden_dim)
        self.attention = nn.Linear(hidden_dim, 1, bias=False)
        self.projection = nn.Linear(2 * hidden_dim, output_dim)

    def get_output_dim(self) -> int:
        return self.projection.out_features

    def forward(self, token_characters: Tensor) -> Tensor:
        # Words of one length at a time: after padding, the last cell state would not be theirs.
        return embed_by_type(token_characters, self.encode, length_step=1)

    def encode(self, spellings: Tensor, lengths: Tensor) -> Tensor:
        states, cell = self.lstm.run(self.dropout(self.characters(spellings)))
        weights = self.attention(self.dropout(states)).softmax(1)  # (types, characters, 1)
        return self.projection(torch.cat([(weights * states).sum(1), cell], -1))
