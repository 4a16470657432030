import itertools

import pytest

from hierparse.errors import HierparseError, InputError
from hierparse.inference.reader import InputReader
from hierparse.tokenization.choice import Tokenizers
from hierparse.treebank.conll import parse_conll
from tests.support import conllu


def forms(text, tmp_path, input_format=None, name="input", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    sentences = InputReader(Tokenizers()).read([tmp_path / name], input_format, **options)
    return [s.column("form") for s in sentences]


def test_conllu_is_recognised_by_content(tmp_path):
    assert forms("# note\n" + conllu("1 a", "2 b"), tmp_path) == [["a", "b"]]


@pytest.mark.parametrize(
    "text", ["1\tword\t_\n", "1 a _ X _ _ 0 root _ _\n", "# sent_id = 1\nHello\n"]
)
def test_broken_conllu_is_never_read_as_text(text, tmp_path):
    with pytest.raises(InputError, match="10 tab-separated"):
        forms(text, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "1\tFine\n2\tThe soup was cold.\n3\tAwful\n",
        "1\tYes\n2\tNo\n3\tNot yet.\n",
        "Complete these.\n\n1 A cat is _ _\n",
        "1 Owls hunt _ _\n2 We like to eat a big red _ _\n",
    ],
)
def test_numbered_lines_and_blanks_to_fill_are_text(text, tmp_path):
    assert forms(text, tmp_path) == forms(text, tmp_path, "text")


def test_a_block_of_long_lines_is_refused_before_it_is_all_read():
    lines = enumerate(itertools.repeat("#" * 900_000), start=1)
    with pytest.raises(InputError, match="in:6: over .* 5,000,000 characters"):
        next(parse_conll(lines, "in"))


def test_json_lines_are_text_only_on_request(tmp_path):
    with pytest.raises(InputError, match="2: JSON Lines"):
        forms('\n{"words": ["a"]}\n', tmp_path)
    assert "words" in forms('{"words": ["a"]}\n', tmp_path, "text")[0]


def test_a_conllu_name_decides(tmp_path):
    with pytest.raises(InputError, match="10 tab-separated"):
        forms("Hello.\n", tmp_path, name="input.conllu")


def test_text_wraps_at_line_breaks_and_stops_at_blank_lines(tmp_path):
    assert forms("# 1 heading\n\nDogs don't\nbark. Cats  do.\n", tmp_path) == [
        ["#", "1", "heading"],
        ["Dogs", "do", "n't", "bark", "."],
        ["Cats", "do", "."],
    ]


def test_tokens_split_at_spaces_only(tmp_path):
    assert forms("12\u00a0500 km .\n \n#\t_\n", tmp_path, "tokens") == [
        ["12\u00a0500", "km", "."],
        ["#", "_"],
    ]


def test_an_unknown_language_is_named(tmp_path):
    with pytest.raises(HierparseError, match="'qq'"):
        forms("Hello.", tmp_path, language="qq")


def test_a_language_without_rules_points_to_the_general_ones(tmp_path):
    with pytest.raises(HierparseError, match="--language xx") as caught:
        forms("Мысық ұйықтап жатыр.\n", tmp_path, language="kk")
    assert "E048" not in str(caught.value)
    assert len(forms("Мысық ұйықтап жатыр.\n", tmp_path, language="xx")[0]) == 4


@pytest.mark.parametrize(
    "text",
    [
        "Visitor numbers fell last year.\n\n2019\t412\n2020\t388\n",
        "2019\t412\t7\t3\n2020\t388\t2\t1\n",
        "1\tIntroduction\n\nOwls hunt.\n",
        "1\tOwls hunt at night.\n2\tMice hide.\n",
        'Send this:\n{"words": ["a"]}\n',
    ],
)
def test_tables_lists_and_examples_are_text(text, tmp_path):
    assert "".join(map("".join, forms(text, tmp_path))) == "".join(text.split())


@pytest.mark.parametrize(
    "text", ["1\tOwls\n2\thunt\n3\t.\n\n", "\ufeff# global.columns = FORM ID\r\nOwls\t1\r\n"]
)
@pytest.mark.parametrize("offsets", [False, True])
def test_fewer_columns_are_conllu(text, offsets, tmp_path):
    (tmp_path / "input").write_bytes(text.encode())
    (sentence,) = InputReader(Tokenizers()).read([tmp_path / "input"], offsets=offsets)
    assert sentence.column("form")[0] == "Owls"


def test_json_lines_are_refused_whatever_their_keys(tmp_path):
    with pytest.raises(InputError, match="1: JSON Lines"):
        forms('{"text": "Dogs bark."}\n{"text": "Cats do not."}\n', tmp_path)


def test_tokens_have_no_white_space_at_their_edges(tmp_path):
    text = "a \xa0 b\nx\xa0 y\nfoo\x0c bar\n\u3000 z\n1\xa0\xa02\n"
    expected = [["a", "b"], ["x", "y"], ["foo", "bar"], ["z"], ["1\xa02"]]
    assert forms(text, tmp_path, "tokens") == expected


def test_a_line_of_sentences_is_never_split(tmp_path):
    found = forms("Stop. Now\n\nNo stop\nhere\n", tmp_path, "sentences")
    assert found == [["Stop", ".", "Now"], ["No", "stop"], ["here"]]
    with pytest.raises(InputError, match="input:2: the sentence is over"):
        forms("a\n" + "a " * 2001, tmp_path, "sentences")
