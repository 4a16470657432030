"""Embeds hu_szeged's test set with hierparse and with ELMoForManyLangs, turn by turn.

    python -m benchmarks.speed.elmo DATA

Both average the three layers, and nothing is cached.
"""

import logging
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from elmoformanylangs import Embedder

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.timing import median_seconds
from hierparse.annotation.batching import batch_by_cost
from hierparse.plugin import ElmoEmbedder, SpellingIndexer
from hierparse.treebank.conll import read_treebank

ROUNDS = 3
BATCH_WORDS = 2000  # as in `hierparse parse`


@torch.no_grad()
def embed(embedder: ElmoEmbedder, sentences: list[list[str]]) -> list[np.ndarray]:
    lengths, indexers = list(map(len, sentences)), {"elmo": SpellingIndexer()}
    vectors = {}
    for indices in batch_by_cost(lengths, np.argsort(lengths), BATCH_WORDS):
        fields = [TextField(list(map(Token, sentences[k])), indexers) for k in indices]
        batch = Batch(Instance({"words": field}) for field in fields)
        batch.index_instances(Vocabulary())
        padded = embedder(**batch.as_tensor_dict()["words"]["elmo"]).numpy()
        vectors |= {k: row[: lengths[k]] for k, row in zip(indices, padded, strict=True)}
    return [vectors[k] for k in range(len(sentences))]


def main(data: Path) -> None:
    sentences = [s.column("form") for s in read_treebank(data / "treebanks/hu_szeged/test.conllu")]
    ours = ElmoEmbedder(Vocabulary(), str(data / "elmo/hu"), cache_megabytes=0).eval()
    peer = Embedder(str(data / "elmo/hu"))
    logging.disable(logging.INFO)
    # Only the peer's first call starts from a zero state.
    difference = np.abs(peer.sents2elmo(sentences[:1])[0] - embed(ours, sentences[:1])[0]).max()

    jobs = {
        "hierparse": partial(embed, ours, sentences),
        "elmoformanylangs": partial(peer.sents2elmo, sentences),
    }
    words = sum(map(len, sentences))
    speeds = {name: round(words / time) for name, time in median_seconds(jobs, ROUNDS).items()}
    result = {
        "commit": commit(),
        "hardware": hardware(),
        "words_per_second": speeds,
        "ratio": round(speeds["hierparse"] / speeds["elmoformanylangs"], 2),
        "largest_difference": float(difference),
    }
    save_result("speed_elmo", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
