"""`auto` with the bundled lists of words, on posts that were written for this test."""

import logging

import pytest

from hierparse import Parser
from hierparse.errors import InputError
from hierparse.inference import bundled
from hierparse.languages import catalogue
from hierparse.languages.recent import RecentLanguages

POSTS = {
    "Il-kelb qiegħed jorqod fil-ġnien.": "mt",
    "Москва": "ru",
    "Das Wetter in Berlin": "de",
    "SCHÖNE GRÜSSE AUS DEM URLAUB": "de",
    "Tu viens ce soir ?": "fr",
    "Che bella giornata": "it",
    "Bom dia pessoal": "pt",
    "Dzień dobry wszystkim": "pl",
    "Доброго ранку": "uk",
    "Hyvää huomenta": "fi",
    "おはよう": "ja",
    "早上好": "zh",
    "我昨天晚上和朋友一起去看了一部电影 The Day After Tomorrow": "zh",
    "Jó reggelt mindenkinek": "hu",
    "rāmaḥ vanam gacchati sītā ca tam anu gacchati iti": "sa",
    "Dogs bark.": "en",
    "Great game tonight": "en",
}


@pytest.mark.parametrize("post", POSTS)
def test_a_short_post_gets_its_language(post):
    assert bundled.languages_of([]).detect("model", post) == POSTS[post]


@pytest.mark.parametrize("text", ["π", "😀 123", "https://example.org"])
def test_text_that_does_not_tell_is_not_called_english(text, caplog):
    with caplog.at_level(logging.WARNING):
        (sentence,) = Parser.load().parse_text(text, "auto")  # with no encoder to be had
    assert sentence.metadata["language"] == "xx"
    assert "cannot be told" in caplog.text


def test_a_symbol_or_a_name_does_not_stop_an_english_table():
    cells = ["π", "Ω", "Vincent van Gogh", "Rio de Janeiro", "Stocks Plummet Amid Fears"]
    assert all(Parser.load().parse_texts(cells))


@pytest.mark.parametrize(
    "text", ["Москва", "Der Hund Schläft Im Haus Und Die Katze Auch", "ฉันเพิ่งซื้อโทรศัพท์ใหม่ของ Samsung"]
)
def test_capitals_and_missing_spaces_do_not_pass_for_english(text):
    with pytest.raises(InputError, match="looks like (Russian|German|Thai), not English"):
        Parser.load().parse_text(text)


def test_settling_a_language_opens_only_the_default_model(monkeypatch, tmp_path):
    for name, model in catalogue.MODELS.items():
        if name != catalogue.DEFAULT_MODEL:
            monkeypatch.setitem(catalogue.MODELS, name, model._replace(export=tmp_path / "gone"))
    languages = bundled.languages_of([])
    assert languages.resolve("German") == languages.detect("model", "Das ist ein Haus.") == "de"


def test_a_row_in_the_catalogue_is_all_that_a_bundled_model_needs(monkeypatch, joint_export):
    row = catalogue.BundledModel("mine", joint_export, "cy")
    monkeypatch.setattr(catalogue, "MODELS", {"mine": row} | catalogue.MODELS)
    words = [["Mae", "hi", "yma", "."]]
    expected = Parser.load(joint_export).parse(words)
    assert (
        Parser.load(language="Welsh").parse(words) == Parser.load("mine").parse(words) == expected
    )
    assert Parser.load().parse(words, "en") != expected


def test_only_the_most_recently_used_languages_are_kept(monkeypatch):
    monkeypatch.setattr(RecentLanguages, "limit", 2)
    recent, opened = RecentLanguages(), []
    for language in "de fr de it de fr".split():
        assert recent.get(language, lambda code: opened.append(code) or code * 2) == language * 2
    assert opened == ["de", "fr", "it", "fr"]
