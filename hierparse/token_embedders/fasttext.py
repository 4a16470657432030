from typing import Any, Optional

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse import files
from hierparse.data.spelling_indexer import read_spellings
from hierparse.errors import HierparseError
from hierparse.modules.bilm.weight_files import blaming
from hierparse.token_embedders.archived_settings import recall, remember


@TokenEmbedder.register("hierparse_fasttext")
class FastTextEmbedder(TokenEmbedder):
    """Frozen fastText vectors, with a `hierparse_spelling` indexer. Needs the `fasttext` extra.

    Registered as `hierparse_fasttext`. A word outside the model's vocabulary gets the mean of its
    character n-grams. Both tables go into the archive, scaled so that words have unit deviation.

    pretrained_file: a binary fastText model (`.bin`).
    output_dim: if given, a trained linear map takes the vectors to this size.
    lowercase: look words up in lower case, for a model trained on lower-cased text.
    name: tells several such embedders in one model apart.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        output_dim: Optional[int] = None,
        lowercase: bool = False,
        name: str = "fasttext",
    ) -> None:
        super().__init__()
        fasttext = _import_fasttext()
        if pretrained_file is not None:
            with blaming(pretrained_file):
                model = fasttext.load_facebook_vectors(str(files.local_path(pretrained_file)))
            ngrams = [model.min_n, model.max_n, model.bucket]
            settings = {"words": model.index_to_key, "dim": model.vector_size, "ngrams": ngrams}
            remember(vocab, name, settings)
        settings = recall(vocab, name)
        self.rows = {word: row for row, word in enumerate(settings["words"])}
        self.shortest, self.longest, self.buckets = settings["ngrams"]
        dim = settings["dim"]
        self.table = nn.Parameter(torch.zeros(len(self.rows) + self.buckets, dim), False)
        if pretrained_file is not None:
            self.table[: len(self.rows)] = torch.from_numpy(model.vectors)
            self.table[len(self.rows) :] = torch.from_numpy(model.vectors_ngrams)
            self.table.div_(float(model.vectors.std()) or 1)
        self.projection = nn.Linear(dim, output_dim, bias=False) if output_dim else nn.Identity()
        self.output_dim = output_dim or dim
        self.lowercase = lowercase
        self.hash_ngrams = fasttext.ft_ngram_hashes

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, spellings: Tensor) -> Tensor:
        words, positions = read_spellings(spellings)
        bags = [self._rows_of(word.lower() if self.lowercase else word) for word in words]
        rows = torch.tensor([row for bag in bags for row in bag], dtype=torch.long)
        starts = torch.from_numpy(np.cumsum([0, *map(len, bags[:-1])]))
        device = self.table.device
        vectors = nn.functional.embedding_bag(rows.to(device), self.table, starts.to(device))
        return nn.functional.embedding(positions, self.projection(vectors))

    def _rows_of(self, word: str) -> list[int]:
        if word in self.rows:
            return [self.rows[word]]
        if not word or not self.buckets:
            return []
        hashes = self.hash_ngrams(word, self.shortest, self.longest, self.buckets)
        return [len(self.rows) + bucket for bucket in hashes]


def _import_fasttext() -> Any:
    try:
        from gensim.models import fasttext
    except ImportError as error:
        raise HierparseError("fastText vectors need gensim: run `pip install gensim`") from error
    return fasttext
