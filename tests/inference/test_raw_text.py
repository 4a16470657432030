"""Raw text through `Parser` and the commands."""

import re

import pytest
from allennlp.models.archival import load_archive
from allennlp.predictors import Predictor

from hierparse import Parser
from hierparse.commands import main
from hierparse.errors import HierparseError, InputError
from tests.support import ROOT

WITHOUT_TOKENIZER = ROOT / "fixtures/stored/export.hierparse"


@pytest.fixture(scope="module")
def parser():
    return Parser.load(WITHOUT_TOKENIZER)


def test_assuming_english_is_warned_of_once(caplog):
    parser = Parser.load(WITHOUT_TOKENIZER)
    parser.parse([["Owls"]]), parser.parse_text("Owls", "en")
    Parser.load().parse_text("Owls", tokenizer="rules")
    assert not caplog.messages
    parser.parse_text("Owls"), parser.parse_text("Bats")
    (message,) = caplog.messages
    assert "rules for English" in message


@pytest.mark.parametrize(
    ("language", "words"), [("fr", ["L'", "eau", "cannot"]), ("Old Frisian", ["L'eau", "cannot"])]
)
def test_the_rules_are_those_of_the_models_language(language, words, tmp_path, caplog):
    archive, export = ROOT / "fixtures/stored/tagger.tar.gz", tmp_path / "own.hierparse"
    assert main(["export", str(archive), "-o", str(export), "--language", language]) == 0
    (sentence,) = Parser.load(export).parse_text("L'eau cannot")
    assert [word["form"] for word in sentence] == words
    assert not any("rules for English" in message for message in caplog.messages)


@pytest.mark.parametrize("input_format", ["text", "sentences", "tokens"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_offsets_point_into_the_file_as_given(input_format, encoding, tmp_path):
    (tmp_path / "in").write_bytes("Cafe\u0301\t time .\r\n\r\n  😀 can't\rgo".encode(encoding))
    arguments = ["-m", str(WITHOUT_TOKENIZER), "--input-format", input_format, "--offsets"]
    assert main(["parse", *arguments, str(tmp_path / "in"), "-o", str(tmp_path / "out")]) == 0
    with open(tmp_path / "in", encoding=encoding.removesuffix("-sig"), newline="") as stream:
        given = stream.read()
    spans = re.findall(r"TokenRange=(\d+):(\d+)", (tmp_path / "out").read_text("utf-8"))
    assert [given[int(start) : int(end)] for start, end in spans] == given.lstrip("\ufeff").split()


def test_offsets_are_indices_into_the_text(parser):
    (tokens,) = parser.parse_text("\ufeff Owls\r\nhunt.", "en", offsets=True)
    assert [token["misc"]["TokenRange"] for token in tokens] == ["2:6", "8:12", "12:13"]


@pytest.mark.parametrize("character", ["\ud83d", "\udc80", "\x00"])
def test_what_is_not_text_is_refused_with_its_line(parser, character):
    with pytest.raises(InputError, match="<text>:2: this is not text"):
        parser.parse_text(f"Fine.\nNot {character} so.", "en")


def test_a_line_of_megabytes_is_parsed(parser):
    sentence = "A" + "h" * 9_000 + " well."
    parsed = parser.parse_text(f"{sentence} " * 500, "en")
    assert [tokens.metadata["text"] for tokens in parsed] == [sentence] * 500


def test_an_unknown_tokenizer_is_refused(parser):
    with pytest.raises(HierparseError, match="'spacy' is not one of"):
        parser.parse_text("Owls", tokenizer="spacy")


def test_the_predictor_takes_a_lexicon(tmp_path):
    (tmp_path / "mine").write_text("ad hoc\t_\tSYM")
    archive = load_archive(ROOT / "fixtures/stored/tagger.tar.gz")
    arguments = {"language": "en", "lexicon": str(tmp_path / "mine")}
    result = Predictor.from_archive(archive, extra_args=arguments).predict("ad hoc")
    assert (result["words"], result["upos"]) == (["ad hoc"], ["SYM"])


def test_the_predictor_gives_offsets_and_one_sentence():
    archive = load_archive(ROOT / "fixtures/stored/tagger.tar.gz")
    arguments = {"offsets": True, "tokenizer": "rules", "language": "en"}
    predictor = Predictor.from_archive(archive, extra_args=arguments)
    result = predictor.predict_json({"sentence": " No.\n\nI can't"})
    assert result["words"] == ["No", ".", "I", "ca", "n't"]
    assert result["offsets"] == [[1, 3], [3, 4], [6, 7], [8, 13], [8, 13]]
