import bz2
import gzip
import lzma
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hierparse import files
from hierparse.errors import InputError
from hierparse.inference.model_file import write_export
from hierparse.record import Record
from hierparse.writing.workbook import as_workbook
from tests.support import DEV

HIERPARSE = Path(sys.executable).with_name("hierparse")


def write_text(path):
    with files.open_output(path) as stream:
        stream.write("né\n")


def write_model(path):
    write_export(Record(), {"graph": b"weights"}, path)


def shell(script, folder):
    command = ["bash", "-c", script, HIERPARSE, DEV]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("write", [write_text, write_model])
def test_an_open_descriptor_is_written_where_it_stands(write, tmp_path):
    write(tmp_path / "expected")
    with (tmp_path / "log").open("wb", buffering=0) as log:
        log.write(b"before")
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        write(tmp_path / "link")
        log.write(b"after")
    expected = b"before" + (tmp_path / "expected").read_bytes() + b"after"
    assert (tmp_path / "log").read_bytes() == expected


def test_standard_output_by_name_is_appended_to(tmp_path):
    shell('echo earlier > log; "$0" parse "$1" -o /dev/stdout >> log', tmp_path)
    text = (tmp_path / "log").read_text()
    assert text.startswith("earlier\n#") and text.count("\troot\t") == 8


@pytest.mark.parametrize("write", [write_text, write_model])
def test_a_fifo_gets_the_content_and_stays(write, tmp_path):
    write(tmp_path / "expected")
    os.mkfifo(fifo := tmp_path / "fifo")
    with ThreadPoolExecutor(1) as pool:
        received = pool.submit(fifo.read_bytes)
        write(fifo)
    assert fifo.is_fifo() and received.result() == (tmp_path / "expected").read_bytes()


@pytest.mark.parametrize("write", [write_text, write_model])
@pytest.mark.parametrize("name", ["new/", "new/.", ""])
def test_a_folder_is_refused_though_it_does_not_exist(write, name, tmp_path):
    with pytest.raises(InputError, match="this is a folder"):
        write(f"{tmp_path}/{name}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("bz2", bz2)])
def test_compressed_output_has_no_trace_of_the_scratch_file(suffix, module, tmp_path):
    write_text(path := tmp_path / f"out.txt.{suffix}")
    assert module.decompress(path.read_bytes()) == "né\n".encode()
    assert b".part" not in path.read_bytes()


def test_a_fault_names_the_output_and_not_the_scratch_file(tmp_path):
    with pytest.raises(OSError) as caught, files.replacing(tmp_path / "out") as scratch:
        scratch.read_bytes()
    assert caught.value.filename == str(tmp_path / "out")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('evaluate "$1" "$1" >&-', "hierparse: <stdout>: it is closed\n"),
        ('parse "$1" -o /dev/stdout >&-', "hierparse: /dev/stdout: it is closed\n"),
        ('evaluate "$1" - <&-', "hierparse: <stdin>: it is closed\n"),
        ('evaluate "$1" missing 2>&-', ""),
    ],
)
def test_a_closed_standard_stream(arguments, message, tmp_path):
    result = shell(f'"$0" {arguments}', tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (1, "", message)


def test_an_unfinished_file_has_no_more_readers_than_the_one_that_it_replaces(tmp_path):
    (path := tmp_path / "private").touch(0o600)
    with files.open_output(path):
        (part,) = tmp_path.glob(".*.part")
        assert part.stat().st_mode == path.stat().st_mode


def test_unbuffered_output_that_is_cut_short_is_a_failure(tmp_path):
    script = '"$0" convert "$1" -o whole.xlsx; head -c 99999 /dev/zero >out; ulimit -f 100\n'
    script += 'PYTHONUNBUFFERED=1 "$0" convert "$1" --output-format xlsx >>out'
    result = shell(script, tmp_path)
    assert (result.returncode, result.stderr) == (1, "hierparse: <stdout>: File too large\n")


def test_an_interrupted_workbook_leaves_no_temporary_file(tmp_path, monkeypatch):
    def interrupted():
        yield {"id": [1], "form": ["Secret"]}
        raise KeyboardInterrupt

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    pytest.raises(KeyboardInterrupt, as_workbook, ["form"], interrupted(), 1)
    assert not list(tmp_path.iterdir())
