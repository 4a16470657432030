"""Exact single-root tree decoders behind one contract: see `decode`."""

from hierparse.decoding.contract import DECODERS, NO_HEAD, decode

__all__ = ["DECODERS", "NO_HEAD", "decode"]
