"""Output moves and Ctrl-C works, however slow the model."""

import signal
import subprocess
import sys

from hierparse import Parser
from hierparse.annotation.batching import window_words
from hierparse.predictors import model_scorer
from tests.support import DEV, sentence

NEVER_DONE = """
import threading
from hierparse.annotation.annotator import Annotator
from hierparse.commands import main

def annotate(*_):
    print("busy", flush=True)
    threading.Event().wait()

Annotator.annotate = annotate
raise SystemExit(main())
"""


def test_ctrl_c_does_not_wait_for_a_window(tmp_path):
    (output := tmp_path / "out").write_text("earlier")
    command = [sys.executable, "-c", NEVER_DONE, "parse", DEV, "-o", output]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    ) as process:
        try:
            assert process.stdout.readline() == b"busy\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=120) == 130
        finally:
            process.kill()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_large_model_reads_little_before_its_first_output(joint_archive, monkeypatch):
    xlm_roberta_base = 86_000_000
    monkeypatch.setattr(model_scorer, "_multiplied_weights", lambda model: xlm_roberta_base)
    given = iter([sentence("the dog barks . " * 5)] * 1000)
    next(Parser.load(joint_archive, cuda_device=-1).annotate(given))
    words_read = 20 * (1000 - len(list(given)))
    assert window_words(xlm_roberta_base) <= words_read < 4_000
