from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn


@TokenEmbedder.register("hierparse_affixes")
class AffixEmbedder(TokenEmbedder):
    """The sum of a vector for each of a word's affixes and one for its shape.

    With a million training words it is as accurate as a character BiLSTM, and far cheaper.

    embedding_dim: the size of a vector.
    vocab_namespace: the vocabulary of its indexer.
    """

    def __init__(
        self, vocab: Vocabulary, embedding_dim: int, vocab_namespace: str = "affixes"
    ) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab.get_vocab_size(vocab_namespace), embedding_dim, 0)
        nn.init.normal_(self.embedding.weight[1:], std=0.05)

    def get_output_dim(self) -> int:
        return self.embedding.embedding_dim

    def forward(self, affixes: Tensor) -> Tensor:
        by_word, table = affixes.flatten(0, -2), self.embedding.weight
        sums = nn.functional.embedding_bag(by_word, table, mode="sum", padding_idx=0)
        return sums.view(*affixes.shape[:-1], -1)
