import conllu
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser import page  # noqa: F401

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
    expect(tab.get_by_role("status")).to_have_text(f"{len(expected)} sentences")
    words = [word for sentence in expected for word in sentence]
    forms = [word["form"] for word in words]
    assert tab.locator("svg .word").all_text_contents() == forms
    assert tab.locator("td:nth-child(2)").all_text_contents() == forms
    assert tab.locator("img").count() == 0
    doubts = sum(float(word["misc"]["Confidence"]) < 0.7 for word in words)
    assert tab.locator("path.wrong").count() == doubts > 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    for button, name in [("CoNLL-U", "a.conllu"), ("workbook", "a.xlsx")]:
        with tab.expect_download() as download:
            tab.get_by_role("button", name=button).press("Enter")
        download.value.save_as(tmp_path / name)
    assert len(conllu.parse((tmp_path / "a.conllu").read_text())) == len(expected)
    header, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert [row[header.index("form")] for row in rows] == forms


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
    ]:
        choose(name, content)
        expect(tab.get_by_role("alert")).to_contain_text(cause)


def test_it_says_that_a_model_is_loading_and_that_the_service_is_gone(tab):
    held = []
    tab.route("**/parse", lambda route: held.append(route))
    tab.route("**/health", lambda route: route.fulfill(json={"loading": ["German"]}))
    tab.get_by_label("Text").fill("Ja.")
    tab.get_by_role("button", name="Parse").click()
    expect(tab.get_by_role("status")).to_contain_text("Loading the model for German")
    expect(tab.get_by_role("progressbar")).to_be_visible()
    held[0].abort()
    expect(tab.get_by_role("alert")).to_contain_text("does not answer")
    expect(tab.get_by_role("progressbar")).to_be_hidden()
