"""What every decoder takes and returns."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from hierparse.annotation.batching import cpu_cores
from hierparse.annotation.decoding._batch import NO_TREE, NOT_A_NUMBER, decode_each
from hierparse.errors import DivergedError

NO_HEAD = -1
DECODERS = ("mst", "eisner")

# Below this many scores, starting threads costs more than it saves.
_SCORES_WORTH_A_THREAD = 100_000


class NoTreeError(ValueError):
    """Every tree of a sentence has a forbidden arc."""


def decode(
    scores: np.ndarray, lengths: Sequence[int] | np.ndarray, decoder: str = "mst"
) -> np.ndarray:
    """The best tree with exactly one root for each sentence; `eisner` keeps it projective.

    `scores[sentence, dependent, head]` has ROOT at 0, and `lengths` counts words without ROOT.
    The result is `heads[sentence, dependent]`, with `NO_HEAD` for ROOT and padding.

    `scores` is never changed. Its ROOT row, diagonal and padding are ignored. `-inf` forbids an
    arc. NaN, `+inf`, and a sentence with no tree left raise `ValueError`. Ties are broken by
    position alone, so the same scores give the same tree in any batch.
    """
    if decoder not in DECODERS:
        raise ValueError(f"the decoder {decoder!r} is not one of {DECODERS}")
    if scores.ndim != 3 or scores.shape[1] != scores.shape[2] or len(lengths) != len(scores):
        raise ValueError(f"expected {len(lengths)} square score matrices, got {scores.shape}")
    if not all(0 <= length < scores.shape[1] for length in lengths):
        raise ValueError(f"lengths must lie between 0 and {scores.shape[1] - 1}")
    heads = np.full(scores.shape[:2], NO_HEAD, dtype=np.int64)

    scores = np.ascontiguousarray(scores, np.float32 if scores.dtype == np.float32 else np.float64)
    sizes = np.asarray(lengths, dtype=np.int64) + 1

    def decode_share(first: int, step: int) -> None:
        index, fault = decode_each(scores, sizes, decoder == "eisner", first, step, heads)
        if fault == NOT_A_NUMBER:
            raise DivergedError
        if fault == NO_TREE:
            raise NoTreeError(f"every tree of sentence {index} needs a forbidden arc")

    threads = min(cpu_cores(), len(scores), scores.size // _SCORES_WORTH_A_THREAD)
    if threads <= 1:
        decode_share(0, 1)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(decode_share, range(threads), [threads] * threads))
    return heads
