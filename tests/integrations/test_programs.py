"""`Parser` and the predictor inside other people's programs."""

import itertools
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import conllu
import pytest
from allennlp.predictors import Predictor

from hierparse import Parser
from hierparse.errors import InputError
from tests.support import ROOT

TEXTS = ["The dog sleeps. Cats hunt.", "", "Owls\nhunt.\n\nA cat slept."]


@pytest.fixture(scope="module", params=["joint_archive", "segment_archive", "joint_export"])
def parser(request):
    return Parser.load(request.getfixturevalue(request.param))


def test_many_texts_get_what_each_gets_alone(parser):
    options = {"offsets": True, "k_best": 2}
    alone = [[s.serialize() for s in parser.parse_text(text, **options)] for text in TEXTS]
    together = parser.parse_texts(iter(TEXTS), **options)
    unscored = re.compile(r"# score.*")  # its last place can depend on the batch
    for found, expected in zip(together, alone, strict=True):
        assert [unscored.sub("", s.serialize()) for s in found] == [
            unscored.sub("", text) for text in expected
        ]


def test_many_texts_are_streamed_and_mistaken_arguments_are_named():
    parser = Parser.load()
    assert len(next(parser.parse_texts(itertools.repeat("Dogs bark. Cats hunt. " * 50)))) == 100
    with pytest.raises(InputError, match="parse_texts takes several"):
        parser.parse_text(TEXTS)
    with pytest.raises(InputError, match="parse_text takes that"):
        list(parser.parse_texts("Dogs bark."))
    with pytest.raises(InputError, match="<text 2>: this is not a string"):
        list(parser.parse_texts(["Dogs bark.", None]))


def test_a_parser_can_be_pickled_and_shared_by_threads(parser):
    expected = list(map(parser.parse_text, TEXTS))
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(pickle.loads(pickle.dumps(parser)).parse_text, TEXTS * 4)) == expected * 4
        )


def test_allennlps_predictor_takes_a_sentence():
    archive = ROOT / "fixtures/stored/recipe.tar.gz"
    result = Predictor.from_path(archive, import_plugins=False).predict("The dog sleeps.")
    (expected,) = Parser.load(archive).parse_text("The dog sleeps.")
    assert (result["words"], result["head"]) == tuple(
        [token[name] for token in expected] for name in ("form", "head")
    )


@pytest.mark.parametrize(
    ("words", "direction"), [(["<b>&amp;", "語", "barks"], 1), (["הכלב", "נובח", "."], -1)]
)
def test_a_sentence_draws_itself_with_its_words_as_text(words, direction, tmp_path):
    (sentence,) = Parser.load("english").parse([words])
    assert isinstance(sentence, conllu.TokenList)
    sentence.save_svg(tmp_path / "tree.svg")
    assert (tmp_path / "tree.svg").read_text("utf-8") in sentence._repr_html_()
    picture = ElementTree.parse(tmp_path / "tree.svg")
    shown = picture.findall("{*}text[@class='word']")
    assert [element.text for element in shown] == words
    places = [direction * float(element.get("x")) for element in shown]
    assert places == sorted(places) and len(picture.findall("{*}path")) == 3
    labels = picture.findall("{*}text[@class='label']")
    assert [element.text for element in labels] == [token["deprel"] for token in sentence]
