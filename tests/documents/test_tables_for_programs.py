"""Parquet, JSONL and `to_frame` are one table, in which numbers are numbers."""

import json
import unicodedata
from pathlib import Path

import pandas
import pytest
from pyarrow import parquet

from hierparse import to_frame
from hierparse.treebank.conll import read_treebank
from hierparse.writing import parquet as writing

ROWS = """text,year,agent,zip,score,id64
Owls hunt.,2020,007,01234,1.5,12345678901234567890
We don't.,NA,008,90210,2,1
"""
METADATA = ["year", "agent", "zip", "score", "id64"]


def json_lines(name):
    return list(map(json.loads, Path(name).read_text("utf-8").splitlines()))


def without_blanks(rows):
    return [{k: v for k, v in row.items() if not pandas.isna(v)} for row in rows]


@pytest.mark.parametrize("options", ["", "--offsets --confidence --enhanced --k-best 2"])
def test_parquet_and_jsonl_hold_the_same_table(options, save, command, monkeypatch):
    monkeypatch.setattr(writing, "_GROUP_WORDS", 2)
    save("t.csv", ROWS)
    for name in ("w.parquet", "w.jsonl"):
        command(f"parse t.csv --text-column text {options} -o {name}")
    rows = parquet.read_table("w.parquet").to_pylist()
    assert without_blanks(rows) == without_blanks(json_lines("w.jsonl"))
    assert [rows[0][name] for name in METADATA] == [2020, "007", "01234", 1.5, "1234567890" * 2]
    assert [rows[-1][name] for name in METADATA] == [None, "008", "90210", 2.0, "1"]
    assert parquet.ParquetFile("w.parquet").num_row_groups > 1


def test_a_column_that_comes_late_or_changes_its_type_loses_nothing(save, command, monkeypatch):
    monkeypatch.setattr(writing, "_GROUP_WORDS", 1)
    rows = [{"a": 1, "b": 1, "c": "2020"}, {"a": "x", "b": 0.25, "d": 2**62}]
    save("t.jsonl", "\n".join(json.dumps({"text": "Yes"} | row) for row in rows))
    command("parse t.jsonl --text-column text -o w.parquet")
    expected = {"a": ["1", "x"], "b": [1.0, 0.25], "c": ["2020", None], "d": [None, 2**62]}
    assert parquet.read_table("w.parquet", columns=list("abcd")).to_pydict() == expected


def test_no_words_make_a_table_without_rows(save, command):
    command(f"parse {save('a.txt', '')} -o w.parquet")
    assert pandas.read_parquet("w.parquet").form.tolist() == []


def test_numbers_are_numbers_in_a_frame_and_after_conllu(english, save, command):
    rows = [{"text": "Yes", "year": year, "code": "7"} for year in (2020, 2021, None)]
    words = to_frame(english.parse_texts(rows))
    assert (words.year == 2020).sum() == 1 and words.code.tolist() == ["7"] * 3
    save("t.csv", ROWS), command("parse t.csv --text-column text -o t.conllu")
    words = to_frame(read_treebank("t.conllu"))
    assert (words.year == 2020).sum() == 3 and set(words.zip) == {"01234", "90210"}


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("token", "words", "expected"),
    [
        ("Café's", ["Café", "'s"], ["Café", "'s"]),
        ("Dámelo", ["Da", "me", "lo"], ["Dámelo", "me", "lo"]),
        ("Zum", ["zu", "dem"], ["Zu", "Zum"]),
        ("im", ["in", "dem"], ["im", "im"]),
    ],
)
def test_a_word_has_the_offsets_of_its_own_letters(token, words, expected, form, save):
    text = unicodedata.normalize(form, f"- {token}")
    rows = [[f"1-{len(words)}", token, *"_" * 7, f"TokenRange=2:{len(text)}"]]
    rows += [[str(k), word, *"_" * 8] for k, word in enumerate(words, 1)]
    table = to_frame(read_treebank(save("a.conllu", "\n".join(map("\t".join, rows)))))
    found = [text[start:end] for start, end in zip(table.start, table.end, strict=True)]
    assert [unicodedata.normalize("NFC", letters) for letters in found] == expected
