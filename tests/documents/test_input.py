import csv
import gzip
import io
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import conllu
import pytest

from hierparse.errors import InputError
from hierparse.inference import corpus_files, resumable
from hierparse.inference.corpus import parse_corpus
from hierparse.migrations import output_name_of_0_2
from hierparse.reading.tables import read_rows
from tests.support import assert_valid, run

ROWS = [
    ["id", "Body", "year"],
    ["p1", "The old woman smiled. She left, and we stayed.", "1990"],
    ["p 2/b", '"Stop," he said;\nnobody did.', ""],
    ["p3", "The café was shut.", "2001"],
]
POSTS = "parse posts.csv --text-column body --id-column id"


def table(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def comments(text, key):
    return [s.metadata[key] for s in conllu.parse(text) if key in s.metadata]


def test_each_file_of_a_folder_is_a_document(save, command):
    save("texts/1990/a b.txt", "Dogs bark. Cats sleep.")
    save("texts/a.txt.gz", gzip.compress(b"Owls hunt."))
    for name in ("texts/c.txt", "texts/c.md", "texts/.hidden.txt", "texts/desktop.ini"):
        save(name, "Mice hide.")
    output = command("parse texts texts/c.txt --offsets")
    assert comments(output, "newdoc id") == ["1990/a b", "a", "c.md", "c.txt"]
    assert comments(output, "sent_id")[:3] == ["1990:a%20b-1", "1990:a%20b-2", "a-1"]
    starts = [sentence[0]["misc"]["TokenRange"] for sentence in conllu.parse(output)]
    assert starts == ["0:4", "11:15", "0:4", "0:4", "0:4"]
    assert_valid(save("all.conllu", output))


def test_the_files_of_an_output_folder_are_valid_together(save, command):
    for name in ("a.txt", "b.txt", "deep/a.txt"):
        save(f"texts/{name}", "Dogs bark. Cats sleep.")
    command("parse texts --output-dir out")
    joined = "".join(path.read_text() for path in sorted(Path("out").rglob("*.conllu")))
    assert joined == command("parse texts")
    assert_valid(save("all.conllu", joined))


def test_a_selection_says_where_each_sentence_came_from_and_claims_no_others(save, command):
    output = command(f"select -n 4 {save('pool.txt', 'Dogs bark. Cats sleep.')}")
    assert sorted(comments(output, "sent_id")) == ["pool-1", "pool-2"]
    assert "# new" not in output


def test_a_row_is_a_document_and_its_other_columns_are_metadata(save, command):
    save("posts.csv", table())
    output = command(f"{POSTS} --offsets")
    assert comments(output, "newdoc id") == ["p1", "p 2/b", "p3"]
    assert comments(output, "meta::year") == ["1990", "2001"]
    assert comments(output, "sent_id")[:3] == ["posts:p1-1", "posts:p1-2", "posts:p%202%2Fb-1"]
    start, end = conllu.parse(output)[-1][1]["misc"]["TokenRange"].split(":")
    assert ROWS[3][1][int(start) : int(end)] == "café"
    assert_valid(save("out.conllu", output))
    assert comments(command("parse posts.csv --text-column Body"), "newdoc id")[0] == "posts:1"


SAVED = {
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "quotes": table(quoting=csv.QUOTE_ALL),
    "mark": "\ufeff" + table(),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "old mac": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "empty rows": table([[], ROWS[0], ["", "", ""], *ROWS[1:3], [], ROWS[3], ["", "", ""]]),
    "title": table([["Posts, by year", "", ""], [], *ROWS], delimiter=";"),
    "title like the column": table([["Body"], *ROWS]),
    "preamble": table([["Corpus", "Posts", ""], ["Type", "body", ""], [], *ROWS]),
    "title with other delimiters": "Posts; body; by year; 2020\n" + table(),
    "title with commas": "Posts, by year, 2020\n" + table(),
    "upper case": table([[" ID", "BODY ", "YEAR"], *ROWS[1:]]),
    "other order": table([row[::-1] for row in ROWS]),
    "empty columns": table([[*row, "", ""] for row in ROWS]),
    "joined": table(ROWS[:2]) + table([ROWS[0], *ROWS[2:]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_spreadsheets_save_it_gives_the_same(way, save, command):
    save("posts.csv", table())
    clean = command(POSTS)
    save("posts.csv", SAVED[way])
    assert command(POSTS) == clean


def test_json_lines_and_dictionaries_give_the_same(save, command, english):
    save("posts.csv", table())
    rows = [{"id": i, "text": text, "year": int(y) if y else None} for i, text, y in ROWS[1:]]
    save("posts.jsonl", "\n\n".join(map(json.dumps, rows)))
    clean = command(POSTS)
    assert command("parse posts.jsonl --text-column TEXT --id-column id") == clean
    parsed = [s.serialize() for text in english.parse_texts(rows) for s in text]
    assert "".join(parsed) == clean.replace("posts:", "")


def cells(text, source="t"):
    lines = enumerate(io.StringIO(text, newline=""), start=1)
    return [list(row.values()) for _, row in read_rows(lines, source, "csv", "text")]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_any_cells_come_back_as_the_csv_module_wrote_them(delimiter):
    generator = random.Random(0)
    pieces = ["a", "b c", '"', ",", ";", "\n", "\r\n", "é"]
    rows = [["x" + "".join(generator.choices(pieces, k=5)) for _ in "ab"] for _ in range(300)]
    assert cells(table([["id", "text"], *rows], delimiter=delimiter)) == rows


def test_quotation_marks_are_text_in_tsv_that_a_program_wrote():
    rows = [["1", '"Stop," he said.'], ["2", '"Go on.'], ["3", 'Please."'], ["4", '"Never']]
    assert cells("id\ttext\n" + "".join("\t".join(row) + "\n\n" for row in rows)) == rows


def test_a_table_of_one_column_needs_no_quotes():
    assert cells("text\nOne, text, two; three.\nNo.") == [["One, text, two; three."], ["No."]]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("t.csv", "Posts\n" + table(), "", "t.csv:2: this is a table, so name its text with "
         "--text-column. Its columns are 'id', 'Body', 'year'"),
        ("t.csv", table(delimiter=";"), "--text-column text", "no column 'text', but only 'id', "),
        ("t.csv", "id,body,kind\n1,Yes,text\n2,No,x\n", "--text-column text", "only 'id', 'body'"),
        ("t.csv", table(), "--text-column body --id-column key", "no column 'key'"),
        ("t.csv", "id,text\n1,Yes\n2,No, never\n", "--text-column text", "t.csv:3: this row has 3"),
        ("t.csv", 'id,text\n1,"Yes\n2,No\n', "--text-column text", "t.csv:2: a quoted cell"),
        ("t.jsonl", '{"a": 1, "b": 2}', "", "Its columns are 'a', 'b'"),
        ("t.jsonl", '{"a": "Yes"}\n{"a": ', "--text-column a", "t.jsonl:2: this line is not JSON"),
        ("t.jsonl", '{"a": ["Yes"]}', "--text-column a", "'a' is not a string"),
        ("t.txt", table(), "--text-column body", "--input-format csv"),
        ("t.txt", "Un café.".encode("cp1252"), "", "t.txt:1: this is not UTF-8 text; save it as "
         "UTF-8, or name its encoding, as in --encoding"),
        ("t.txt", "Yes.", "--encoding base64", "'base64' is not an encoding"),
        ("t.HTML", "<p>Yes.</p>", "", "pandoc"),
        ("t.pdf", "%PDF", "", "pdftotext"),
        *((f"t.{kind}", "Yes.", "", "convert it with") for kind in "xml docx srt png".split()),
    ],
)  # fmt: skip
def test_what_cannot_be_read_says_what_to_do(name, content, options, message, save, command):
    assert message in command(f"parse {save(name, content)} {options} -o out.conllu", status=1)
    assert not Path("out.conllu").exists()


def test_a_format_and_an_encoding_can_be_named(save, command):
    save("a.html", "<p>A “café”.", "cp1252")
    output = command("parse a.html --input-format text --encoding cp1252")
    assert " ".join(comments(output, "text")) == "<p>A “café”."
    save("posts.csv", table())
    assert len(conllu.parse(command(f"{POSTS} --input-format sentences"))) == 4


def test_a_bad_row_can_be_passed_over(save, command):
    save("t.csv", 'id,text\n1,No, never\n2,"Say "no"."\n3,"No\n4,Yes.\n')
    command("parse t.csv --text-column text --keep-going -o out.conllu", status=3)
    assert comments(Path("out.conllu").read_text(), "text") == ["Yes."]
    save("t.jsonl", '{"text": "No\\u0000"}\n[]\n{"text": "Yes."}')
    command("parse t.jsonl --text-column text --keep-going -o out.conllu", status=3)
    assert comments(Path("out.conllu").read_text(), "newdoc id") == ["t:3"]


@pytest.mark.parametrize("ending", ["\n", "\r", "\u2028", "\x85", "\x0c", "\x00"])
def test_no_value_can_forge_a_line(ending, save, command):
    forged = f"x{ending}1\tforged\t_\t_\t_\t_\t0\troot\t_\t_{ending * 2}# sent_id = y"
    save("t.jsonl", json.dumps({"text": "Dogs bark.", "id": forged, forged: forged + "\ud800"}))
    output = command("parse t.jsonl --text-column text --id-column id")
    assert [line[0] for line in output.strip().splitlines()] == list("#####123")
    assert_valid(save("out.conllu", output))


def test_repeated_and_missing_ids_give_distinct_sentence_ids(save, command):
    for name in ("a.csv", "b.csv"):
        save(name, "id,text\n3,Yes.\n3,No.\n,Maybe.\n3~2,Never.\n5,\n")
    output = command("parse a.csv b.csv --text-column text --id-column id --k-best 2")
    assert len(comments(output, "newdoc id")) == 8
    assert_valid(save("out.conllu", output))


@pytest.mark.parametrize("options", [{}, {"k_best": 2}, {"input_format": "tokens"}])
def test_a_table_goes_on_wherever_it_was_stopped(options, save, english, monkeypatch):
    save("posts.csv", table([*ROWS[:2], ["p0", " ", "1"], ["p00", "\u200b", "1"], *ROWS[1:]]))
    monkeypatch.setattr(resumable, "_SECONDS_BETWEEN_RECORDS", 0)
    options = options | {"text_column": "body", "id_column": "id", "reader": english}

    def parse(folder, annotate=english.annotate):
        (path,) = parse_corpus(annotate, [], ["posts.csv"], folder, **options)
        return path.read_text()

    whole = parse("whole")
    for count in range(1, 5):

        def stopping(*arguments, count=count, **options):
            annotated = english.annotate(*arguments, **options)
            yield from (next(annotated) for _ in range(count))
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            parse(f"stopped_{count}", stopping)
        assert parse(f"stopped_{count}") == whole


def test_a_table_gives_the_same_on_dask(save, english):
    save("posts.csv", table())
    read = english.read(["posts.csv"], text_column="body", id_column="id")
    run("hierparse", *POSTS.split(), "--workers", 1, "--output-dir", "out")
    assert Path("out/posts.conllu").read_text() == "".join(
        sentence.to_conllu() for sentence in english.annotate(read)
    )


@pytest.mark.parametrize("was_begun_by_0_2", [False, True])
def test_conllu_plus_keeps_its_ending(was_begun_by_0_2, save, command, monkeypatch):
    save("in/a.cupt", "# global.columns = ID FORM PARSEME:MWE\n1\tYes\t*\n\n")
    if was_begun_by_0_2:
        with monkeypatch.context() as old:
            old.setattr(corpus_files, "_target", lambda s, _, to: to / output_name_of_0_2(s.name))
            command("parse in --output-dir out")
    command("parse in --output-dir out")
    expected = "a.cupt.conllu" if was_begun_by_0_2 else "a.cupt"
    assert [path.name for path in Path("out").glob("a*")] == [expected]


def test_markdown_that_0_2_began_as_text_is_begun_again(save, english, command, monkeypatch):
    save("a.md", "**Dogs** bark. Cats sleep.")
    monkeypatch.setattr(resumable, "_SECONDS_BETWEEN_RECORDS", 0)

    def as_0_2(_, on_fault):
        yield next(english.read(["a.md"], "text"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parse_corpus(as_0_2, [], ["a.md"], "out", reader=english)
    (record,) = Path("out/.hierparse").glob("*.json")
    record.write_text(re.sub(r', "(format|source_digest)": [^,}]+', "", record.read_text()))
    command("parse a.md --output-dir out")
    assert Path("out/a.conllu").read_text() == command("parse a.md")


def test_a_folder_is_read_without_the_output_that_the_shell_put_there(save):
    save("texts/a.txt", "Dogs bark.")
    with open("texts/out.conllu", "w") as output:
        output.write("not CoNLL-U\n"), output.flush()
        program = Path(sys.executable).with_name("hierparse")
        subprocess.run([program, "parse", "texts"], stdout=output, check=True)


def test_conllu_does_not_become_part_of_the_document_before_it(save, command):
    save("a.txt", "Dogs bark."), save("b.conllu", "1\tYes\n\n")
    assert comments(command("parse a.txt b.conllu"), "newdoc id") == ["a", "b"]
    assert comments(command("parse b.conllu a.txt"), "newdoc id") == ["a"]


def test_parse_texts_says_what_it_takes(english):
    with pytest.raises(InputError, match="<text 2>: there is no column 'text', but only 'body'"):
        list(english.parse_texts(["Yes.", {"body": "No."}]))
