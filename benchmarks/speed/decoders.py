"""Microseconds a sentence on random scores, in batches of 64.

OMP_NUM_THREADS=1 NUMBA_NUM_THREADS=1 python -m benchmarks.speed.decoders
"""

from functools import partial

import numpy as np
import torch
from supar.structs import DependencyCRF
from ufal.chu_liu_edmonds import chu_liu_edmonds

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.timing import median_seconds
from hierparse.annotation.decoding import decode

BATCH = 64


def with_ufal(scores: np.ndarray) -> list[list[int]]:
    return [chu_liu_edmonds(matrix)[0] for matrix in scores]


def with_supar(scores: np.ndarray, lengths: list[int]) -> np.ndarray:
    arcs = torch.tensor(scores, dtype=torch.float32, requires_grad=True)
    return DependencyCRF(arcs, torch.tensor(lengths)).argmax.numpy()


def main() -> None:
    result = {"commit": commit(), "hardware": hardware()}
    for words in (25, 100):
        scores = np.random.default_rng(0).normal(size=(BATCH, words + 1, words + 1))
        lengths = [words] * BATCH
        peers = {
            "mst": (partial(with_ufal, scores), 21),
            "eisner": (partial(with_supar, scores, lengths), 5),
        }
        for decoder, (peer, rounds) in peers.items():
            ours = partial(decode, scores, lengths, decoder)
            ours()  # compiles
            seconds = median_seconds({"hierparse": ours, "peer": peer}, rounds)
            times = {name: round(1e6 * time / BATCH, 1) for name, time in seconds.items()}
            ratio = round(seconds["peer"] / seconds["hierparse"], 1)
            result[f"{decoder}_{words}"] = times | {"ratio": ratio}
    save_result("speed_decoders", result)


if __name__ == "__main__":
    main()
