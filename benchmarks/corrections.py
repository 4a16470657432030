"""Scores each bundled language's tokenizer with no correction, with all, and with those chosen.

    python -m benchmarks.corrections

It needs the `gather` step of `benchmarks.languages`.
"""

import statistics
from dataclasses import replace

from benchmarks.languages import EXPORT, TREEBANKS
from benchmarks.records import commit, save_result
from hierparse.inference.model_file import open_model
from hierparse.tokenization.corrections.corrected import CorrectedTokenizer
from hierparse.tokenization.corrections.steps import LEFT_OUT
from hierparse.tokenization.trained.runtime import TrainedTokenizer
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.tokenization.trained.written import as_written
from hierparse.treebank.conll import read_treebank

PARTS, WAYS, METRICS = ("dev", "test"), ("network", "all", "chosen"), ("Words", "Sentences")


def scores_of(settings: dict, language: str, part: str) -> dict[str, dict[str, float]]:
    network = TrainedTokenizer.from_settings(settings)
    known = replace(network.known_words(), language=language)
    corrected = (CorrectedTokenizer(network, known, left_out=n) for n in ((), settings[LEFT_OUT]))
    gold, found = as_written(read_treebank(TREEBANKS / language / f"{part}.conllu")), {}
    for way, tokenizer in zip(WAYS, [network, *corrected], strict=True):
        (scores := SpanScores()).add(tokenizer, gold)
        found[way] = {metric: round(scores.percentages()[metric], 2) for metric in METRICS}
    return found


def main() -> None:
    languages = {}
    with open_model(EXPORT) as model:
        for language in model.record.languages:
            settings = model.record.of_language(language).tokenizer
            languages[language] = {LEFT_OUT: settings[LEFT_OUT]}
            languages[language] |= {part: scores_of(settings, language, part) for part in PARTS}

    def mean(part: str, way: str, metric: str) -> float:
        return round(statistics.mean(its[part][way][metric] for its in languages.values()), 2)

    means = {p: {w: {m: mean(p, w, m) for m in METRICS} for w in WAYS} for p in PARTS}
    save_result("corrections", {"commit": commit(), "means": means, "languages": languages})


if __name__ == "__main__":
    main()
