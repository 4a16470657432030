import gzip
import zipfile

import pytest

from hierparse import files
from hierparse.errors import InputError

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


def test_a_zip_of_several_files_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("a", "one")
        archive.writestr("b", "two")
    with pytest.raises(InputError, match="two.zip: this zip holds 2 files"):
        list(files.read_lines(tmp_path / "two.zip"))


def test_an_empty_name_is_shown_in_quotes():
    with pytest.raises(InputError, match='^"": no such file$'):
        files.expand("")
