"""The confidence in UPOS, features and lemmas."""

import numpy as np
import pytest

from hierparse import Parser, to_frame
from hierparse.commands import main
from hierparse.tokenization.lexicon import Lexicon
from hierparse.treebank.conll import read_treebank, write_treebank
from hierparse.treebank.sentence import Sentence
from tests.support import DEV

WORDS = "The old woman fed the gleeps .".split()
COLUMNS = ("upos", "feats", "lemma")


def confidences(sentences, parser=None, **options):
    parsed = list((parser or Parser.load()).annotate(sentences, confidence=True, **options))
    return {c: np.concatenate([s.tag_confidences[c] for s in parsed]) for c in COLUMNS}


def test_an_invented_word_is_more_doubtful_than_an_article():
    (sentence,) = Parser.load().parse([WORDS], confidence=True)
    words = to_frame(sentence)
    for column in COLUMNS:
        shares = words[f"{column}_confidence"]
        assert 0 < shares[5] < shares[0] <= 1
        assert float(sentence[5]["misc"][f"Confidence{column.title()}"]) == shares[5]


def test_a_sentence_has_the_same_confidence_in_any_batch():
    sentence, others = Sentence.from_words(WORDS), list(read_treebank(DEV))
    alone, among = confidences([sentence]), confidences([sentence, *others])
    for column in COLUMNS:
        assert alone[column] == pytest.approx(among[column][: len(WORDS)], abs=1e-4)


def test_what_is_kept_or_listed_is_certain():
    sentence = Sentence.from_words(WORDS, {"lemma": [*"_" * 5, "gleep", "_"]})
    assert np.flatnonzero(confidences([sentence], keep_annotation=True)["lemma"] == 1) == [5]
    listing = Parser.load(lexicon=Lexicon({"gleeps": {"lemma": "gleep", "upos": "NOUN"}}))
    listed = confidences([sentence], listing)
    assert listed["lemma"][5] == listed["upos"][5] == 1 > listed["feats"][5]


def test_a_new_parse_drops_the_old_confidences():
    parser = Parser.load()
    (again,) = parser.parse(parser.parse([WORDS], confidence=True))
    assert "Confidence" not in again.serialize()


def test_calibration_brings_the_confidence_to_the_accuracy(tmp_path):
    """Every fourth lemma of the model's own output is spoiled, so it is right in three of four."""
    parsed = list(Parser.load().annotate(read_treebank(DEV))) * 10
    spoiled = [
        s.with_columns(
            {"lemma": [x + "?" * (k % 4 == n % 4) for k, x in enumerate(s.column("lemma"))]}
        )
        for n, s in enumerate(parsed)
    ]
    write_treebank(spoiled, dev := tmp_path / "dev.conllu")
    assert main(["calibrate", str(dev), "-o", str(model := tmp_path / "new.hierparse")]) == 0
    before, after = confidences(parsed), confidences(parsed, Parser.load(model))
    assert before["lemma"].mean() > 0.9 and after["upos"].mean() > 0.95
    assert after["lemma"].mean() == pytest.approx(0.75, abs=0.03)
