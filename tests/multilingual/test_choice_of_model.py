"""The language chooses the bundled model. A tiny one stands in for the multilingual one."""

import json
import pickle
import shutil

import pytest
import spacy

from hierparse import Parser
from hierparse.commands import main
from hierparse.encoder import runtime
from hierparse.errors import HierparseError, InputError
from hierparse.inference.model_file import open_model
from hierparse.languages.catalogue import MODELS, word_lists
from hierparse.languages.names import language_code, language_name
from hierparse.treebank.conll import read_treebank
from tests.multilingual.test_one_model import ENGLISH_TEXT, FRENCH_TEXT, HUNGARIAN_TEXT
from tests.support import FRENCH

REAL_MODEL = MODELS["multilingual"].export
ENGLISH = [
    "Dogs bark.",
    "ok",
    "déjà vu",
    "ad hoc, et cetera",
    "u gonna b l8 lol omg",
    "wat r u doin 2nite m8",
    "Teh qiuck borwn fxo jmups",
    "aye ah dinnae ken whit yer oan aboot",
    "We met Zhang Wei (张伟) and Søren Kierkegaard in São Paulo.",
    "The sign said « défense de fumer », so we stepped outside for a while.",
    "SALE ENDS FRIDAY!!! https://ejemplo.es/rebajas/de/invierno",
    "😀 123",
]
FOREIGN = {
    "Der Hund schläft.": "German",
    "Der Hund schläft im Haus.": "German",
    FRENCH_TEXT: "French",
    FRENCH_TEXT.upper(): "French",
    HUNGARIAN_TEXT: "Hungarian",
    "孩子们在花园里玩。": "Chinese",
}


@pytest.fixture(autouse=True)
def tiny_multilingual(export, tmp_path, monkeypatch):
    shutil.copy(export, tmp_path / "multilingual")
    monkeypatch.setitem(
        MODELS, "multilingual", MODELS["multilingual"]._replace(export=tmp_path / "multilingual")
    )


def words(sentences):
    return [list(sentence) for sentence in sentences]


@pytest.mark.parametrize(
    "names",
    [
        ("de", "DE", "deu", "ger", "German", "german", "de-AT", "de_gsd"),
        ("el", "Greek", "ell"),
        ("nb", "no", "Norwegian", "Bokmål"),
        ("sme", "se", "North Sami", "northern sami"),
        ("hyw", "Western Armenian"),
        ("grc", "Ancient Greek"),
        ("nn", "no_nynorsk", "Norwegian Nynorsk", "norwegian-nynorsklia-ud-2.5"),
        ("tl", "fil", "Filipino", "fil-PH"),
        ("he", "iw", "iw_IL"),
        ("or", "Odia", "ory"),
        *zip("fa ar lv et uz sw ms".split(), "pes arb lvs ekk uzn swh zsm".split(), strict=True),
    ],
)
def test_codes_and_names(names):
    assert set(map(language_code, names)) == {names[0]} == {language_code(language_name(names[0]))}


def test_the_language_chooses_the_model_at_loading_or_in_a_call():
    french = Parser.load("french").parse_text(FRENCH_TEXT)
    english = Parser.load("english").parse_text(ENGLISH_TEXT)
    multilingual = Parser.load("multilingual")
    assert multilingual.parse_text(FRENCH_TEXT, "fr") != french
    hungarian = multilingual.parse_text(HUNGARIAN_TEXT, "hu")
    assert all(word["xpos"] for word in english[0]) and not any(w["xpos"] for w in french[0])
    for parser in (Parser.load(), pickle.loads(pickle.dumps(Parser.load(language="French")))):
        assert parser.parse_text(FRENCH_TEXT, "fra") == french
        assert parser.parse_text(HUNGARIAN_TEXT, "hu") == hungarian
        assert parser.parse_text(ENGLISH_TEXT, language="English") == english
        both = parser.parse_texts([FRENCH_TEXT, ENGLISH_TEXT] * 2, "auto")
        assert list(map(words, both)) == [words(french), words(english)] * 2
    assert parser.parse_text(FRENCH_TEXT) == french
    assert list(parser.annotate(read_treebank(FRENCH))) == list(
        parser.annotate(parser.read([FRENCH]))
    )


def test_a_process_has_one_encoder(export, monkeypatch):
    opened, open_session = [], runtime.open_session
    monkeypatch.setattr(runtime, "_open_encoders", {})
    monkeypatch.setattr(
        runtime, "open_session", lambda *args, **kw: opened.append(1) or open_session(*args, **kw)
    )
    parsers = [Parser.load(language="hu"), Parser.load(language="fi"), Parser.load(export)]
    assert all(parser.parse_text(HUNGARIAN_TEXT, "hu") for parser in parsers) and len(opened) == 1


def test_english_is_never_refused_and_other_text_is(tmp_path, capsys):
    parser = Parser.load()
    for text in ENGLISH:
        assert parser.parse_text(text) and parser.parse([text.split()])
    for text, name in FOREIGN.items():
        message = f"this looks like {name}, not English.*--language {language_code(name)}"
        with pytest.raises(InputError, match=f"<text 2>: {message}"):
            list(parser.parse_texts([ENGLISH_TEXT, text]))
        with pytest.raises(InputError, match=message):
            parser.parse([text.split()])
        assert parser.parse_text(text, "en") and Parser.load("english").parse_text(text)
    (tmp_path / "fr.txt").write_text(FRENCH_TEXT)
    assert main(["parse", str(tmp_path / "fr.txt"), "-o", str(tmp_path / "out")]) == 1
    assert "fr.txt: this looks like French" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_language_that_cannot_be_parsed_is_refused(tmp_path, capsys):
    for models, language, message in [
        ((), "Klingon", "no treebank of Klingon, and its encoder does not know it"),
        ((), "Germann", "neither the ISO 639 code nor the English name"),
        (("english",), "de", "this model is of English, not German"),
    ]:
        with pytest.raises(HierparseError, match=message):
            Parser.load(*models, language=language)
        with pytest.raises(HierparseError, match=message):
            Parser.load(*models).parse_text("Hallo.", language)
    with pytest.raises(InputError, match="this model is of English, not French"):
        Parser.load("english").parse_text(FRENCH_TEXT, "auto")
    (tmp_path / "in.txt").write_text("Das ist z.B. gut.")
    command = ["parse", str(tmp_path / "in.txt"), "-m", "english", "--language", "de"]
    assert main(command) == 1 and main([*command, "--tokenizer", "rules"]) == 0
    assert "\tz.B.\t" in capsys.readouterr().out


def test_a_foreign_row_is_refused_with_its_line_or_given_its_own_model(tmp_path, capsys):
    (tmp_path / "t.tsv").write_text(f"id\ttext\n1\t{ENGLISH_TEXT}\n2\t{FRENCH_TEXT}\n")
    command = ["parse", str(tmp_path / "t.tsv"), "--text-column", "text"]
    assert main(command) == 1 and "t.tsv:3: this looks like French" in capsys.readouterr().err
    assert main([*command, "--language", "auto", "--output-format", "jsonl"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert {(row["document"], row["language"]) for row in rows} == {("t:1", "en"), ("t:2", "fr")}


def test_select_and_spacy_choose_by_language(tmp_path, capsys):
    (tmp_path / "in.txt").write_text(FRENCH_TEXT)
    (expected,) = Parser.load(language="fr").parse_text(FRENCH_TEXT)
    assert main(["select", str(tmp_path / "in.txt"), "-n", "1", "--language", "auto"]) == 0
    assert "# language = fr" in capsys.readouterr().out
    for language in ("fr", "xx"):
        nlp = spacy.blank(language)
        nlp.add_pipe("hierparse", config={"tokens": "model"})
        assert [token.pos_ for token in nlp(FRENCH_TEXT)] == [word["upos"] for word in expected]


def test_languages_lists_those_with_and_without_a_treebank(capsys):
    assert main(["languages"]) == 0
    table, _, others = capsys.readouterr().out.partition("by transfer")
    assert "fr  French" in table and "Hungarian (hu)" in others
    assert main(["languages", "--json"]) == 0
    listed = {row["code"] for row in json.loads(capsys.readouterr().out) if row["words"]}
    with open_model(REAL_MODEL) as model:
        assert listed == set(model.record.languages) == set(word_lists()) and len(listed) == 65
