import gzip

import pytest

from hierparse.errors import InputError
from hierparse.vectors import read_vectors

GLOVE = "the 1 2\n. . . 3 4\n12 5e-1 -6\nthe 7 8\n"


@pytest.mark.parametrize(
    "content",
    [
        GLOVE.encode(),
        f"4 2\n{GLOVE}".replace("\n", " \r\n").encode("utf-8-sig"),
        gzip.compress(f"4 2\n{GLOVE}\n".encode()),
    ],
)
def test_reads_word2vec_and_glove(content, tmp_path):
    (tmp_path / "v").write_bytes(content)
    words, table = read_vectors(tmp_path / "v")
    assert words == ["the", ". . .", "12"]
    assert table.tolist() == [[1, 2], [3, 4], [0.5, -6]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\n", "v:2: expected a word and 2"),
        ("a 1 2\nb 0.5 1 2\n", "v:2: expected a word and 2"),
        ("a 1 2\nb 1 nan\n", "v:2: .*finite"),
        ("3 2\na 1 2\n", "cut off after 1 of 3"),
        ("", "no vectors"),
    ],
)
def test_names_a_fault(content, message, tmp_path):
    (tmp_path / "v").write_text(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v")
