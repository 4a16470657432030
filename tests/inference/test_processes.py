"""Several processes give what one gives."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from hierparse import Parser
from hierparse.commands import main
from hierparse.errors import HierparseError
from hierparse.inference import handing_out, parser, processes
from hierparse.text import normalization
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.running_text import running_text
from tests.support import DEV, TRAIN

SENTENCES = [running_text([sentence]).strip() for sentence in read_treebank(TRAIN)]
PROSE = " ".join(SENTENCES)
PARAGRAPHS = "\n\n".join(" ".join(SENTENCES[k : k + 3]) for k in range(0, 30, 3))
PLUS = "# global.columns = ID FORM NOTE\n1\tDogs\ta\n2\tbark\tb\n\n"
INPUTS = {
    "a.txt": f"﻿Title\r\n{PARAGRAPHS}\n\n{PROSE * 2}\n\nCafé co-\nworkers won't.\n\n{PROSE}",
    "b.md": f"# Heading\n\n*{SENTENCES[0]}*\n\n```\ncode\n```\n\n{PARAGRAPHS}\n",
    "c.conllu": DEV.read_text() + "1\tbroken\n\n" + TRAIN.read_text(),
    "d.conllup": PLUS * 3,
    "e.csv": "id,text,year\n" + "".join(f'r{k},"{s}",{k}\n' for k, s in enumerate(SENTENCES)),
    "f.txt": f"{SENTENCES[1]}\n\n{'x' * 21_000}\n\n{PARAGRAPHS}",
    "g.txt": "",
}


@pytest.fixture
def started(monkeypatch):
    """Small inputs count as large ones. It lists the pools that were started."""
    monkeypatch.setattr(parser, "_LEAST_WORDS_FOR_PROCESSES", 20)
    monkeypatch.setattr(parser, "_WORKER_WINDOW_WORDS", 70)
    monkeypatch.setattr(handing_out, "_STRETCH_WORDS", 30)
    monkeypatch.setattr(normalization, "PASSAGE_CHARACTERS", 700)
    monkeypatch.setattr(normalization, "_REACH_CHARACTERS", 50)
    pools, pool = [], processes.ProcessPoolExecutor
    monkeypatch.setattr(
        processes, "ProcessPoolExecutor", lambda *a, **k: pools.append(pool(*a, **k)) or pools[-1]
    )
    return pools


@pytest.fixture
def inputs(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, text in INPUTS.items():
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.mark.parametrize(
    "options",
    [
        "--offsets --confidence --enhanced",
        "--k-best 2 --language auto",
        "--output-format jsonl --offsets",
        "--output-dir",
    ],
)
def test_the_command_writes_and_says_what_one_process_does(options, inputs, started, capsys):
    def outcome(workers):
        folder = inputs.with_name(f"out{workers}")
        command = ["parse", inputs, "--text-column", "text", "--keep-going", "--workers", workers]
        command += [*options.split(), *([folder] if options == "--output-dir" else [])]
        status, said = main(list(map(str, command))), capsys.readouterr()
        written = {path.name: path.read_text() for path in folder.glob("*.conllu*")}
        return status, said.out, written, sorted(said.err.splitlines())

    one = outcome(1)
    assert not started and one[0] == 3 and len(one[1] + "".join(one[2].values())) > 50_000
    assert outcome(2) == one and len(started) == 1


def test_a_fault_stops_the_run_after_the_same_sentences(inputs, started, capsys):
    said = []
    for workers in "12":
        assert main(["parse", str(inputs / "f.txt"), str(DEV), "--workers", workers]) == 1
        said.append(capsys.readouterr())
    assert said[0] == said[1] and "f.txt:3: word 1 is over the limit" in said[1].err and started


def test_the_parser_takes_workers_also_beside_a_thread(started):
    """The workers are then spawned, and get a pickled parser."""
    rows = [line.split() for line in SENTENCES]
    one, two = Parser.load(), Parser.load(workers=2)
    assert two.parse(rows) == one.parse(rows)
    threading.Thread(target=(ended := threading.Event()).wait).start()
    try:
        assert list(two.parse_texts(SENTENCES, offsets=True)) == list(
            one.parse_texts(SENTENCES, offsets=True)
        )
    finally:
        ended.set()
    assert len(started) == 2 and started[1]._mp_context.get_start_method() == "spawn"


def test_a_fault_of_the_text_goes_to_the_handler_that_it_is_read_with(inputs, started, monkeypatch):
    monkeypatch.setattr(normalization, "PASSAGE_CHARACTERS", 20_000)
    two, faults = Parser.load(workers=2), []
    (inputs / "f.txt").write_text(f"{PARAGRAPHS}\n\n{'a ' * 2_001}")
    sentences = two.read([inputs / "f.txt"], "sentences", on_fault=faults.append)
    assert len(list(two.annotate(sentences))) == 11 and [fault.line for fault in faults] == [21]


def test_a_small_input_and_an_archive_start_no_process(started, joint_archive):
    assert Parser.load(workers=2).parse_text("Dogs bark.")
    assert Parser.load(joint_archive, workers=2).parse_text(PROSE) and not started
    with pytest.raises(HierparseError, match="workers must be positive"):
        Parser.load(workers=0)


def test_a_dead_worker_is_an_error_and_no_hang(started):
    others = multiprocessing.active_children()
    parsed = Parser.load(workers=2).annotate(list(read_treebank(TRAIN)) * 100)
    next(parsed)
    (victim, _) = set(multiprocessing.active_children()) & set(started[0]._processes.values())
    assert victim not in others
    os.kill(victim.pid, signal.SIGKILL)
    with pytest.raises(HierparseError, match="a worker process died"):
        list(parsed)


@pytest.mark.skipif(sys.platform != "linux", reason="it looks into /proc")
def test_a_killed_command_leaves_no_worker(tmp_path):
    (text := tmp_path / "in.txt").write_text(f"{PARAGRAPHS}\n\n" * 200)
    command = [Path(sys.executable).with_name("hierparse"), "parse", text, "--workers", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()  # it then waits for the pipe to be read
        workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.kill()

    def is_running(worker):
        try:
            return ") Z " not in Path(f"/proc/{worker}/stat").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return False

    deadline = time.monotonic() + 30
    while any(map(is_running, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(workers) >= 2 and not any(map(is_running, workers))
