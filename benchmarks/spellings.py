"""Measures what the bundled models lose when a test set is written in another way.

    python -m benchmarks.spellings [dev]

It needs the `gather` step of `benchmarks.languages`. Only the scores on test are saved.
"""

import json
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import regex
from opencc import OpenCC

from benchmarks.languages import TREEBANKS, model_of
from benchmarks.raw_text import score_from_text, score_from_words
from benchmarks.records import commit, save_result
from hierparse import Parser
from hierparse.text.normalization import lower
from hierparse.text.variants import VARIANTS
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.layout import Cells
from hierparse.treebank.sentence import FORM, Sentence

METRICS = ("Words", "Sentences", "UPOS", "Lemmas", "LAS")
CASED = "de el en es fi fr ru tr"
SENTENCES = 150  # the first of each set, since each is parsed up to six times

Change = Callable[[str], str]
Scores = dict[str, dict[str, float]]


class Spelling(NamedTuple):
    """Lemmas are changed too if the spelling `is_script`."""

    languages: str
    change: Change
    is_script: bool = False


def _translating(old: str, new: str) -> Change:
    return lambda word: word.translate(str.maketrans(old, new))


def _marking(script: str, marks: str) -> Change:
    """No treebank has vowel marks, so letters get arbitrary ones."""
    letter = regex.compile(rf"(?=\p{{{script}}})\p{{Lo}}(?!\p{{M}})")
    return lambda word: letter.sub(lambda m: m[0] + marks[ord(m[0]) % len(marks)], word)


def _in_cyrillic(word: str) -> str:
    back = VARIANTS["sr"].back
    return word if back is None or regex.search("(?i)[qwxy]", word) else back(word)


SPELLINGS = {
    "capitals": Spelling(CASED, str.upper),
    "lower case": Spelling(CASED, lower),
    "Cyrillic": Spelling("sr", _in_cyrillic, is_script=True),
    "traditional characters": Spelling("zh", OpenCC("s2tw").convert, is_script=True),
    "cedillas": Spelling("ro", _translating("șțȘȚ", "şţŞŢ")),
    "Arabic letters": Spelling("fa", _translating("یک", "يك")),
    "Arabic vowel marks": Spelling("ar", _marking("Arabic", "\u064e\u064f\u0650\u0652")),
    "Hebrew vowel marks": Spelling("he", _marking("Hebrew", "\u05b0\u05b4\u05b6\u05b7\u05b8")),
}
_TURKISH = {str.upper: _translating("i", "İ"), lower: _translating("I", "ı")}


def respelled(sentence: Sentence, spelling: Spelling, language: str) -> Sentence:
    first = _TURKISH.get(spelling.change, str) if language == "tr" else str
    forms = (normalize("NFC", spelling.change(first(row[FORM]))) for row in sentence.rows)
    pairs = zip(sentence.rows, forms, strict=True)
    rows = [[*row[:FORM], form, *row[FORM + 1 :]] for row, form in pairs]
    changed = replace(sentence, cells=Cells.of(rows))
    lemmas = list(map(spelling.change if spelling.is_script else str, sentence.column("lemma")))
    return changed.with_columns({"lemma": lemmas})


def scores_of(parser: Parser, sentences: list[Sentence]) -> Scores:
    with tempfile.TemporaryDirectory() as name:
        write_treebank(sentences, gold := Path(name, "gold.conllu"))
        ways = {"words": score_from_words, "text": score_from_text}
        return {way: score(parser, gold, Path(name)) for way, score in ways.items()}


def losses_of(language: str, part: str) -> dict[str, Scores]:
    """By spelling, how far each score falls from given words and from raw text."""
    parser = Parser.load(model_of(language), language=language)
    gold = list(read_treebank(TREEBANKS / language / f"{part}.conllu"))[:SENTENCES]
    usual, losses = scores_of(parser, gold), {}
    for name, spelling in SPELLINGS.items():
        if language in spelling.languages.split():
            other = scores_of(parser, [respelled(s, spelling, language) for s in gold])
            losses[name] = {
                way: {metric: round(its[metric] - other[way][metric], 2) for metric in METRICS}
                for way, its in usual.items()
            }
    return losses


def main(part: str = "test") -> None:
    codes = sorted({code for its in SPELLINGS.values() for code in its.languages.split()})
    languages = {code: losses_of(code, part) for code in codes}

    def mean(name: str, way: str, metric: str) -> float:
        losses = (its[name][way][metric] for its in languages.values() if name in its)
        return round(statistics.mean(losses), 2)

    means = {
        name: {way: {m: mean(name, way, m) for m in METRICS} for way in ("words", "text")}
        for name in SPELLINGS
    }
    result = {"commit": commit(), "means": means, "languages": languages}
    if part == "test":
        save_result("spellings", result)
    else:
        print(json.dumps(result, indent=1))


if __name__ == "__main__":
    main(*sys.argv[1:])
