"""Rows name their languages, and one that no model parses is reported and kept."""

import re
from pathlib import Path

import conllu
import pytest

from hierparse import Parser
from hierparse.errors import HierparseError
from hierparse.inference.bundled import languages_of

TABLE = "parse t.csv --text-column text --language-column lang"
ROWS = """text,lang
Owls hunt.,English
Mo fẹ́ràn ìwé.,yo
The old woman smiled at the dog.,
Qapla batlh.,Martian
Mice hide.,en-GB
"""
GERMAN = "Der Hund schläft im Haus, und die Katze schläft auch."


def languages_and_roots(output):
    sentences = conllu.parse(output)
    return [(s.metadata["language"], len(s.filter(head=0))) for s in sentences]


@pytest.mark.parametrize(("options", "status"), [("", 0), ("--keep-going", 3)])
def test_a_row_in_a_language_that_is_lacking_is_named_and_kept(
    options, status, save, command, caplog
):
    save("t.csv", ROWS)
    messages = command(f"{TABLE} {options} -o out", status) + caplog.text
    expected = [("en", 1), ("yo", 0), ("en", 1), ("Martian", 0), ("en", 1)]
    assert languages_and_roots(Path("out").read_text("utf-8")) == expected
    assert re.findall(r"t\.csv:(\d): .*passed through", messages) == ["3", "5"]


def test_a_run_ends_with_a_count_for_each_language(save, command):
    save("t.csv", ROWS)
    *_, parsed, unparsed = command(f"{TABLE} --keep-going -o out", 3).splitlines()
    assert parsed.endswith("by language: en 3.") and unparsed.endswith("parsed: yo 1, Martian 1.")


def test_an_output_folder_has_the_same_languages_and_refuses_another_column(save, command):
    save("t.csv", ROWS), command(f"{TABLE} --output-dir out")
    assert Path("out/t.conllu").read_text("utf-8") == command(TABLE)
    assert "other options" in command("parse t.csv --text-column text --output-dir out", 1)


def test_a_mistyped_column_of_languages_is_refused(save, command):
    assert "no column 'lang'" in command(TABLE.replace("t.csv", save("u.csv", "text\nYes.")), 1)


def test_a_dictionary_names_its_language(english, caplog):
    rows = [{"text": "Owls hunt.", "language": name} for name in ("yo", "en")]
    output = "".join(s.serialize() for text in english.parse_texts(rows) for s in text)
    assert languages_and_roots(output) == [("yo", 0), ("en", 1)] and "<text 1>" in caplog.text


def test_a_row_goes_to_the_tokenizer_of_its_own_language_before_that_of_the_call(english):
    rows = [{"text": "Wir sind im Haus.", "language": "German"}, {"text": "We cannot go."}]
    (german,), (other,) = english.split_texts(rows, "en")
    assert (german.language, german.column("form")[2:4]) == ("de", ["in", "dem"])
    assert (other.language, other.column("form")[1:3]) == ("en", ["can", "not"])


def test_a_model_of_one_language_keeps_the_rows_of_others():
    rows = [{"text": GERMAN}, {"text": "Owls hunt."}]
    parsed = Parser.load("english").parse_texts(rows, "auto")
    output = "".join(sentence.serialize() for text in parsed for sentence in text)
    assert languages_and_roots(output) == [("de", 0), ("en", 1)]


@pytest.mark.parametrize(
    ("text", "among", "expected"),
    [
        (GERMAN, "fr, German,en", "de"),
        ("Nous partons demain.", "de,fr,en", "fr"),
        ("Hvor bor du nå?", "da,en", "da"),
        ("Hvor bor du nå?", "nb,en", "nb"),
    ],
)
def test_detection_keeps_to_the_languages_that_are_named(text, among, expected):
    assert languages_of([]).choice(among).tell(text) == expected


def test_a_text_outside_the_named_languages_is_mentioned(caplog):
    text = "Вчера вечером мы долго гуляли по городу и говорили о книгах."
    assert languages_of([]).choice("de,fr").tell(text) in ("de", "fr")
    assert "looks like Russian" in caplog.text


def test_a_list_with_an_unknown_language_is_refused():
    with pytest.raises(HierparseError, match="'Martian' is neither"):
        languages_of([]).choice("de,Martian")
