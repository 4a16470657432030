"""Frozen tables of word vectors, which go into the archive whole."""

from typing import Optional

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.annotation.featuriser import MAX_SPELLING, vector_ids
from hierparse.data.spelling_indexer import read_spellings
from hierparse.files.vectors import (
    Vectors,
    gensim_models,
    is_fasttext_model,
    load_fasttext,
    read_vectors,
)
from hierparse.modules.padding import to_device
from hierparse.token_embedders.archived_settings import recall, remember


@TokenEmbedder.register("hierparse_vectors")
class PretrainedVectorEmbedder(TokenEmbedder):
    """Frozen word vectors, with a `hierparse_spelling` indexer.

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


@TokenEmbedder.register("hierparse_fasttext")
class FastTextEmbedder(TokenEmbedder):
    """Frozen fastText vectors, with a `hierparse_spelling` indexer. Needs the `fasttext` extra.

    A word outside the model's vocabulary gets the mean of its character n-grams. Both tables go
    into the archive, scaled so that words have unit deviation.

    pretrained_file: a fastText model (`.bin`), compressed or not. A `.vec` file has no n-grams,
        so with one a word outside the vocabulary is zero.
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
        if pretrained_file is not None:
            (words, vectors), ngram_vectors, ngrams = _read(pretrained_file)
            settings = {"words": words, "dim": vectors.shape[1], "ngrams": ngrams}
            remember(vocab, name, settings)
        settings = recall(vocab, name)
        self.rows = {word: row for row, word in enumerate(settings["words"])}
        self.shortest, self.longest, self.buckets = settings["ngrams"]
        dim = settings["dim"]
        self.table = nn.Parameter(torch.zeros(len(self.rows) + self.buckets, dim), False)
        if pretrained_file is not None:
            self.table[: len(self.rows)] = torch.from_numpy(vectors)
            self.table[len(self.rows) :] = torch.from_numpy(ngram_vectors)
            self.table.div_(float(vectors.std()) or 1)
        self.projection = nn.Linear(dim, output_dim, bias=False) if output_dim else nn.Identity()
        self.output_dim = output_dim or dim
        self.lowercase = lowercase
        self.hash_ngrams = gensim_models().fasttext.ft_ngram_hashes

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, spellings: Tensor) -> Tensor:
        words, positions = read_spellings(spellings)
        bags = [self._rows_of(word.lower() if self.lowercase else word) for word in words]
        rows = torch.tensor([row for bag in bags for row in bag], dtype=torch.long)
        starts = torch.from_numpy(np.cumsum([0, *map(len, bags[:-1])]))
        rows, starts = to_device(rows, self.table.device), to_device(starts, self.table.device)
        vectors = nn.functional.embedding_bag(rows, self.table, starts)
        return nn.functional.embedding(positions, self.projection(vectors))

    def _rows_of(self, word: str) -> list[int]:
        if word in self.rows:
            return [self.rows[word]]
        if not word or not self.buckets:
            return []
        hashes = self.hash_ngrams(word, self.shortest, self.longest, self.buckets)
        return [len(self.rows) + bucket for bucket in hashes]


def _read(path: str) -> tuple[Vectors, np.ndarray, list[int]]:
    """Vectors of words and of n-grams, and the n-grams' least and greatest length and count."""
    if not is_fasttext_model(path):
        vectors = read_vectors(path)
        return vectors, vectors.table[:0], [0, 0, 0]
    model = load_fasttext(path)
    ngrams = [model.min_n, model.max_n, model.bucket]
    return Vectors(model.index_to_key, model.vectors), model.vectors_ngrams, ngrams
