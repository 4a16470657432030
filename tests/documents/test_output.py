import json
from pathlib import Path

import conllu
import openpyxl
import pandas
import pytest
import udapi

from hierparse import draw, to_frame
from hierparse.treebank.conll import read_treebank
from hierparse.writing import page as parses
from hierparse.writing import workbook
from tests.browser import page  # noqa: F401
from tests.support import TRAIN

TEXTS = [
    {"id": "a", "text": "The old woman didn't smile. A man left.", "year": 1990},
    {"id": "b", "text": "A young woman sang.", "form": "letter", "year": float("nan")},
]
PARSE = "parse t.jsonl --text-column text --id-column id --offsets --confidence"
TRAPS = ["=", "=1+1", "-5", "TRUE", "1/2", "007", "_", "#N/A", "http://a.b", "<r><t>x</t></r>"]


@pytest.fixture
def texts(save):
    save("t.jsonl", "\n".join(map(json.dumps, TEXTS)))


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def rows_of(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_each_word_has_the_head_that_udapi_finds():
    frame = to_frame(read_treebank(TRAIN))
    expected = [
        (node.ord, node.form, node.deprel, node.parent.ord)
        + (
            (node.parent.form, node.parent.lemma, node.parent.upos)
            if node.parent.ord
            else (None,) * 3
        )
        for node in udapi.Document(str(TRAIN)).nodes
    ]
    columns = ["id", "form", "deprel", "head", "head_form", "head_lemma", "head_upos"]
    assert [tuple(row.values()) for row in records(frame[columns])] == expected
    assert not {"start", "confidence"} & set(frame.columns)


def test_parsed_and_read_sentences_give_the_same_frame(english, save):
    parsed = list(english.parse_texts(TEXTS, offsets=True, confidence=True))
    frame, written = to_frame(parsed), "".join(s.serialize() for text in parsed for s in text)
    assert list(frame.columns[:5]) == ["document", "year", "meta::form", "sentence", "id"]
    women = frame.query("deprel == 'amod' and head_lemma == 'woman'")
    assert records(women[["document", "year", "lemma"]]) == [
        {"document": "a", "year": 1990, "lemma": "old"},
        {"document": "b", "year": None, "lemma": "young"},
    ]
    assert [TEXTS[0]["text"][w.start : w.end] for w in frame[2:5].itertuples()] == [
        "woman", "did", "n't"
    ]  # fmt: skip
    assert frame.confidence.between(0, 1).all() and set(frame.misc) == {None, "SpaceAfter=No"}
    for again in (read_treebank(save("p.conllu", written)), conllu.parse(written)):
        pandas.testing.assert_frame_equal(to_frame(again), frame)


def test_sentences_that_were_picked_out_keep_their_documents(english, save):
    (_, second), (third,) = english.parse_texts(TEXTS)
    assert list(to_frame([third, second]).document.unique()) == ["b", "a"]
    assert list(to_frame(english.parse_texts(["Yes.", "No."])).document.unique()) == ["1", "2"]
    assert list(to_frame([]).columns[:3]) == ["document", "sentence", "id"]


def test_every_way_gives_the_same_table(texts, command):
    command(f"{PARSE} -o p.conllu")
    expected = records(to_frame(read_treebank("p.conllu")))
    for start in (PARSE, "convert p.conllu"):
        command(f"{start} -o words.xlsx")
        assert rows_of("words.xlsx") == [
            r | {"year": r["year"] and str(r["year"])} for r in expected
        ]
        lines = map(json.loads, command(f"{start} --output-format jsonl").splitlines())
        assert [dict.fromkeys(expected[0]) | line for line in lines] == expected


def test_every_word_stays_text_in_a_workbook(save, command):
    save("traps.txt", " ".join(TRAPS))
    command("parse traps.txt --input-format tokens -o words.xlsx")
    assert [row["form"] for row in rows_of("words.xlsx")] == TRAPS
    (forms,) = (
        c for c in openpyxl.load_workbook("words.xlsx").active.columns if c[0].value == "form"
    )
    assert {(cell.data_type, cell.number_format) for cell in forms} == {("s", "@")}


@pytest.mark.parametrize(
    ("name", "module", "limit"),
    [
        ("words.xlsx", workbook, "MAX_WORDS"),
        ("words.xlsx", workbook, "MAX_CELL_CHARACTERS"),
        ("words.html", parses, "MAX_WORDS"),
    ],
)
def test_too_much_is_refused_and_the_parse_is_kept(
    name, module, limit, texts, save, command, monkeypatch
):
    monkeypatch.setattr(module, limit, 9)
    save(name, "earlier"), save("words.conllu", "mine")
    assert "the whole parse is in words (2).conllu" in command(f"{PARSE} -o {name}", status=1)
    assert Path("words (2).conllu").read_text() == command(PARSE)
    assert (Path(name).read_text(), Path("words.conllu").read_text()) == ("earlier", "mine")


def test_a_name_that_promises_another_format_is_refused(texts, command):
    assert ".xlsx" in command(f"{PARSE} -o words.csv", status=1)
    assert "convert" in command(f"{PARSE} --output-dir out --output-format html", status=1)


def test_a_sentence_that_was_read_can_be_drawn(english, save):
    (parsed,) = english.parse_text("Dogs bark.")
    (read,) = read_treebank(save("a.conllu", parsed.serialize()))
    assert draw(read).to_svg() == parsed.to_svg()


def test_the_page_can_be_searched(texts, command, page):  # noqa: F811
    command(f"{PARSE} -o page.html")
    page.goto(Path("page.html").absolute().as_uri())
    assert page.locator("h2").all_text_contents() == ["a", "b"]
    assert "Tense=Past" in page.locator("g", has_text="sang").text_content()
    for query, count in {"woman": 2, "man": 1, "sing": 1, "upos:ADJ year:1990": 1, "": 3}.items():
        page.get_by_label("Search").fill(query)
        assert page.locator("article:visible").count() == count, query


def test_the_page_keeps_text_as_text_and_fits_a_narrow_screen(save, command, page):  # noqa: F811
    trap = "</text></svg><script>document.title='x'</script>"
    rows = [{"text": text, trap: trap} for text in (trap, "כלב " + "נובח " * 60)]
    save("t.jsonl", "\n".join(map(json.dumps, rows)))
    command("parse t.jsonl --text-column text --input-format tokens --language en -o page.html")
    page.set_viewport_size({"width": 360, "height": 900})
    page.goto(Path("page.html").absolute().as_uri())
    assert page.title() == "page" and page.locator(".word").first.text_content() == trap
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("article").last.scroll_into_view_if_needed()
    first, second = (page.locator("article").last.locator(".word").nth(k) for k in (0, 1))
    assert second.bounding_box()["x"] < first.bounding_box()["x"] < 360
    assert first.bounding_box()["x"] > 0
