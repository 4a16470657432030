"""The encoder's first use, against a stand-in for the hub on 127.0.0.1."""

import http.server
import json
import os
import re
import resource
import subprocess
import sys
import threading

import numpy as np
import pytest
import safetensors.numpy

from hierparse.encoder.weights import TABLE, Tensors

FIRST_USE = """
import json, sys, time
from hierparse.encoder.weights import Borrowed
from hierparse.errors import Unavailable
time.sleep = lambda _: None  # between the tries of the hub's client
try:
    print(Borrowed("someone/encoder", "abc", 24, *json.loads(sys.argv[1]), {}).cached())
except Unavailable as error:
    sys.exit(str(error))
"""
CUT = 22 << 20  # the hub's client writes up to 10 MiB at a time


class Hub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        content = (hub.folder / name).read_bytes()[start:]
        if is_weights := name == "model.safetensors":
            hub.starts.append(start)
            if hub.damaged_answers:
                hub.damaged_answers, content = hub.damaged_answers - 1, content[:-4] + b"oops"
        self.send_response(hub.status or (206 if start else 200))
        self.send_header("Content-Length", str(0 if hub.status else len(content)))
        if start and not hub.status:
            size = start + len(content)
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.end_headers()
        if is_weights and hub.stall:
            self.wfile.write(content[:CUT])
            hub.stall.wait()
        elif not hub.status:
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    (folder := tmp_path / "hub").mkdir()
    table = np.random.default_rng(0).random((6_000, 1_000), np.float32)
    safetensors.numpy.save_file({TABLE: table}, str(folder / "model.safetensors"))
    (folder / "tokenizer.json").write_text('{"model": {"vocab": {"a": 0}}}')
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        vars(server).update(folder=folder, starts=[], status=None, stall=None, damaged_answers=0)
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def first_use(hub, tmp_path):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    own = {"HF_HOME": str(tmp_path / "home"), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    needed = json.dumps([[TABLE], Tensors(hub.folder).fingerprint([TABLE])])

    def start(**options):
        return subprocess.Popen(
            [sys.executable, "-c", FIRST_USE, needed],
            env=inherited | own | {"no_proxy": "127.0.0.1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return start


def outcome(process):
    return process.communicate()[1], process.returncode


def megabytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) >> 20


def test_a_killed_download_goes_on_and_leaves_only_the_8_bits(hub, first_use, tmp_path):
    hub.stall = stall = threading.Event()
    process = first_use()
    while megabytes(tmp_path / "home") < 10 and process.poll() is None:
        stall.wait(0.01)
    process.kill(), process.communicate(), stall.set()
    hub.stall = None
    messages, status = outcome(first_use())
    assert status == 0 and "Downloading the encoder someone/encoder (24 MB)" in messages
    assert outcome(first_use()) == ("", 0)
    assert len(hub.starts) == 2 and hub.starts[1] >= 10 << 20 and megabytes(tmp_path / "home") == 5


def test_a_damaged_download_is_made_again_and_never_kept(hub, first_use, tmp_path):
    hub.damaged_answers = 3
    messages, status = outcome(first_use())
    assert status == 1 and "is damaged" in messages and megabytes(tmp_path / "home") == 0
    assert outcome(first_use())[1] == 0 and hub.starts == [0] * 4


def test_a_damaged_copy_in_the_hubs_cache_is_passed_over(hub, first_use, tmp_path):
    (snapshot := tmp_path / "home/hub/models--someone--encoder/snapshots/abc").mkdir(parents=True)
    for name in ("model.safetensors", "tokenizer.json"):
        (snapshot / name).write_bytes((hub.folder / name).read_bytes()[:1000])
    assert outcome(first_use())[1] == 0 and hub.starts == [0]


@pytest.mark.parametrize(
    ("status", "cause"), [(429, "too many requests"), (503, "out of order"), (404, "HF_TOKEN")]
)
def test_a_refusal_is_named(status, cause, hub, first_use):
    hub.status = status
    message = outcome(first_use())[0].splitlines()[-1]
    assert cause in message and "internet" not in message


def test_a_full_disk_is_named(first_use):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    message = outcome(first_use(preexec_fn=limit))[0]
    assert "(File too large); make room" in message and "internet" not in message


def test_a_hub_that_cannot_be_reached_is_named(hub, first_use):
    hub.shutdown(), hub.server_close()
    assert "Connect to the internet" in outcome(first_use())[0].splitlines()[-1]
