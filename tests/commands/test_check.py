import json

from hierparse.commands import main
from tests.support import DEV, TRAIN, conllu

GOOD = conllu("1 Dogs _ NOUN _ _ 2 nsubj", "2 bark _ VERB _ _ 0 root")


def test_every_fault_is_listed_with_its_line(tmp_path, capsys):
    path = tmp_path / "train.conllu"
    path.write_text(
        conllu("1 a _ X _ _ 2 dep", "2 b _ X _ _ 1 dep")
        + conllu("1 a _ X _ _ 0 root", "2 b _ X _ _ 0 root")
        + conllu("1 a _ X _ _ 0 root", "2 b _ X _ _ 7 dep")
        + "1\ta\n2\tb\n\n"
        + conllu("1 a _ X _ _ 0 root", "2 b _ X _ _ 1 root", "3 c _ X _ _ 1")
        + GOOD
    )
    assert main(["check", str(path)]) == 1
    output = capsys.readouterr().out.splitlines()
    assert [line.removeprefix(f"{path}:") for line in output if line.startswith(f"{path}:")] == [
        "1: the heads form a cycle: 1 -> 2 -> 1",
        "5: a second root; word 1 is the first",
        "8: the head '7' is not a number from 0 to 2",
        "10: expected 10 tab-separated columns, found 2",
        "11: expected 10 tab-separated columns, found 2",
        "14: the root relation on a word whose head is not 0",
        "15: the word has a head but no relation",
    ]


def test_new_labels_and_shared_sentences_are_notes(tmp_path, capsys):
    train, dev = tmp_path / "train.conllu", tmp_path / "dev.conllu"
    train.write_text(GOOD)
    dev.write_text(conllu("1 Go _ VERB _ _ 0 root", "2 on _ VERB _ _ 1 xcomp") + GOOD)
    assert main(["check", str(dev), str(train), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    summary = result["files"][str(dev)]
    assert summary["new_labels"] == [{"column": "deprel", "label": "xcomp", "line": 2, "count": 1}]
    assert summary["shared"] == [{"line": 4, "words": 2, "other_file": str(train), "other_line": 1}]
    assert result["attributes"]["unknown_rate"] == 50


def test_the_fixtures_are_clean(capsys):
    assert main(["check", str(TRAIN), str(DEV)]) == 0
    assert capsys.readouterr().out.endswith("Faults: 0\n")
