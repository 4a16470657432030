"""Words a second. Every round has new text, so that no cache has seen it."""

import statistics
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.models import FOLDER
from benchmarks.speed.timing import seconds_of
from hierparse import Parser
from hierparse.treebank.conll import read_treebank, write_treebank


class Part(NamedTuple):
    conllu: Path
    words: int


# It is also given the file to write.
System = Callable[[Part, Path], object]


def words_per_second(
    systems: Mapping[str, System],
    data: Path,
    rounds: int,
) -> dict[str, int]:
    """The median over equal parts of en_ewt_2.16's training set. The systems take turns."""
    sentences = list(read_treebank(data / "treebanks/en_ewt_2.16/train.conllu"))
    size = len(sentences) // (rounds + 1)
    starts, parts = range(size, size * (rounds + 1), size), []
    for number, some in enumerate([sentences[:50], *(sentences[k : k + size] for k in starts)]):
        parts.append(part := Part(FOLDER / f"part{number}.conllu", sum(map(len, some))))
        write_treebank(some, part.conllu)
    del sentences, some  # or the garbage collector would keep visiting them

    speeds: dict[str, list[float]] = {name: [] for name in systems}
    for part in parts:
        for name, system in systems.items():
            seconds, _ = seconds_of(system, part, FOLDER / f"{name}.out")
            speeds[name].append(part.words / seconds)
    return {name: round(statistics.median(found[1:])) for name, found in speeds.items()}


def ratios(speeds: Mapping[str, int], *pairs: tuple[str, str]) -> dict[str, float]:
    return {f"{ours}/{peer}": round(speeds[ours] / speeds[peer], 2) for ours, peer in pairs}


def from_words(parser: Parser, part: Part, target: Path) -> None:
    write_treebank(parser.annotate(read_treebank(part.conllu)), target)
