import gzip
import os
import re
import time

import conllu
import openpyxl
import pytest
from playwright.sync_api import expect

from hierparse.encoder.download import assets_folder
from hierparse.service.page import _downloaded_since
from tests.browser import page  # noqa: F401
from tests.service.test_safety import wait_for_requests

expect.set_options(timeout=60_000)


@pytest.fixture
def tab(server, page):  # noqa: F811
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(server.url)
    yield page
    assert [url for url in requested if not url.removeprefix("blob:").startswith(server.url)] == []


def test_a_text_is_parsed_and_downloaded_by_keyboard(tab, english, tmp_path):
    text = "The <img src=x onerror=alert(1)> tag is old. We saw her duck by the bank with friends."
    expected = english.parse_text(text, confidence=True)
    tab.keyboard.press("Tab")
    tab.keyboard.insert_text(text)
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#count")).to_have_text(f"{len(expected)} sentences in English (detected)")
    words = [word for sentence in expected for word in sentence]
    forms = [word["form"] for word in words]
    assert tab.locator("svg .word").all_text_contents() == forms
    assert tab.locator("td:nth-child(2)").all_text_contents() == forms
    assert tab.locator("img").count() == 0
    doubts = sum(float(word["misc"]["Confidence"]) < 0.7 for word in words)
    assert tab.locator("main path.wrong").count() == doubts > 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.get_by_label("Search").fill("lemma:see")
    assert tab.locator("mark").all_text_contents() == ["saw"]

    held = []
    tab.route("**/parse*", lambda route: route.abort())
    tab.route("**/workbook", lambda route: held.append(route))
    with tab.expect_request("**/workbook"):
        tab.get_by_role("button", name="workbook").press("Enter")
    for start in (tab.get_by_role("button", name="CoNLL-U").click, lambda: held[0].continue_()):
        with tab.expect_download() as download:
            start()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert len(conllu.parse((tmp_path / "parsed.conllu").read_text())) == len(expected)
    header, *rows = openpyxl.load_workbook(tmp_path / "parsed.xlsx").active.values
    assert [row[header.index("form")] for row in rows] == forms
    assert {"document", "start", "confidence", "language"} <= set(header)


def test_a_text_in_another_language_than_the_chosen_one_is_named(tab):
    tab.get_by_label("Language").select_option(label="English")
    tab.get_by_label("Each line is a sentence").check()
    for text, count, warning in [
        ("Der alte Hund schläft heute nicht im Garten.", "1 sentence", "looks like German"),
        ("we left. She stayed\nand the\ndog slept", "3 sentences", None),
    ]:
        tab.get_by_label("Text").fill(text)
        tab.get_by_role("button", name="Parse").click()
        expect(tab.locator("#count")).to_have_text(f"{count} parsed as English")
        said = tab.locator("#error").text_content()
        assert warning in said if warning else not said


def test_a_file_is_parsed_or_refused_in_words(tab):
    def choose(name, content):
        tab.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})

    tab.get_by_label("Language").select_option(label="English")
    choose("a.txt", "The café is shut.".encode("utf-16"))
    expect(tab.locator("article p")).to_have_text("The café is shut.")
    for name, content, cause in [
        ("b.txt", "A café.".encode("cp1252"), "not UTF-8"),
        ("c.docx", b"PK", "not a .txt file"),
        ("d.txt", b"a" * 30_000, "over the limit of 20,000 characters"),
        ("e.txt", b" \n", "has no text"),
        ("f.txt", b"a " * 100_001, "a page holds up to 100,000 words"),
        ("g.txt", b"a" * (5 << 20), "over the limit of 4 MiB"),
    ]:
        choose(name, content)
        expect(tab.get_by_role("alert")).to_contain_text(cause)
        expect(tab.get_by_label("Text")).to_have_value("The café is shut.")


def test_a_file_that_is_chosen_again_is_read_again(tab, tmp_path):
    for text in ("Dogs bark.", "The cats sleep."):
        (tmp_path / "a.txt").write_text(text)
        tab.get_by_label("Language").select_option(label="English")
        tab.set_input_files("#file", tmp_path / "a.txt")
        expect(tab.get_by_label("Text")).to_have_value(text)
        expect(tab.locator("#file")).to_have_value("")


def test_a_long_text_shows_how_far_it_is_and_can_be_cancelled(tab, server):
    tab.get_by_label("Text").fill("The old dog sleeps. " * 19_000)
    tab.get_by_role("button", name="Parse").click()
    expect(tab.locator("#status")).to_contain_text(re.compile(r"Parsed [1-9].* of 95,000 words"))
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.locator("#status")).to_have_text("Cancelled.")
    wait_for_requests(server, 0)
    assert tab.locator("article").count() == 0


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("parse", b"caf\xe9 au lait", "text:1"),
        ("parse", "\u200b".encode(), "no words"),
        ("workbook", b"1\tDogs", "gzip"),
        ("workbook", gzip.compress(b"1\tDogs\t_\n"), "text:1"),
        ("workbook", gzip.compress(b"#" * (49 << 20), 1), "over 48 MiB"),
    ],
    ids=range(5),
)
def test_a_bad_request_is_told_why(path, body, cause, server):
    response = server.ask(f"/page/{path}", body)
    assert response.status == 400 and cause in response.text


def test_only_a_part_that_grows_counts_as_a_download():
    (folder := assets_folder() / "some.download").mkdir(parents=True)
    (folder / "weights.part").write_bytes(b"12345")
    assert _downloaded_since(time.time() - 60) == 5
    os.utime(folder / "weights.part", (0, 0))
    assert _downloaded_since(time.time() - 60) == 0


def test_it_says_that_a_model_is_loading_and_that_the_service_is_gone(tab):
    held, progress = [], {"loading": "German", "downloaded": 0}
    tab.route("**/parse?*", lambda route: held.append(route))
    tab.route("**/progress?*", lambda route: route.fulfill(json=progress))
    tab.get_by_label("Text").fill("Ja.")
    tab.get_by_role("button", name="Parse").click()
    expect(tab.get_by_role("status")).to_have_text("Loading the model for German…")
    progress["downloaded"] = 7_000_000
    expect(tab.get_by_role("status")).to_contain_text("Downloading the model for German: 7 MB")
    expect(tab.get_by_role("progressbar")).to_be_visible()
    held[0].abort()
    expect(tab.get_by_role("alert")).to_contain_text("does not answer")
    expect(tab.get_by_role("progressbar")).to_be_hidden()
