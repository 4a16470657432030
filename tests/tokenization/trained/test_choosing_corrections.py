"""A treebank's dev set decides which corrections its tokenizer does without."""

from dataclasses import replace

import pytest

from hierparse import Parser
from hierparse.inference.model_file import open_model
from hierparse.tokenization.corrections.steps import LEFT_OUT, STEPS
from hierparse.tokenization.trained.choosing_corrections import with_chosen_corrections
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.treebank.conll import write_treebank
from hierparse.treebank.sentence import Sentence
from tests.support import metrics_of, record_of, train

NAMES = "Anna Ben Cleo Dan Eva Finn Gus Hana".split()


def written(text):
    """`|` stands between two words that have no space between them."""
    words = text.replace("|", " ").split()
    return Sentence.from_words(words, comments=[f"# text = {text.replace('|', '')}"])


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Its treebank ends a sentence at the colon before speech, where a correction would not."""
    folder = tmp_path_factory.mktemp("colons")
    lines = (line for name in NAMES * 6 for line in (f"{name} said|:", '"|Dogs bark|.|"'))
    write_treebank(map(written, lines), path := folder / "treebank.conllu")
    return train("tokenizer.jsonnet", folder / "run", {}, TRAIN_PATH=path, DEV_PATH=path)


def test_a_correction_that_goes_against_the_treebank_is_left_out(archive):
    assert record_of(archive).tokenizer[LEFT_OUT] == ["colons before speech"]
    assert metrics_of(archive)["tokenizer_validation_Sentences"] == 100
    sentences = Parser.load(archive).parse_text('Eva said: "Dogs bark." Ben said: "Dogs bark."')
    assert [len(sentence) for sentence in sentences] == [3, 5, 3, 5]


def test_one_example_leaves_nothing_out(archive):
    settings = record_of(archive).tokenizer | {LEFT_OUT: []}
    dev = list(map(written, ["Eva said|:", '"|Dogs bark|.|"']))
    assert with_chosen_corrections(settings, dev, "en", SpanScores())[LEFT_OUT] == []


def test_no_record_can_leave_out_what_holds_for_addresses_and_lexicons(archive, tmp_path):
    with open_model(archive) as model:
        tokenizer = model.record.tokenizer | {LEFT_OUT: list(STEPS)}
        model.save_with(replace(model.record, tokenizer=tokenizer), tmp_path / "bare.tar.gz")
    (tmp_path / "lexicon").write_text("ad hoc\n")
    parser = Parser.load(tmp_path / "bare.tar.gz", lexicon=tmp_path / "lexicon")
    text = "Eva said: http://a.org/b:c ad hoc notes.txt"
    forms = {word["form"] for sentence in parser.parse_text(text) for word in sentence}
    assert forms >= {"http://a.org/b:c", "ad hoc", "notes.txt"}
