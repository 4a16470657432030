"""Every route to a parse uses the model's own tokenizer."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from hierparse import Parser
from hierparse.commands import main
from hierparse.errors import HierparseError
from hierparse.inference.corpus import parse_corpus
from hierparse.inference.model_file import open_model
from hierparse.record import ARCHIVE_PATH
from hierparse.treebank.conll import read_treebank
from tests.support import ROOT, allennlp, assert_valid, conllu, record_of, train

PARSER = ROOT / "fixtures/stored/export.hierparse"
TEXT = "fin du jour; fin du jour;"
# No rules would split `du`, or end a sentence at a semicolon.
WORDS = ["fin", "de", "le", "jour", ";"]


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    rows = "1 fin", "2-3 du", "2 de", "3 le", "4 jour _ _ _ _ _ _ _ SpaceAfter=No", "5 ;"
    data = folder / "train.conllu"
    data.write_text(conllu(*rows) * 100)
    small = {"model.hidden_dim": 16, "data_loader.window_size": 40, "data_loader.passes": 2}
    return train("tokenizer.jsonnet", folder / "run", small, TRAIN_PATH=data, DEV_PATH=data)


@pytest.fixture(scope="module")
def parser_with_tokenizer(tokenizer):
    path = tokenizer.with_name("both.hierparse")
    with open_model(PARSER) as export:
        export.save_with(replace(export.record, tokenizer=record_of(tokenizer).tokenizer), path)
    return path


@pytest.fixture
def text(tmp_path):
    (tmp_path / "in.txt").write_text(TEXT)
    return tmp_path / "in.txt"


def words(path):
    return [sentence.column("form") for sentence in read_treebank(path)]


def test_it_is_used_whatever_the_language_unless_the_rules_are_asked_for(parser_with_tokenizer):
    parser = Parser.load(parser_with_tokenizer)
    first, _ = parser.parse_text(TEXT, "de")
    assert [token["form"] for token in first] == ["fin", "du", "de", "le", "jour", ";"]
    (whole,) = parser.parse_text(TEXT, "en", tokenizer="rules")
    assert [token["form"] for token in whole] == ["fin", "du", "jour", ";"] * 2


def test_alone_it_only_tokenises(tokenizer):
    parser = Parser.load(tokenizer)
    assert [{token["head"] for token in tokens} for tokens in parser.parse_text(TEXT)] == [
        {None}
    ] * 2
    with pytest.raises(HierparseError, match="need a parser"):
        parser.parse_text(TEXT, confidence=True)


def test_before_an_export_it_needs_neither_spacy_nor_torch(tokenizer, text, tmp_path):
    script = (
        "import sys; sys.modules.update(spacy=None, torch=None)\n"
        "from hierparse.commands import main; sys.exit(main(sys.argv[1:]))"
    )
    arguments = ["parse", "-m", tokenizer, "-m", PARSER, text, "--offsets", "-o", tmp_path / "out"]
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert words(tmp_path / "out") == [WORDS] * 2
    assert_valid(tmp_path / "out")


def test_select_corpora_and_workers_use_it(parser_with_tokenizer, text, tmp_path):
    model = parser_with_tokenizer
    assert main(["select", "-m", str(model), str(text), "-n1", "-o", str(tmp_path / "out")]) == 0
    assert words(tmp_path / "out") == [WORDS]
    (local,) = parse_corpus(Parser.load(model).annotate, [model], [text], tmp_path / "local")
    assert words(local) == [WORDS] * 2
    arguments = ["parse", "-m", str(model), str(text), "--output-dir", str(tmp_path / "dask")]
    assert main([*arguments, "--workers", "1"]) == 0
    assert (tmp_path / "dask/in.conllu").read_text() == local.read_text()
    assert main([*arguments, "--tokenizer", "rules"]) == 1  # it would mix two tokenisations


def test_allennlp_predict_uses_it(tokenizer, tmp_path):
    folder = tmp_path / "tagger"
    shutil.unpack_archive(ROOT / "fixtures/stored/tagger.tar.gz", folder)
    record = replace(record_of(folder), tokenizer=record_of(tokenizer).tokenizer)
    (folder / ARCHIVE_PATH).write_text(record.to_line() + "\n")
    (tmp_path / "in").write_text(json.dumps({"sentence": TEXT}))
    allennlp("predict", folder, tmp_path / "in", "--silent", "--output-file", tmp_path / "out")
    assert json.loads((tmp_path / "out").read_text())["words"] == WORDS * 2
