"""Runs the README's examples, with the fixtures served in place of the public treebank."""

import os
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import DEV, ROOT, TRAIN

README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL))


@pytest.fixture
def treebank_url(tmp_path):
    served = tmp_path / "served"
    served.mkdir()
    write_treebank(list(read_treebank(TRAIN))[:2], served / "ud-train.conllu")
    for split in ("dev", "test"):
        shutil.copy(DEV, served / f"ud-{split}.conllu")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/ud"
        server.shutdown()


def test_the_examples_run(treebank_url, tmp_path, monkeypatch):
    script, replaced = re.subn(r"(?m)^UD=https://\S+", f"UD={treebank_url}", blocks("sh"))
    assert replaced == 1 and "https" not in script
    # CI runs those itself.
    script = re.sub(r"(?m)^(make|pip) .*", "", script)
    environment = os.environ | {"HOME": str(tmp_path), "no_proxy": "127.0.0.1"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr[-3000:]
    assert re.search(r"(?m)^LAS +\d", result.stdout)
    shown = [line.split() for line in blocks("text").splitlines()]
    printed = [line.split() for line in result.stdout.splitlines()]
    assert [row[:5] + row[6:8] for row in printed[2 : 2 + len(shown)]] == shown

    monkeypatch.chdir(tmp_path)
    exec(blocks("python"), {})


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
