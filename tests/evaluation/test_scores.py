import json
import random

import pytest
from udtools import udeval

from hierparse.commands import main
from hierparse.evaluation.marks import METRICS
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.oracles import random_tree
from tests.support import DEV, TRAIN, conllu, sentence


def spoil(gold, seed):
    """Random mistakes in every column, subtypes and language-specific features among them."""
    generator = random.Random(seed)
    wrong = {
        "upos": ["X", "NOUN"],
        "xpos": ["_", "NN"],
        "lemma": ["_", "be"],
        "feats": ["_", "Number=Sing", "Number=Sing|Style=Odd"],
        "deprel": ["nsubj:pass", "det", "nmod", "punct"],
    }
    for original in gold:
        columns = {
            name: [
                generator.choice(values) if generator.random() < 0.2 else v
                for v in original.column(name)
            ]
            for name, values in wrong.items()
        }
        if generator.random() < 0.3:
            columns["head"] = list(map(str, random_tree(generator, len(original))))
        yield original.with_columns(columns)


def assert_equals_udeval(gold_path, seed, tmp_path, capsys):
    predicted = tmp_path / "predicted.conllu"
    write_treebank(spoil(read_treebank(gold_path), seed), predicted)
    assert main(["evaluate", str(gold_path), str(predicted), "--json"]) == 0
    ours = json.loads(capsys.readouterr().out)
    theirs = udeval.evaluate(
        *(udeval.load_conllu_file(str(path)) for path in (gold_path, predicted))
    )
    for metric in METRICS:
        assert ours[metric] == pytest.approx(100 * theirs[metric].f1, abs=1e-9), metric
        assert ours[metric] < 100


@pytest.mark.parametrize("seed", range(5))
def test_equals_udeval(seed, tmp_path, capsys):
    assert_equals_udeval(TRAIN, seed, tmp_path, capsys)


@pytest.mark.parametrize("treebank", ["hu_szeged", "fr_sequoia", "zh_gsd", "en_ewt_2.16"])
def test_equals_udeval_on_real_treebanks(treebank, data, tmp_path, capsys):
    assert_equals_udeval(data / "treebanks" / treebank / "dev.conllu", 0, tmp_path, capsys)


def test_known_and_unknown_words():
    gold = [
        sentence("a b", head="0 1", deprel="root obj"),
        sentence("a c", head="0 1", deprel="root obj"),
    ]
    predicted = [gold[0], sentence("a c", head="0 1", deprel="root nsubj")]
    scores = evaluate(gold, predicted, train=[sentence("a b C")])
    assert (scores["LAS"], scores["Exact"]) == (75, 50)
    assert [scores["known"][key] for key in ("words", "LAS", "Exact")] == [3, 100, 100]
    assert [scores["unknown"][key] for key in ("words", "UAS", "LAS", "Exact")] == [1, 100, 0, 0]


def test_punctuation_is_what_the_gold_tags_say():
    gold = [sentence("go ( , 。", xpos="VB -LRB- , PU", head="0 1 1 1", deprel="root p p p")]
    predicted = [sentence("go ( , 。", xpos=". . X X", head="0 3 4 2", deprel="root p p p")]
    assert evaluate(gold, predicted)["UAS"] == 25
    assert evaluate(gold, predicted, ignore_punctuation=True)["UAS"] == 50


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace("\told\t", "\tnew\t", 1), "other:4: the word is 'new'"),
        (lambda text: text + conllu("1 more"), "the gold file ends"),
        (lambda text: "", "the predicted file ends"),
    ],
)
def test_different_words_are_named(edit, message, tmp_path, capsys):
    (tmp_path / "other").write_text(edit(DEV.read_text()))
    assert main(["evaluate", str(DEV), str(tmp_path / "other")]) == 1
    error = capsys.readouterr().err
    assert message in error and "udeval" in error
