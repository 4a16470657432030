"""Exact single-root tree decoders behind one contract: see `decode`."""

from hierparse.decoding.contract import DECODERS, NO_HEAD, NoTreeError, decode
from hierparse.decoding.distribution import TreeDistribution

__all__ = ["DECODERS", "NO_HEAD", "NoTreeError", "TreeDistribution", "decode"]
