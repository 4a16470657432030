"""Exact single-root tree decoders behind one contract: see `decode`."""

from hierparse.annotation.decoding.best_trees import DECODERS, NO_HEAD, NoTreeError, decode
from hierparse.annotation.decoding.distribution import TreeDistribution

__all__ = ["DECODERS", "NO_HEAD", "NoTreeError", "TreeDistribution", "decode"]
