"""What `--output-dir` does when it runs again over a folder that has changed."""

import errno
import itertools
import json
import os
import re
import shutil
from pathlib import Path, PureWindowsPath
from unittest import mock

import pytest

from hierparse import Parser
from hierparse.commands import main
from hierparse.files.inputs import places_below_roots
from hierparse.inference import resumable
from hierparse.inference.corpus import parse_corpus
from hierparse.languages.catalogue import MODELS
from hierparse.tokenization.rules import RuleTokenizer
from tests.support import DEV, STORED

MODEL = STORED / "export.hierparse"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parse(*arguments):
    return main(["parse", "-m", str(MODEL), *arguments, "--output-dir", "out"])


def write(name, text="Owls hunt."):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def outputs():
    return sorted(str(path.relative_to("out")) for path in Path("out").rglob("*.conllu"))


def texts(name):
    return re.findall("# text = (.*)", Path(name).read_text("utf-8"))


@pytest.mark.parametrize("named", ["in", "in/*/*.txt", "in/*"])
def test_the_output_mirrors_the_folder_that_was_named(named):
    write("in/2020/a.txt")
    assert parse(named) == 0
    write("in/2021/a.txt")
    assert parse(named) == 0
    assert outputs() == ["2020/a.conllu", "2021/a.conllu"]


def test_a_file_keeps_its_place_when_more_are_named():
    write("in/2020/a.txt"), write("in/2021/a.txt")
    assert parse("in/2020/a.txt") == parse("in/2020/a.txt", "in/2021/a.txt") == 0
    assert outputs() == ["2021/a.conllu", "a.conllu"]


def test_linked_folders_are_read_and_loops_are_not():
    write("in/a.txt"), write("elsewhere/b.txt")
    Path("in/linked").symlink_to("../elsewhere")
    Path("elsewhere/back").symlink_to("../in")
    assert parse("in") == 0
    assert outputs() == ["a.conllu", "linked/b.conllu"]


def test_a_changed_input_replaces_its_output_unless_that_was_corrected(capsys):
    write("a.txt")
    assert parse("a.txt") == 0
    write("a.txt", "Mice hide well.")
    assert parse("a.txt") == 0 and texts("out/a.conllu") == ["Mice hide well."]
    corrected = Path("out/a.conllu").read_text().replace("Mice", "Rats")
    write("out/a.conllu", corrected)
    assert parse("a.txt") == 0
    os.utime("a.txt", (0, 0))
    assert parse("a.txt") == 0
    write("a.txt", "Mice hide well.\n")
    assert parse("a.txt") == 1 and "a.conllu: it has been changed" in capsys.readouterr().err
    assert Path("out/a.conllu").read_text() == corrected
    Path("out/a.conllu").rename("kept")
    assert parse("a.txt") == 0 and texts("out/a.conllu") == ["Mice hide well."]


@pytest.mark.parametrize("damage", ["", "[]", '{"source": "a'])
def test_a_damaged_record_loses_nothing(damage):
    write("a.txt")
    assert parse("a.txt") == 0
    (record,) = Path("out/.hierparse").glob("*.json")
    record.write_text(damage)
    assert parse("a.txt") == 0 and texts("out/a.conllu") == ["Owls hunt."]
    record.write_text(damage), write("out/a.conllu", "corrected")
    assert parse("a.txt") == parse("a.txt") == 1
    assert Path("out/a.conllu").read_text() == "corrected"


@pytest.mark.parametrize("options", [{"offsets": True}, {"k_best": 2}])
def test_resuming_does_not_tokenise_what_is_written(options, monkeypatch):
    write("a.txt", "".join(f'"Is {"so" * 300} {number} it?"\r\n' for number in range(200)))
    parser, tokenized = Parser.load(MODEL), []

    def interrupted(sentences, on_fault, **options):
        yield from itertools.islice(parser.annotate(sentences, on_fault, **options), 150)
        raise KeyboardInterrupt

    parse_corpus(parser.annotate, [MODEL], ["a.txt"], "unbroken", **options)
    monkeypatch.setattr(resumable, "_SECONDS_BETWEEN_RECORDS", 0)
    with pytest.raises(KeyboardInterrupt):
        parse_corpus(interrupted, [MODEL], ["a.txt"], "out", **options)
    tokenize = RuleTokenizer.tokenize
    monkeypatch.setattr(
        RuleTokenizer,
        "tokenize",
        lambda self, texts: tokenized.extend(texts) or tokenize(self, texts),
    )
    parse_corpus(parser.annotate, [MODEL], ["a.txt"], "out", **options)
    assert " 199 " in tokenized[-1] and " 100 " not in "".join(tokenized)
    resumed, unbroken = (Path(name, "a.conllu").read_text() for name in ("out", "unbroken"))
    assert re.sub("# score.*", "", resumed) == re.sub("# score.*", "", unbroken)


@pytest.fixture
def released_folder(tmp_path):
    """Its records name their inputs by path and time, which a checkout does not keep."""
    shutil.copytree(STORED / "output_folder", tmp_path, dirs_exist_ok=True)
    os.utime("out/a.conllu", (0, 0))
    for path in Path("out/.hierparse").glob("*.json"):
        record = json.loads(path.read_text())
        record["source"] = f"{Path.cwd()}{record['source']}"
        os.utime(record["source"], ns=(0, record["state"][1]))
        path.write_text(json.dumps(record))


def test_a_folder_of_the_release_goes_on_where_it_stopped(released_folder):
    finished = Path("out/a.conllu").read_bytes()
    assert parse("in") == 0
    assert outputs() == ["a.conllu", "b.conllu"] and Path("out/a.conllu").read_bytes() == finished
    assert texts("out/b.conllu") == [
        'The gate was locked. "',  # as the release cut it
        'Try the side door," said the porter.',
        "The mill is old.[3]",
        "It burned.",
        "Café time.",
        "(He had no key.)",
        "The end.",
    ]
    ids = re.findall("sent_id = (.*)", Path("out/b.conllu").read_text("utf-8"))
    assert ids == ["1", *(f"b-{number}" for number in range(2, 8))]


@pytest.mark.parametrize("is_corrected", [False, True])
def test_a_correction_to_an_output_of_the_release_is_kept(is_corrected, released_folder):
    if is_corrected:
        write("out/a.conllu", Path("out/a.conllu").read_text().replace("Owls", "Bats"))
        os.utime("out/a.conllu", (4e9, 4e9))
    write("in/2020/a.txt", "Mice hide.")
    assert parse("in") == is_corrected
    assert texts("out/a.conllu") == ["Bats hunt." if is_corrected else "Mice hide."]


def test_an_output_folder_inside_the_input_hides_none_of_the_users_files(tmp_path):
    (tmp_path / "parsed").mkdir()
    for name in ("a.txt", "parsed/mine.txt"):
        (tmp_path / name).write_text("Dogs bark.")
    for _ in range(2):
        assert main(["parse", str(tmp_path), "--output-dir", str(tmp_path / "parsed")]) == 0
        written = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.conllu")}
        assert written == {"parsed/a.conllu", "parsed/parsed/mine.conllu"}


def test_a_run_that_left_sentences_unparsed_says_so_and_so_does_the_next(tmp_path, capsys):
    (tmp_path / "in.conllu").write_text("1\tbad\t_\n\n" + DEV.read_text())
    command = ["parse", str(tmp_path / "in.conllu"), "--keep-going"]
    for options in ([], *[["--output-dir", str(tmp_path / "out")]] * 2):
        assert main([*command, *options]) == 3
        assert capsys.readouterr().err.count("in.conllu:1: expected 10") == 1
    (tmp_path / "in.conllu").write_text(DEV.read_text())
    assert main([*command, *options]) == 0


def test_a_full_disk_names_the_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("os.fsync", mock.Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    assert main(["parse", str(DEV), "--output-dir", str(tmp_path)]) == 1
    assert f"{tmp_path / 'dev.conllu'}: No space left" in capsys.readouterr().err


def test_inputs_on_several_windows_drives_each_get_a_folder():
    def places(*names):
        paths = list(map(PureWindowsPath, names))
        return [str(place) for place in places_below_roots(paths, []).values()]

    assert places(r"C:\a\x.txt", r"c:\a\b\y.txt") == [".", "b"]
    assert places(r"C:\a\x.txt", r"D:\a\x.txt", r"\\host\share\x.txt") == ["c", "d", "host share"]


FINGERPRINT_THAT_0_3_WROTE = "b5e59dec92e6e7c66a3b67c9a2bcd26de86c0674a94cbf9bff5e609233699de2"


def test_a_run_with_the_bundled_model_goes_on_in_a_later_release(monkeypatch):
    write("in/a.txt")
    command = ["parse", "in", "--output-dir", "out"]
    assert main(command) == 0
    with monkeypatch.context() as patch:
        improved = MODELS["english"]._replace(export=STORED / "int8_export.hierparse")
        patch.setitem(MODELS, "english", improved)
        assert main(command) == 0
    Path("out/.hierparse/fingerprint").write_text(FINGERPRINT_THAT_0_3_WROTE)
    assert main(command) == 0 and main([*command, "-m", "english"]) == 0
    assert main([*command, "--confidence"]) == 1
