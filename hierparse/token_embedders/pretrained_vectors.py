from typing import Optional

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.data.spelling_indexer import read_spellings
from hierparse.features.ids import MAX_SPELLING, vector_ids
from hierparse.modules.transfer import to_device
from hierparse.token_embedders.archived_settings import recall, remember
from hierparse.vectors import read_vectors


@TokenEmbedder.register("hierparse_vectors")
class PretrainedVectorEmbedder(TokenEmbedder):
    """Frozen word vectors, with a `hierparse_spelling` indexer. Registered as `hierparse_vectors`.

    The whole table goes into the archive, so it covers words that training never saw. A word is
    looked up as written, then in lower case, and is otherwise zero.

    pretrained_file: word2vec, GloVe or fastText vectors, as text or binary, compressed or not.
    output_dim: if given, a trained linear map takes the vectors to this size.
    max_words: keep only this many vectors from the top of the file.
    name: tells several such embedders in one model apart.
    deviation: the table is scaled to this standard deviation.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        output_dim: Optional[int] = None,
        max_words: Optional[int] = None,
        name: str = "vectors",
        deviation: float = 1.0,
    ) -> None:
        super().__init__()
        if pretrained_file is not None:
            words, vectors = read_vectors(pretrained_file, max_words)
            remember(vocab, name, {"words": words, "dim": vectors.shape[1]})
        settings = recall(vocab, name)
        words, dim = settings["words"], settings["dim"]
        self.rows = {word[:MAX_SPELLING]: row for row, word in enumerate(words, start=1)}
        self.table = nn.Parameter(torch.zeros(len(words) + 1, dim), requires_grad=False)
        if pretrained_file is not None:
            self.table[1:] = deviation * torch.from_numpy(vectors / (vectors.std() or 1))
        self.projection = nn.Linear(dim, output_dim, bias=False) if output_dim else nn.Identity()
        self.output_dim = output_dim or dim

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, spellings: Tensor) -> Tensor:
        words, positions = read_spellings(spellings)
        vectors = self.table[to_device(vector_ids(words, self.rows), positions.device)]
        return nn.functional.embedding(positions, self.projection(vectors))
