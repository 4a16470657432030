import pytest

from hierparse.errors import HierparseError, InputError
from hierparse.treebank import plain_text
from hierparse.treebank.formats import read_sentences
from tests.support import conllu


def forms(text, tmp_path, input_format=None, name="input", **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return [s.column("form") for s in read_sentences([tmp_path / name], input_format, **options)]


def test_conllu_is_recognised_by_content(tmp_path):
    assert forms("# note\n" + conllu("1 a", "2 b"), tmp_path) == [["a", "b"]]


@pytest.mark.parametrize(
    "text", ["1\tword\t_\n", "1 a _ X _ _ 0 root _ _\n", "# sent_id = 1\nHello\n"]
)
def test_broken_conllu_is_never_read_as_text(text, tmp_path):
    with pytest.raises(InputError, match="10 tab-separated"):
        forms(text, tmp_path)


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


def test_a_long_paragraph_is_split_as_it_would_be_whole(monkeypatch):
    lines = list(enumerate(["One two. Three", "four", "five. Six. Seven", "eight."] * 5, 1))
    whole = list(plain_text.parse_text(lines, "text", "en"))
    monkeypatch.setattr(plain_text, "_BUFFER_CHARACTERS", 25)
    in_pieces = list(plain_text.parse_text(lines, "text", "en"))
    assert in_pieces == whole
    assert [sentence.line for sentence in in_pieces][:6] == [1, 1, 3, 3, 5, 5]


def test_an_unknown_language_is_named(tmp_path):
    with pytest.raises(HierparseError, match="'qq'"):
        forms("Hello.", tmp_path, language="qq")
