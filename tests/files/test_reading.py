import gzip

import pytest

from hierparse import files

TEXT = "one\r\ntwo\rthree\n\ufefffour\u2028five\r\r\n\nsix"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_with_their_endings_join_up_to_the_text(encoding, pack, tmp_path):
    path = tmp_path / "text"
    path.write_bytes(pack(TEXT.encode(encoding)))
    as_given = dict(files.read_lines(path, keep_marks=True, keep_endings=True))
    plain = dict(files.read_lines(path))
    mark = "\ufeff" if encoding == "utf-8-sig" else ""
    assert "".join(as_given.values()) == mark + TEXT and as_given.keys() == plain.keys()
    assert list(plain.values()) == ["one", "two", "three", "four\u2028five", "", "", "six"]
