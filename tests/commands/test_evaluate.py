"""Scores that owe nothing to copied columns, and scores over several runs."""

import json

import numpy as np
import pytest
from scipy import stats

from benchmarks.raw_text import score_from_text, score_from_words
from hierparse import Parser
from hierparse.commands import main
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import DEV, STORED, TRAIN, allennlp, metrics_of

TAGGER = str(STORED / "tagger.tar.gz")


def printed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("raw", [False, True])
def test_a_model_is_scored_as_udeval_scores_its_output(raw, tmp_path, capsys):
    expected = (score_from_text if raw else score_from_words)(
        Parser.load("english"), TRAIN, tmp_path
    )
    scores = printed(capsys, "evaluate", TRAIN, "-m", "english", *["--raw"] * raw)
    assert (scores["Sentences"] is not None) == raw
    for metric in ("UPOS", "Lemmas", "LAS", "MLAS", *["Sentences"] * raw):
        assert scores[metric] == pytest.approx(expected[metric], abs=0.01)


def test_a_tagger_gets_no_attachment_score_and_its_output_a_warning(tmp_path, capsys):
    scores = printed(capsys, "evaluate", DEV, "-m", TAGGER, "--train", TRAIN)
    for group in (scores, scores["known"]):
        assert group["UPOS"] > 0 and {group[m] for m in ("UAS", "LAS", "Lemmas", "Exact")} == {None}
    main(["parse", str(DEV), "-m", TAGGER, "-o", str(tmp_path / "out")])
    for command in (["evaluate"], ["report", "--train", str(TRAIN), "--json"]):
        assert main([*command, str(DEV), str(tmp_path / "out")]) == 0
        assert "HEAD, DEPREL, so that seems to be copied" in capsys.readouterr().err
    assert main(["evaluate", str(DEV)]) == main(["evaluate", str(DEV), str(DEV), "--raw"]) == 1


def test_runs_of_one_name_are_one_system(tmp_path, capsys):
    gold, wrong = list(read_treebank(TRAIN)), [1, 2, 4, 9, 11, 14]
    for count in wrong:
        spoiled = [s.with_columns({"upos": ["X", *s.column("upos")[1:]]}) for s in gold[:count]]
        write_treebank(spoiled + gold[count:], tmp_path / str(count))
    paths = [tmp_path / str(count) for count in wrong]
    options = [
        "--train",
        TRAIN,
        "-o",
        tmp_path / "page.html",
        "--samples",
        10,
        "--names",
        *"aaabbb",
    ]
    runs = printed(capsys, "report", TRAIN, *paths, *options)["runs"]
    a, b = np.split(100 - 100 * np.array(wrong) / sum(map(len, gold)), 2)
    assert runs["systems"]["b"]["scores"]["UPOS"] == pytest.approx(
        {"mean": b.mean(), "deviation": b.std(ddof=1)}
    )
    (pair,) = runs["comparisons"]
    expected = {"gain": b.mean() - a.mean(), "p": stats.ttest_ind(a, b, equal_var=False).pvalue}
    assert pair["scores"]["UPOS"] == pytest.approx(expected) and pair["scores"]["LAS"]["p"] is None
    assert f"{expected['gain']:+.2f}" in (tmp_path / "page.html").read_text()


def test_allennlp_evaluate_ends_with_the_scores(joint_archive, capsys):
    allennlp("evaluate", joint_archive, DEV)
    assert f"LAS {metrics_of(joint_archive)['best_validation_LAS']:.2f}" in capsys.readouterr().out
