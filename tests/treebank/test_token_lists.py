import conllu as conllu_package
import pytest

from hierparse import Parser
from hierparse.errors import InputError
from hierparse.treebank.sentence import Sentence
from tests.support import conllu, read


def filtered(text, *dropped):
    return conllu_package.parse(text)[0].filter(form=lambda form: form not in dropped)


def test_a_filtered_list_is_parsed_as_its_words_alone():
    tokens = filtered(conllu("1 Well", "2 dogs", "3 bark", "4 loudly"), "Well")
    assert Parser.load().parse([tokens]) == Parser.load().parse([["dogs", "bark", "loudly"]])
    assert [token["id"] for token in tokens] == [2, 3, 4]


def test_annotation_follows_the_new_numbers():
    given = conllu(
        "1-2 ab",
        "1 a _ _ _ _ 4 x 4:x",
        "2 b _ _ _ _ 1 y 1:y",
        "3-4 cd",
        "3 c _ _ _ _ 4 z 1:z|4.1:z",
        "4 d _ _ _ _ 0 root 0:root",
        "4.1 e _ _ _ _ _ _ 4:w",
    )
    expected = conllu(
        "1 b _ _ _ _ _ y",
        "2-3 cd",
        "2 c _ _ _ _ 3 z 3.1:z",
        "3 d _ _ _ _ 0 root 0:root",
        "3.1 e _ _ _ _ _ _ 3:w",
    )
    assert [Sentence.from_token_list(filtered(given, "a"), "list", 1)] == read(expected)


def test_a_repeated_id_is_refused():
    with pytest.raises(InputError, match="list:7: every token needs an id of its own"):
        Sentence.from_token_list(filtered(conllu("1 a", "2 b", "1 c")), "list", 7)
