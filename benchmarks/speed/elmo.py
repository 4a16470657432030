"""Embeds hu_szeged's test set with hierparse and with ELMoForManyLangs, turn by turn.

    python -m benchmarks.speed.elmo DATA

Both average the three layers, and nothing is cached.
"""

import logging
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
from allennlp.data import Vocabulary
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from elmoformanylangs import Embedder

from benchmarks.records import commit, hardware, save_result
from benchmarks.speed.file_to_file import ratios
from benchmarks.speed.timing import median_seconds
from hierparse.data.spelling_indexer import SpellingIndexer
from hierparse.export.conversion import in_8_bits
from hierparse.export.embedder_graph import EmbedderGraph
from hierparse.inference.export_runtime import ExportedModel
from hierparse.inference.streaming import cpu_threads
from hierparse.record import Record
from hierparse.token_embedders.elmo import ElmoEmbedder
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence

ROUNDS = 3


def export_alone(location: Path) -> tuple[Record, dict[str, bytes]]:
    embedder = BasicTextFieldEmbedder({"elmo": ElmoEmbedder(Vocabulary(), str(location))}).eval()
    builder = EmbedderGraph(Vocabulary())
    graphs = builder.graphs(embedder, {"elmo": SpellingIndexer()})
    return Record(inputs=list(map(asdict, builder.inputs))), graphs


def embed(model: ExportedModel, sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """Each batch's (words, sentences, dim), with a window for each thread as in parsing."""
    threads = min(cpu_threads(), len(sentences))
    windows = [sentences[start::threads] for start in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        embedded = pool.map(lambda window: list(model.embed(window)), windows)
    return [vectors for batches in embedded for _, vectors, _ in batches]


def main(data: Path) -> None:
    sentences = list(read_treebank(data / "treebanks/hu_szeged/test.conllu"))
    words = [sentence.column("form") for sentence in sentences]
    export, peer = export_alone(data / "elmo/hu"), Embedder(str(data / "elmo/hu"))
    ours = {"floats": ExportedModel(*export, -1), "int8": ExportedModel(*in_8_bits(*export), -1)}
    logging.disable(logging.INFO)
    # Only the peer's first call starts from a zero state.
    (expected,) = peer.sents2elmo(words[:1])
    errors = {name: embed(model, sentences[:1])[0][:, 0] - expected for name, model in ours.items()}

    jobs = {name: partial(embed, model, sentences) for name, model in ours.items()}
    seconds = median_seconds(jobs | {"elmoformanylangs": partial(peer.sents2elmo, words)}, ROUNDS)
    speeds = {name: round(sum(map(len, words)) / time) for name, time in seconds.items()}
    result = {
        "commit": commit(),
        "hardware": hardware(),
        "words_per_second": speeds,
        "ratios": ratios(speeds, *((name, "elmoformanylangs") for name in ours)),
        "relative_error": {
            name: float(np.linalg.norm(error) / np.linalg.norm(expected))
            for name, error in errors.items()
        },
    }
    save_result("speed_elmo", result)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
