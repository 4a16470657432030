"""Word vectors as they are published: word2vec, GloVe and fastText files, as text or binary."""

from hierparse.vectors.formats import is_fasttext_model, read_vectors
from hierparse.vectors.table import Vectors, look_up

__all__ = ["Vectors", "is_fasttext_model", "look_up", "read_vectors"]
