"""Words a second from file to file. Every round has new text, so that no cache has seen it."""

import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.raw_text import running_text
from benchmarks.speed.models import FOLDER
from hierparse import Parser
from hierparse.treebank.conll import read_treebank, write_treebank

# From a CoNLL-U file, which has its running text beside it, to the file to write.
System = Callable[[Path, Path], object]


def words_per_second(
    systems: Mapping[str, System],
    data: Path,
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, int]:
    """The median over equal parts of en_ewt_2.16's training set. The systems take turns."""
    sentences = list(read_treebank(data / "treebanks/en_ewt_2.16/train.conllu"))
    warm_up, size = sentences[:50], len(sentences) // (rounds + 1)
    parts = [sentences[start * size :][:size] for start in range(1, rounds + 1)]
    sizes = [sum(map(len, part)) for part in (warm_up, *parts)]
    sources = [FOLDER / f"part{number}.conllu" for number in range(len(sizes))]
    for source, part in zip(sources, (warm_up, *parts), strict=True):
        write_treebank(part, source)
        source.with_suffix(".txt").write_text(running_text(part), encoding="utf-8")
    del sentences, warm_up, parts, part  # or the garbage collector would keep visiting them

    speeds: dict[str, list[float]] = {name: [] for name in systems}
    for source, words in zip(sources, sizes, strict=True):
        for name, system in systems.items():
            start = clock()
            system(source, FOLDER / f"{name}.out")
            speeds[name].append(words / (clock() - start))
    return {name: round(statistics.median(found[1:])) for name, found in speeds.items()}


def ratios(speeds: Mapping[str, int], *pairs: tuple[str, str]) -> dict[str, float]:
    return {f"{ours}/{peer}": round(speeds[ours] / speeds[peer], 2) for ours, peer in pairs}


def from_words(parser: Parser, source: Path, target: Path) -> None:
    write_treebank(parser.annotate(read_treebank(source)), target)


def from_text(parser: Parser, source: Path, target: Path) -> None:
    write_treebank(parser.annotate(parser.read([source.with_suffix(".txt")], "text")), target)
