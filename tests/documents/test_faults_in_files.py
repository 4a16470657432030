"""A bad row or file is named, and what its message advises works."""

import json
import os
import re
import shutil
import unicodedata
from pathlib import Path

import conllu
import pytest

from tests.support import assert_valid

TABLE = "parse t.csv --text-column text"
GERMAN = "Der Hund schläft im Haus, und die Katze schläft auch."
PICTURE = b"\x89PNG\r\n\x1a\n\x00\x00"


def texts(output):
    return re.findall("# text = (.*)", output)


def written(name):
    return texts(Path(name).read_text("utf-8"))


@pytest.mark.parametrize(
    "content",
    [
        '"text"\t"year"\n"1"\t"We said \\"no\\", twice."\t1990\n"2"\t"Owls hunt."\t""\n',
        '"year" "text"\n"1" 1990 "We said \\"no\\", twice."\n"2" NA "Owls hunt."\n',
        '"year","text"\n"a",1990,"We said ""no"", twice."\n"b",NA,"Owls hunt."\n',
        '"text"\n"1" "We said \\"no\\", twice."\n"2" "Owls hunt."\n',
        'year\ttext\n1\t1990\tWe said "no", twice.\n2\t1991\tOwls hunt.\n',
        'text\tnote\n1\tWe said "no", twice.\t\n2\tOwls hunt.\t\n',
        'id\ttext\n1\tWe said "no", twice.\t\n2\tOwls hunt.\n',
        'text\tnote\nWe said "no", twice.\ta\t\nOwls hunt.\tb\t\n',
        'id,text,year\n1, "We said ""no"", twice." ,1990\n2, "Owls hunt.",1991\n',
        'id , text\n1 , "We said ""no"", twice." \n2 , "Owls hunt."\n',
        'path,text\n"C:\\","We said ""no"", twice."\n"D:\\","Owls hunt."\n',
    ],
)
def test_tables_as_r_and_people_write_them(content, save, command):
    save("t.csv", content)
    assert texts(command(TABLE)) == ['We said "no", twice.', "Owls hunt."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,Owls hunt\nat night.\n", "t.csv:3: this row has 1 cell and the header has 2"),
        ("id\ttext\n1\tOwls hunt.\t1990\n", "t.csv:2: this row has 3 cells and the header has 2"),
        ("text,year\n1,000 owls hunt.,1990\n", "t.csv:2: this row has 3 cells"),
        ("id,text,year\n1,1990\n", "t.csv:2: this row has 2 cells and the header has 3"),
        ("id,text\n1,Yes, sir\n2,No, sir\n", "t.csv:2: this row has 3 cells and the header has 2"),
    ],
)
def test_a_row_that_does_not_fit_its_header_is_refused(content, message, save, command):
    save("t.csv", content)
    assert message in command(TABLE, status=1)


@pytest.mark.parametrize("name", ["t.json", "t.jsonl"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_as_its_lines_are(name, indent, save, command):
    rows = [
        {"text": "Owls hunt. \ud83d", "note": "a" * 600_000},
        {"text": "No.", "n": "b" * 600_000},
    ]
    expected = command(
        f"parse {save(name, chr(10).join(map(json.dumps, rows)))} --text-column text"
    )
    assert "\ufffd" in expected
    save(name, text := json.dumps(rows, indent=indent))
    assert command(f"parse {name} --text-column text") == expected
    assert "is cut off" in command(f"parse {save(name, text[:-1])} --text-column text", status=1)


@pytest.mark.parametrize(
    "row",
    [
        '1,"We said "no" to it.\nThen, we left."',
        '1,"We said "no to it.\nThen, we left.\nAnd "so", it ended."',
        '1,"We said "no"."',
        '1,"We said no.',
    ],
)
def test_a_bad_row_is_reported_once_and_invents_no_document(row, save, command):
    save("t.csv", f'id,text\n{row}\n2,Owls hunt.\n3,"Mice hide."\n')
    (message,) = command(f"{TABLE} --keep-going -o out", status=3).splitlines()
    assert "t.csv:2: " in message and message.endswith("(left out)")
    assert written("out") == ["Owls hunt.", "Mice hide."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "text,year\nOwls hunt.,1\nYes, sir,2\nMice hide.,3\n"),
        ("t.jsonl", '{"text": "Owls hunt."}\n{"text": \n{"text": "Mice hide."}\n'),
        ("t.json", '[{"text": "Owls hunt."}, 2, {"text": "Mice hide."}]'),
    ],
)
def test_the_rows_after_a_bad_one_keep_their_numbers(name, content, save, command):
    command(f"parse {save(name, content)} --text-column text --keep-going -o out", status=3)
    assert re.findall("# newdoc id = (.*)", Path("out").read_text()) == ["t:1", "t:3"]


@pytest.mark.parametrize(
    ("rows", "is_ambiguous"),
    [
        ('1\t"Owls hunt.\n2\tMice hide."\n', True),
        ('1\t"Owls hunt.\n2\t"Mice" hide.\n', False),
        ('1\t"Owls hunt.\nMice hide."\n', False),
    ],
)
def test_lines_of_tsv_that_may_be_one_row_or_two_are_named(
    rows, is_ambiguous, save, command, caplog
):
    output = command(f"parse {save('t.tsv', f'id	text{chr(10)}{rows}')} --text-column text")
    assert "\thunt\t" in output and "\thide\t" in output
    assert ("quotation mark as text (line 2)" in caplog.text) == is_ambiguous


@pytest.mark.parametrize("options", ["", "--input-format tokens"])
def test_a_foreign_row_is_passed_through_into_every_format(options, save, command):
    save("t.csv", f'id,text\n1,Owls hunt\n2,"{GERMAN}"\n')
    for name in ("out.conllu", "out.jsonl"):
        message = command(f"{TABLE} {options} --keep-going -o {name}", status=3)
        assert "t.csv:3: this looks like German" in message and "passed through" in message
    assert written("out.conllu") == ["Owls hunt", GERMAN]
    words = {
        w["form"]: w for w in map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    }
    assert (words["Owls"]["head"], words["Hund"]["head"], words["Hund"]["document"]) == (
        2,
        None,
        "t:2",
    )


def test_a_title_an_empty_row_and_an_unread_sentence_are_named(save, command, caplog):
    save("t.csv", "Posts of 1990\nid,text\n1,\n2,Owls hunt.\n"), command(TABLE)
    command(f"parse {save('a.conllu', '1	Owls	_')} --keep-going -o out.jsonl", status=3)
    title, empty, unread = caplog.messages
    assert "header (line 1)" in title and "1 (line 3)" in empty and "1 left out" in unread


@pytest.mark.parametrize("output", ["-o out.conllu", "--output-dir out"])
def test_no_file_of_a_folder_stops_a_run_that_keeps_going(output, save, command):
    save("in/a.png", PICTURE), save("in/b", PICTURE), save("in/c.csv", "x,y\n1,2")
    save("in/d.txt", GERMAN), save("in/e.txt", "Owls hunt.\nA café.", "cp1252")
    save("in/f.txt", "Mice hide.")
    assert "--keep-going" in command(f"parse in {output}", status=1)
    for _ in range(2):
        messages = command(f"parse in {output} --keep-going", status=3)
        assert sorted(re.findall(r"in/(\w)\S*: ", messages)) == list("abcde")
        assert "--encoding" not in messages and "iconv" in messages
    outputs = sorted(Path().glob("out/*.conllu")) or ["out.conllu"]
    assert [text for name in outputs for text in written(name)] == [
        GERMAN,
        "Owls hunt.",
        "Mice hide.",
    ]
    assert len(outputs) in (1, 3)


@pytest.mark.parametrize("keep_going", ["", "--keep-going"])
@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("b.txt", GERMAN, "--language en"),
        ("b.csv", "text\nMice hide.", "--text-column text"),
        ("b.txt", '{"a": "Mice hide."}', "--input-format text"),
    ],
)
def test_an_output_folder_takes_the_option_that_its_fault_asks_for(
    name, content, remedy, keep_going, save, command
):
    save("in/a.txt", "Owls hunt."), save(f"in/{name}", content)
    command(f"parse in --output-dir out {keep_going}", status=3 if keep_going else 1)
    command(f"parse in --output-dir out {keep_going} {remedy}")
    together = "".join(path.read_text("utf-8") for path in sorted(Path("out").glob("*.conllu")))
    assert together == command(f"parse in {remedy}")


def test_an_output_folder_takes_auto_after_a_foreign_text(save, command):
    save("in/a.txt", "Owls hunt."), save("in/b.txt", GERMAN)
    assert "`auto`" in command("parse in --output-dir out", status=1)
    save("in/b.txt", "Mice hide.")  # so that no encoder is needed
    assert "other options" in command("parse in --output-dir out --confidence", status=1)
    command("parse in --output-dir out --language auto")
    assert all("# language = " in Path(f"out/{name}.conllu").read_text() for name in "ab")


def test_an_output_folder_without_a_sentence_takes_any_options(save, command):
    save("t.csv", "text\nOwls hunt.")
    command("parse t.csv --text-column body --output-dir out", status=1)
    command(f"{TABLE} --confidence --output-dir out")
    assert written("out/t.conllu") == ["Owls hunt."]


def test_a_text_in_another_encoding_spoils_no_output(save, command):
    save("in/a.txt", "A café."), save("in/b.txt", "The café.")
    command("parse in --output-dir out")
    save("in/b.txt", "The café.", "cp1252")
    assert "--encoding" not in command("parse in/b.txt --output-dir out", status=1)
    command("parse in --output-dir out --keep-going", status=3)
    assert "other options" in command("parse in --output-dir out --encoding cp1252", status=1)
    assert written("out/a.conllu") + written("out/b.conllu") == ["A café.", "The café."]


def test_a_folder_that_was_renamed_in_a_copy_has_one_output(save, command):
    save("first/in/old/a.txt", "Owls hunt."), command("parse first/in --output-dir first/out")
    shutil.copytree("first", "copy"), os.rename("copy/in/old", "copy/in/new")
    command("parse copy/in --output-dir copy/out")
    assert list(Path("copy/out").rglob("*.conllu")) == [Path("copy/out/new/a.conllu")]


def test_a_renamed_input_has_one_output_and_that_of_a_deleted_one_is_named(save, command, caplog):
    for name in "abcd":
        save(f"in/{name}.txt", f"Owls hunt {name}.")
    command("parse in --output-dir out")
    os.rename("in/a.txt", "in/x.txt"), os.rename("in/b.txt", "in/y.txt"), os.remove("in/c.txt")
    save("out/b.conllu", "corrected")
    command("parse in --output-dir out")
    assert sorted(path.stem for path in Path("out").glob("*.conllu")) == list("bcdxy")
    removed, gone = (record.message for record in caplog.records if record.name == "hierparse")
    assert "a.conllu" in removed and gone.endswith(": b.conllu, c.conllu")


def test_a_copied_project_goes_on(save, command, monkeypatch):
    save("first/in/a.txt", "Owls hunt."), save("first/in/b.txt", "Mice hide.")
    command("parse first/in --output-dir first/out")
    shutil.copytree("first", "copy", copy_function=shutil.copyfile)
    save("copy/out/a.conllu", "corrected"), save("copy/in/b.txt", "Bats fly.")
    command("parse copy/in --output-dir copy/out")
    assert Path("copy/out/a.conllu").read_text() == "corrected"
    assert (written("copy/out/b.conllu"), written("first/out/b.conllu")) == (
        ["Bats fly."],
        ["Mice hide."],
    )


def test_two_spellings_of_one_file_name_get_distinct_ids(save, command):
    for form in ("NFC", "NFD"):
        save(unicodedata.normalize(form, "in/café.txt"), "Owls hunt.")
    output = command("parse in")
    assert len(conllu.parse(output)) == len(os.listdir("in"))
    assert_valid(save("out.conllu", output))


@pytest.mark.parametrize("earlier", ["-o in/all.conllu", "-o in/a.conllu", "--output-dir in/out"])
def test_an_earlier_output_among_the_inputs_is_left_out(earlier, save, command, caplog):
    save("in/a.txt", "Owls hunt."), save("in/t.csv", "text\nMice hide.")
    expected = command("parse in --text-column text")
    command(f"parse in --text-column text {earlier}")
    assert texts(command("parse in --text-column text")) == texts(expected)
    assert "earlier parse" in caplog.text


@pytest.mark.parametrize("ending", "tsv docx PDF svg zip conllu.zip tsv.gz".split())
@pytest.mark.parametrize("program", ["parse", "select -n 1"])
def test_no_other_kind_of_file_gets_conllu(ending, program, save, command):
    assert "writes no ." in command(f"{program} {save('a.txt', 'Yes.')} -o b.{ending}", status=1)


def test_lemmas_are_in_nfc(english):
    (sentence,) = english.parse([["The", unicodedata.normalize("NFD", "cafés"), "closed"]])
    assert sentence[1]["lemma"] == "café" and sentence[1]["form"] == "cafe\u0301s"
