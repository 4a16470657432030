"""Lists the case markers of enhanced relations for the package, and scores the enhanced graphs.

python -m benchmarks.enhanced DATA bundle score
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from udtools.data import Data

from benchmarks.languages import model_of
from benchmarks.records import commit, save_result
from hierparse import Parser
from hierparse.annotation.enhanced import with_enhanced_graph
from hierparse.evaluation.scores import evaluate
from hierparse.inference.scoring import predict
from hierparse.languages.catalogue import CASE_LABELS
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import DEPREL, DEPS, HEAD

LANGUAGES = "be cs fi lt lv nl pl sk sv".split()
FURTHER_TREEBANKS = ("cs_cltt", "lt_alksnis", "lv_lvtb", "pt_porttinari")
# A relation takes markers if its treebanks extend this share of its arcs.
LEAST_SHARE = 0.1


def treebank(data: Path, language: str, part: str) -> Path:
    if language == "en":
        return data / f"treebanks/en_ewt_2.16/{part}.conllu"
    return data / f"languages/{language}/{part}.conllu.xz"


def bundle(data: Path) -> None:
    sources = {code: [treebank(data, code, "train")] for code in ["en", *LANGUAGES]}
    for name in FURTHER_TREEBANKS:
        sources.setdefault(name[:2], []).append(data / f"more_treebanks/{name}/train.conllu.xz")
    labels = {code: case_labels(code, paths) for code, paths in sorted(sources.items())}
    listed = {code: its for code, its in labels.items() if its}
    CASE_LABELS.write_text(json.dumps(listed, ensure_ascii=False, indent=1) + "\n", "utf-8")


def case_labels(language: str, paths: list[Path]) -> dict[str, str]:
    """By relation, those of the treebanks' markers that UD's validator allows with it."""
    arcs: Counter[str] = Counter()
    markers = defaultdict(list)
    for word in (word for path in paths for s in read_treebank(path) for word in s.words):
        arcs[word[DEPREL]] += 1
        for arc in word[DEPS].split("|"):
            if (marker := arc.removeprefix(f"{word[HEAD]}:{word[DEPREL]}:")) != arc:
                markers[word[DEPREL]].append(marker)
    valid = Data().get_edeprel_for_language(language)
    seen = sorted({marker for its in markers.values() for marker in its})
    allowed = {
        relation: " ".join(marker for marker in seen if f"{relation}:{marker}" in valid)
        for relation, its in sorted(markers.items())
        if len(its) > LEAST_SHARE * arcs[relation]
    }
    return {relation: its for relation, its in allowed.items() if its}


def score(data: Path) -> None:
    result: dict[str, Any] = {"commit": commit()}
    for language in ("en", "cs", "lv", "nl", "sv"):
        gold = list(read_treebank(treebank(data, language, "test")))
        parsed = predict(Parser.load(model_of(language), language=language), gold, raw=True)
        of_gold, of_text = (
            evaluate(gold, [with_enhanced_graph(sentence, language) for sentence in trees])
            for trees in (gold, parsed)
        )
        scores = {"gold_trees": of_gold["ELAS"], "raw_text": of_text["ELAS"], "LAS": of_text["LAS"]}
        result[language] = {name: round(value, 2) for name, value in scores.items()}
    save_result("enhanced", result)


if __name__ == "__main__":
    for step in sys.argv[2:]:
        {"bundle": bundle, "score": score}[step](Path(sys.argv[1]))
