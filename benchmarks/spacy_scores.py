"""Scores the small French and Spanish models and spaCy's medium pipelines on our test sets.

    python -m benchmarks.spacy_scores

spaCy's German is left out, since its relations are not those of UD.
"""

import tempfile
from pathlib import Path
from typing import Any

import spacy

from benchmarks.languages import TREEBANKS
from benchmarks.raw_text import official_scores, score_from_text
from benchmarks.records import commit, save_result
from hierparse import Parser
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import Sentence

METRICS = ("UPOS", "Lemmas", "LAS")


def scores(language: str, folder: Path) -> dict[str, Any]:
    gold = TREEBANKS / language / "test.conllu"
    ours = score_from_text(Parser.load(language=language), gold, folder)
    peer = spacy.load(f"{language}_core_news_md", exclude=["ner"])
    paragraphs = (folder / "test_from_text.txt").read_text("utf-8").strip().split("\n\n")
    spans = (span for document in peer.pipe(paragraphs) for span in document.sents)
    write_treebank(map(_as_sentence, spans), parsed := folder / "peer.conllu")
    both = {"ours": ours, "spacy": official_scores(gold, parsed)}
    return {name: {metric: its[metric] for metric in METRICS} for name, its in both.items()}


def _as_sentence(span: Any) -> Sentence:
    columns = {
        "lemma": [word.lemma_ or "_" for word in span],
        "upos": [word.pos_ for word in span],
        "head": [str(0 if w.head == w else w.head.i - span.start + 1) for w in span],
        "deprel": [word.dep_.lower() for word in span],
    }
    return Sentence.from_words([word.text for word in span], columns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        result = {language: scores(language, Path(scratch)) for language in ("fr", "es")}
    save_result("spacy_scores", {"commit": commit()} | result)
