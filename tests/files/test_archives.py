import gzip
import resource
import tarfile
import tempfile

import pytest
from allennlp.models import load_archive

from hierparse import Parser
from hierparse.errors import InputError
from hierparse.inference.recalibration import calibrate
from hierparse.inference.records import read_model_record
from hierparse.modules.bilm.formats import read_bilm
from tests.support import DEV, ROOT, allennlp, run

PARSER, BILM = (ROOT / f"fixtures/stored/{name}.tar.gz" for name in ("biaffine_parser", "bilm"))


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def with_a_flipped_weight(archive, folder):
    """A copy that decompresses, so that only the checksum can tell."""
    with tarfile.open(archive) as members:
        weights = members.getmember("weights.th")
    content = bytearray(gzip.decompress(archive.read_bytes()))
    content[weights.offset_data + weights.size // 2] ^= 1
    path = folder / "flipped.tar.gz"
    path.write_bytes(gzip.compress(content)[:-8] + archive.read_bytes()[-8:])
    return path


@pytest.mark.parametrize(
    ("archive", "read"),
    [
        (PARSER, Parser.load),
        (PARSER, load_archive),
        (PARSER, lambda path: allennlp("evaluate", path, DEV)),
        (PARSER, lambda path: allennlp("predict", path, DEV, "--use-dataset-reader")),
        (PARSER, lambda path: calibrate(path, DEV, path.with_name("calibrated"))),
        (PARSER, read_model_record),
        (BILM, read_bilm),
    ],
)
def test_a_flipped_bit_is_refused(archive, read, tmp_path, temporary):
    with pytest.raises(InputError, match="flipped.tar.gz: .*damaged .CRC check failed"):
        read(with_a_flipped_weight(archive, tmp_path))
    assert not list(temporary.glob("tmp*"))


def test_a_flipped_bit_is_refused_when_the_archive_imports_the_plugin(tmp_path):
    script = (
        "import sys; from allennlp.models import load_archive\n"
        "try: load_archive(sys.argv[1])\n"
        "except ValueError as error: print(error)\n"
        "print(type(load_archive(sys.argv[2]).model).__name__)"
    )
    printed = run("python", "-c", script, with_a_flipped_weight(PARSER, tmp_path), PARSER).stdout
    assert "CRC check failed" in printed and printed.endswith("BiaffineParser\n")


def test_a_calibrated_archive_can_go_through_a_descriptor(tmp_path):
    calibrate(PARSER, DEV, tmp_path / "file.tar.gz")
    assert b".part" not in (tmp_path / "file.tar.gz").read_bytes()[:100]
    with (tmp_path / "log").open("wb") as log:
        calibrate(PARSER, DEV, f"/dev/fd/{log.fileno()}")
    contents = {gzip.decompress((tmp_path / name).read_bytes()) for name in ("log", "file.tar.gz")}
    assert len(contents) == 1


def test_a_full_temporary_folder_is_blamed(temporary):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    Parser.load(PARSER)  # all is imported before the limit applies
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        with pytest.raises(InputError, match="temporary: no room .* set TMPDIR"):
            Parser.load(PARSER)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(temporary.glob("tmp*"))


@pytest.mark.parametrize("part", ["config.json", "vocabulary", "weights.th"])
def test_a_missing_part_is_named(part, tmp_path):
    with tarfile.open(PARSER) as old, tarfile.open(tmp_path / "part.tar.gz", "w:gz") as new:
        for member in old:
            if not member.name.startswith(part):
                new.addfile(member, old.extractfile(member))
    with pytest.raises(InputError, match=f"not a model archive: it has no {part}"):
        Parser.load(tmp_path / "part.tar.gz")
