"""Finding mistakes in gold data, with `check` and `review`."""

import json
from importlib import resources

from hierparse.commands import main
from hierparse.evaluation.checks import check
from hierparse.evaluation.label_slips import UD_LABELS, is_one_slip
from hierparse.experiments import cross_validation
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import DEV, TINY, TRAIN, conllu


def planted(source, path, changes):
    """A copy with each (sentence, word, column) given another value. Returns their lines."""
    sentences = list(read_treebank(source))
    for (number, word, column), value in changes.items():
        values = sentences[number].column(column)
        assert values[word] != value
        values[word] = value
        sentences[number] = sentences[number].with_columns({column: values})
    write_treebank(sentences, path)
    written = list(read_treebank(path))
    return [written[number].line_of(word) for number, word, _ in changes]


def udtools_list(name):
    return json.loads((resources.files("udtools") / f"data/{name}.json").read_text("utf-8"))


def test_the_lists_are_those_of_udtools_and_no_treebanks_own_feature_is_taken_for_a_slip():
    assert UD_LABELS["upos"] == set(udtools_list("upos")["upos"])
    assert UD_LABELS["deprel"] == set(udtools_list("udeprels")["udeprels"])
    features = [pair for own in udtools_list("feats")["features"].values() for pair in own.items()]
    names = {name for name, about in features if about["permitted"]}
    assert UD_LABELS["feats"] <= names
    assert not [
        n for n in names - UD_LABELS["feats"] for m in UD_LABELS["feats"] if is_one_slip(n, m)
    ]


def test_one_slip_is_one_edit_by_enumeration():
    def edits(word):
        cuts = [(word[:k], word[k:]) for k in range(len(word) + 1)]
        changed = {a + c + b[n:] for a, b in cuts for c in ("", *"abc") for n in (0, 1)}
        return changed | {a + b[1::-1] + b[2:] for a, b in cuts}

    words = sorted({w for v in edits("abca") for w in edits(v)})
    for word in words:
        assert {other for other in words if is_one_slip(word, other)} == edits(word) & set(
            words
        ) - {word}


def test_check_finds_each_slip_and_a_repeated_id_with_its_line(tmp_path):
    changes = {(0, 0, "upos"): "DTE", (1, 0, "deprel"): "dett", (2, 0, "feats"): "Gendr=Fem"}
    changes |= {(3, 0, "upos"): "noun", (4, 0, "feats"): "Sing", (5, 0, "feats"): "Number=Snig"}
    lines = planted(TRAIN, path := tmp_path / "train.conllu", changes)
    repeated = len(path.read_text().splitlines()) + 4
    path.write_text(path.read_text() + conllu("# sent_id = x", "1 Go go VERB _ _ 0 root") * 2)
    result = check([path])
    assert [fault["line"] for fault in result["faults"]] == [*lines[:5], repeated]
    causes = " ".join(fault["cause"] for fault in result["faults"])
    assert all(
        hint in causes for hint in ("is it DET?", "is it det?", "is it Gender?", "is it NOUN?")
    )
    ((note,),) = [result["notes"]]
    assert note["line"] == lines[5] and "the common 'Number=Sing'" in note["note"]


def test_labels_that_are_meant_are_no_faults(tmp_path):
    assert not check([TRAIN, DEV])["faults"] and not check([TRAIN, DEV])["notes"]
    (tmp_path / "old").write_text(TRAIN.read_text().replace("\tobj\t", "\tdobj\t"))
    result = check([tmp_path / "old"])
    assert not result["faults"] and "UD has no relation 'dobj'" in result["notes"][0]["note"]
    (tmp_path / "other").write_text(conllu("1 Dogs _ N _ pl 2 SBJ", "2 bark _ V _ _ 0 ROOT"))
    assert not check([tmp_path / "other"])["faults"] and not check([tmp_path / "other"])["notes"]


def test_review_puts_planted_mistakes_first_with_what_was_there(tmp_path, capsys):
    changes = {(0, 0, "upos"): "VERB", (1, 0, "deprel"): "xcomp", (2, 0, "head"): "1"}
    lines = planted(TRAIN, path := tmp_path / "gold.conllu", changes)
    assert main(["review", str(path), "-m", "english", "--json"]) == 0
    first = {entry["line"]: entry for entry in json.loads(capsys.readouterr().out)[:6]}
    gold = list(read_treebank(TRAIN))
    for line, ((number, word, column), value) in zip(lines, changes.items(), strict=True):
        expected = column, value, gold[number].column(column)[word], str(path)
        assert (
            tuple(first[line][key] for key in ("column", "gold", "suggestion", "file")) == expected
        )
    assert main(["review", str(path), "-m", "english", "-n", "6"]) == 0
    text = capsys.readouterr().out
    assert (
        f"{path}:{lines[0]}: the UPOS of 'The' is VERB, and the model says DET\n    [The] " in text
    )


def test_without_a_model_no_sentence_is_judged_by_one_that_learned_it(tmp_path, capsys):
    planted(DEV, path := tmp_path / "gold.conllu", {(2, 0, "head"): "1"})
    path.write_text(
        path.read_text() + TRAIN.read_text() + DEV.read_text().split("\n\n")[0] + "\n\n"
    )
    options = ["--config", str(TINY), "--folds", "2", "--keep", str(tmp_path / "folds"), "--json"]
    assert main(["review", str(path), *options]) == 0
    captured, gold = capsys.readouterr(), list(read_treebank(path))
    assert f"Cross-validated on {len(gold) - 1} sentences" in captured.err
    doubts = [entry["doubt"] for entry in json.loads(captured.out)]
    assert len(doubts) > 5 and doubts == sorted(doubts, reverse=True)
    for number, fold in enumerate(cross_validation.folds_of(gold, 2), start=1):
        learned = {
            tuple(s.column("form"))
            for s in read_treebank(tmp_path / f"folds/fold_{number}/*.conllu")
        }
        assert learned and not learned & {tuple(s.column("form")) for s in gold[fold]}
