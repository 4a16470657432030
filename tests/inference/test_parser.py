import random

import conllu
import pytest

from hierparse import Parser
from hierparse.errors import InputError
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence
from tests.oracles import is_tree
from tests.support import DEV, TRAIN, train

PREDICTED = ("lemma", "upos", "xpos", "feats", "head", "deprel")


@pytest.fixture(scope="module", params=["joint_archive", "segment_archive", "joint_export"])
def parser(request):
    return Parser.load(request.getfixturevalue(request.param))


def test_a_sentence_is_parsed_alike_alone_and_in_any_order(parser):
    sentences = [*read_treebank(DEV), *read_treebank(TRAIN)]
    random.Random(0).shuffle(sentences)

    assert list(parser.annotate(sentences)) == [next(parser.annotate([s])) for s in sentences]


def test_gold_columns_change_nothing(parser):
    def filled(sentences, value):
        return [s.with_columns({name: [value] * len(s) for name in PREDICTED}) for s in sentences]

    gold = list(read_treebank(DEV))
    from_blank = list(parser.annotate(filled(gold, "_")))
    predicted = [name for name in PREDICTED if set(from_blank[0].column(name)) != {"_"}]
    assert predicted in (list(PREDICTED), ["head", "deprel"])
    for given in (gold, filled(gold, "1")):
        for found, expected in zip(parser.annotate(given), from_blank, strict=True):
            assert list(map(found.column, predicted)) == list(map(expected.column, predicted))


@pytest.mark.parametrize(
    "words",
    [
        ["!!!!"],
        ["12 500", "-" * 78, "_", "#"],
        ["@@PADDING@@", "@@UNKNOWN@@"],
        ["x" * 10_000, "."],
        ["a", "dog"] * 600,
    ],
    ids=["one word", "odd forms", "special symbols", "long word", "long sentence"],
)
def test_any_words_get_a_valid_tree(parser, words):
    (tokens,) = parser.parse([words])
    assert [token["form"] for token in tokens] == words
    assert is_tree([token["head"] for token in tokens])
    assert all((token["deprel"] == "root") == (token["head"] == 0) for token in tokens)


def test_text_and_empty_sentences(parser):
    first, second = parser.parse_text("Dogs bark. Cats do not.")
    assert isinstance(first, conllu.TokenList)
    assert (first.metadata["text"], second.metadata["text"]) == ("Dogs bark.", "Cats do not.")
    assert first[1]["misc"] == {"SpaceAfter": "No"}
    assert [len(tokens) for tokens in parser.parse([[], ["a"]])] == [0, 1]
    assert parser.parse([]) == parser.parse_text(" \n") == []


def test_a_string_in_place_of_words_is_refused(parser):
    with pytest.raises(InputError, match="list of strings"):
        parser.parse(["Dogs", "bark"])


def test_a_parser_that_needs_tags_says_so_and_takes_them_from_a_tagger(joint_archive, tmp_path):
    archive = train("wang_chang/pos.jsonnet", tmp_path / "run")
    words = ["Dogs", "bark"]
    with pytest.raises(InputError, match="<sentences>:1: this model takes XPOS tags"):
        Parser.load(archive).parse([words])
    tagged = Parser.load(joint_archive).parse([words])
    assert Parser.load(joint_archive, archive).parse([words]) == Parser.load(archive).parse(tagged)


def test_the_input_is_not_changed(parser):
    sentence = Sentence.from_words(["Dogs", "bark"])
    list(parser.annotate([sentence]))
    assert sentence == Sentence.from_words(["Dogs", "bark"])


def test_what_is_not_a_parser_is_named(joint_archive, bilm_archive, tmp_path):
    (tmp_path / "cut.tar.gz").write_bytes(joint_archive.read_bytes()[:50_000])
    faults = {
        tmp_path / "cut.tar.gz": "cut off",
        tmp_path / "none": "no such",
        bilm_archive: "hierparse_bilm",
        DEV: "not a model",
    }
    for path, cause in faults.items():
        with pytest.raises(InputError, match=f"{path.name}: .*{cause}"):
            Parser.load(path)
