import gzip
import io
import struct
import zipfile

import numpy as np
import pytest

from hierparse.errors import InputError
from hierparse.files.vectors import read_vectors
from tests.serving import url  # noqa: F401

GLOVE = "the 1 2\n. . . 3 4\n12 5e-1 -6\nthe 7 8\n"


@pytest.mark.parametrize(
    "content",
    [
        GLOVE.encode(),
        f"4 2\n{GLOVE}".replace("\n", " \r\n").encode("utf-8-sig"),
        gzip.compress(f"4 2\n{GLOVE}\n".encode()),
    ],
    ids=["glove", "word2vec", "gzip"],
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
        ("2 2\ndog 1.5 2.5 3.5\ncat -1.5 2.5 3.5\n", "v:2: .*wider than the header says"),
        ("a 1 2\nb -1.5 1 2\n", "v:2: .*wider than the first"),
        ("2 2\na 1 2\nnaïve 1 2\n", "v:3: this is not UTF-8"),
    ],
)
def test_names_a_fault(content, message, tmp_path):
    (tmp_path / "v").write_text(content, "latin-1")
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v")


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/", "")
        archive.writestr("folder/vectors", content)
        archive.writestr("__MACOSX/folder/._vectors", "attributes")
    return stream.getvalue()


def word2vec(words, table, binary):
    """As the original tool writes them."""
    pack = np.ndarray.tobytes if binary else lambda row: " ".join(map(str, row)).encode()
    entries = (word + b" " + pack(row) + b"\n" for word, row in zip(words, table, strict=True))
    return b"%d %d\n" % table.shape + b"".join(entries)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_word2vec_as_published(binary, pack, tmp_path, url, caplog, capsys):  # noqa: F811
    words = [b"the", "őő".encode()[:-1], "語".encode(), b"the", b"Web"]
    table = np.random.default_rng(0).normal(size=(5, 3)).astype(np.float32)
    (tmp_path / "v").write_bytes(pack(word2vec(words, table, binary)))
    for location in (tmp_path / "v", f"{url}/v"):
        found = read_vectors(location)
        assert found.words == ["the", "語", "Web"] and (found.table == table[[0, 2, 4]]).all()
        assert f"{location}: skipped 1 words" in caplog.text
    assert read_vectors(tmp_path / "v", max_words=1).words == ["the"]
    assert not capsys.readouterr().out


def test_binary_is_told_from_text_at_any_size(tmp_path):
    generator = np.random.default_rng(0)
    for dim in [*range(2, 30), 300]:
        table = generator.normal(size=(4, dim)).astype(np.float32)
        for binary in (False, True):
            (tmp_path / "v").write_bytes(word2vec([b"a", b"b", b"c", b"d"], table, binary))
            assert (read_vectors(tmp_path / "v").table == table).all()


def test_a_later_word_may_end_in_a_number(tmp_path):
    (tmp_path / "v").write_text("the 1 2\nWeb 2.0 3 4\n")
    assert read_vectors(tmp_path / "v").words == ["the", "Web 2.0"]


@pytest.mark.parametrize("pack", [bytes, lambda content: gzip.compress(content * 999)[:-9]])
def test_a_cut_binary_file_is_named(pack, tmp_path):
    (tmp_path / "v").write_bytes(pack(b"2 2\na " + struct.pack("3f", 1, 2, 3)))
    with pytest.raises(InputError, match="v: .*cut off"):
        read_vectors(tmp_path / "v")
