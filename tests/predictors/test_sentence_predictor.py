import json

import pytest

from hierparse.commands import main
from hierparse.errors import InputError
from tests.oracles import is_tree
from tests.support import DEV, allennlp, conllu, run


def predict(archive, path, tmp_path, *options):
    allennlp("predict", archive, path, "--silent", "--output-file", tmp_path / "out", *options)
    return (tmp_path / "out").read_text(encoding="utf-8")


@pytest.mark.parametrize("batch_size", [1, 5])
def test_conllu_equals_that_of_hierparse_parse(joint_archive, batch_size, tmp_path, capsys):
    assert main(["parse", "-m", str(joint_archive), str(DEV)]) == 0
    expected = capsys.readouterr().out
    assert (
        predict(joint_archive, DEV, tmp_path, "--use-dataset-reader", "--batch-size", batch_size)
        == expected
    )


@pytest.mark.parametrize("batch_size", [1, 5])
def test_json_lines(joint_archive, batch_size, tmp_path):
    lines = '{"sentence": "The dog  sleeps."}\r\n\r\n{"words": ["The", "dog", "sleeps", "."]}'
    lines += '\r\n{"words": []}'
    (tmp_path / "in").write_bytes(lines.encode("utf-8-sig"))
    output = predict(joint_archive, tmp_path / "in", tmp_path, "--batch-size", batch_size)
    from_text, from_words, empty = map(json.loads, output.splitlines())
    assert from_text == from_words
    assert from_words["upos"] == ["DET", "NOUN", "VERB", "PUNCT"] and is_tree(from_words["head"])
    assert empty == {
        key: [] for key in ("words", "lemma", "upos", "xpos", "feats", "head", "deprel")
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1\tDogs", "--use-dataset-reader"),
        ("[1]", "expected"),
        ('{"words": "a b"}', "list of strings"),
        ('{"words": ["a\\tb"]}', "holds a tab"),
        ('{"words": ["a"], "upos": []}', "1 words but 0 values of upos"),
    ],
)
def test_a_bad_line_is_named_and_an_earlier_output_stays(joint_archive, line, cause, tmp_path):
    (tmp_path / "out").write_text("earlier")
    (tmp_path / "in").write_text(f'{{"words": ["a"]}}\n\n{line}\n')
    with pytest.raises(InputError, match=f"in:3: .*{cause}"):
        predict(joint_archive, tmp_path / "in", tmp_path)
    assert (tmp_path / "out").read_text() == "earlier"


def test_the_real_command_needs_no_flag_no_home_and_no_locale(joint_archive, tmp_path):
    (tmp_path / "in").write_text(
        conllu("1 Árvíztűrő _ _ _ _ 2", "2 語 _ _ _ _ 1"), encoding="utf-8"
    )
    environment = {"HOME": tmp_path, "LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    options = ["--use-dataset-reader", "--output-file", "out"]
    run("allennlp", "predict", joint_archive, "in", *options, environment=environment, cwd=tmp_path)
    rows = [
        line.split("\t") for line in (tmp_path / "out").read_text(encoding="utf-8").split("\n")[:2]
    ]
    assert [row[1] for row in rows] == ["Árvíztűrő", "語"]
    assert is_tree([int(row[6]) for row in rows])
