"""How often `auto` tells the language of one short sentence, and what it costs in time.

python -m benchmarks.detection DATA [dev]
"""

import random
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.languages.treebanks import sources
from benchmarks.records import commit, hardware, save_result
from hierparse import Parser
from hierparse.errors import HierparseError
from hierparse.inference.bundled import languages_of
from hierparse.languages.names import ENGLISH
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.running_text import running_text

LENGTHS, SENTENCES = range(5, 11), 20
TIMED = {ENGLISH: 2_000, "de": 200}


def texts_of(data: Path, language: str, part: str, lengths: range = range(2_000)) -> list[str]:
    folder = next(folder for name, folder in sources(data) if name == language)
    sentences = read_treebank(f"{folder}/{part}.*")
    return [running_text([s]).strip() for s in sentences if len(s) in lengths]


def accuracy(data: Path, part: str) -> dict[str, object]:
    languages, found = languages_of([]), Counter[tuple[str, str]]()
    for language in languages.trained():
        short = texts_of(data, language, part, LENGTHS)
        for text in random.Random(0).sample(short, min(SENTENCES, len(short))):
            found[language, languages.detect("model", text)] += 1

    def share(count: int) -> float:
        return round(100 * count / found.total(), 2)

    wrong = Counter({pair: count for pair, count in found.items() if pair[0] != pair[1]})
    return {
        "sentences": found.total(),
        "right": share(found.total() - wrong.total()),
        "wrongly_english": share(sum(n for (_, told), n in wrong.items() if told == ENGLISH)),
        "not_told": share(sum(n for (_, told), n in wrong.items() if not told)),
        "commonest_mistakes": {" as ".join(pair): n for pair, n in wrong.most_common(8)},
    }


def refused_english(data: Path, part: str) -> dict[str, int]:
    """With no language named, and each sentence as a document."""
    texts, tell, refused = texts_of(data, ENGLISH, part), languages_of([]).choice(None).tell, 0
    for text in texts:
        try:
            tell(text)
        except HierparseError:
            refused += 1
    return {"sentences": len(texts), "refused": refused}


def cost(data: Path, language: str, part: str) -> float:
    """Processor time with `auto` over that with the language named. Each way warms up first."""
    texts, parser = texts_of(data, language, part)[: TIMED[language]], Parser.load()
    seconds = dict.fromkeys([language, "auto"], 0.0)
    for is_timed in (False, True, True, True):
        for named in seconds:
            start = time.process_time()
            list(parser.parse_texts(texts, named))
            seconds[named] += is_timed * (time.process_time() - start)
    return round(seconds["auto"] / seconds[language], 2)


if __name__ == "__main__":
    folder, split = Path(sys.argv[1]), [*sys.argv[2:], "test"][0]
    result = {"commit": commit(), "hardware": hardware(), "part": split, **accuracy(folder, split)}
    result["english_without_a_language"] = refused_english(folder, split)
    result["time_against_named"] = {code: cost(folder, code, split) for code in TIMED}
    save_result("detection", result)
