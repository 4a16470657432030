import json
import random

import pytest
from udtools import udeval

from hierparse.commands import main
from hierparse.errors import InputError
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.metrics import METRICS, WORD_METRICS
from hierparse.evaluation.scores import evaluate, mark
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
    has_lemmas = any(set(s.column("lemma")) != {"_"} for s in read_treebank(gold_path))
    assert [m for m in WORD_METRICS if ours[m] == 100] == ([] if has_lemmas else ["Lemmas"])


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
    ("upos", "xpos", "is_scored"),
    [
        ("PUNCT", "Comma", False),
        ("PUNCT", "_", False),
        ("PUNCT", "SP", False),  # a comma in Korean, although a particle in the Chinese Treebank
        ("SYM", ",", False),
        (",", "_", False),  # CoNLL-X with one tag
        ("PUNCT", "-LRB-", True),
        ("PUNCT", "HYPH", True),
        ("NOUN", "SG-NOM", True),
    ],
)
def test_upos_decides_punctuation_outside_the_papers_tags(upos, xpos, is_scored):
    gold = sentence("go x", upos=f"VERB {upos}", xpos=f"_ {xpos}", head="0 1")
    penn = sentence("Go .", upos="VERB PUNCT", xpos="VB .", head="0 1")
    for batch in ([gold], [gold, penn]):
        assert (
            mark(Alignment(batch, batch), ignore_punctuation=True).possible["UAS"][1] == is_scored
        )


@pytest.mark.parametrize(("options", "expected"), [([], 100), (["--subtypes"], 50)])
def test_subtypes(options, expected, tmp_path, capsys):
    gold, predicted = str(tmp_path / "gold"), str(tmp_path / "predicted")
    for path, objects in ((gold, "comp:obl comp:obj"), (predicted, "comp:obj comp:pred")):
        relations = f"subj root {objects}"
        write_treebank([sentence("She gave him it", head="2 0 2 2", deprel=relations)], path)
    assert main(["evaluate", gold, predicted, "--json", *options]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["UAS"], scores["LAS"]) == (100, expected)
    assert main(["report", gold, predicted, "--train", gold, "--json", *options]) == 0
    (system,) = json.loads(capsys.readouterr().out)["systems"].values()
    assert system["scores"]["all"]["LAS"]["score"] == expected
    assert ("comp:obl" in system["arcs"]["relation"]) == bool(options)


def test_subtypes_count_in_every_labelled_metric():
    columns = {"lemma": "my dog bark", "upos": "DET NOUN VERB", "head": "2 3 0"}
    gold = [sentence("My dogs bark", deprel="det:poss nsubj root:x", **columns)]
    predicted = [sentence("My dogs bark", deprel="det nsubj root", **columns)]
    scores = evaluate(gold, predicted, subtypes=True)
    assert [scores[metric] for metric in ("CLAS", "MLAS", "BLEX")] == [50, 0, 50]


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
    assert message in error and f"{DEV}:" in error


def test_what_the_gold_file_leaves_unannotated_is_not_scored():
    predicted = [sentence("a b c", upos="X X X", head="0 1 1", deprel="root dep dep")]
    gold = [sentence("a b c", upos="X _ SYM", head="0 _ 1", deprel="root _ _")]
    scores = evaluate(gold, predicted)
    assert [scores[metric] for metric in ("UPOS", "UAS", "LAS")] == [50, 100, 100]
    assert evaluate([sentence("a b c")], predicted)["Exact"] is None
    with pytest.raises(InputError, match="the head '4' is not a number from 0 to 3"):
        evaluate([sentence("a b c", head="0 4 1")], predicted)
