import subprocess
import sys

import pytest

from hierparse import environment
from hierparse.commands import main
from tests.support import CONFIGS, DEV, run


def test_light_commands_load_neither_torch_nor_allennlp():
    script = (
        "import sys; from hierparse import Parser; from hierparse.commands import main;"
        f"assert main(['evaluate', '{DEV}', '{DEV}']) == 0;"
        "assert not {'torch', 'allennlp', 'spacy'} & set(sys.modules)"
    )
    assert "100.00" in run("python", "-c", script).stdout


def test_configs_are_written_and_edits_are_kept(tmp_path, capsys):
    assert main(["configs", str(tmp_path)]) == main(["configs", str(tmp_path)]) == 0
    for path in CONFIGS.rglob("*sonnet"):
        assert (tmp_path / path.relative_to(CONFIGS)).read_bytes() == path.read_bytes()
    (tmp_path / "default.jsonnet").write_text("mine")
    assert main(["configs", str(tmp_path)]) == 1
    assert (
        tmp_path / "default.jsonnet"
    ).read_text() == "mine" and "--force" in capsys.readouterr().err
    assert main(["configs", str(tmp_path), "--force"]) == 0
    assert (tmp_path / "default.jsonnet").read_text() != "mine"


@pytest.mark.parametrize(
    ("absent", "expected"),
    [
        ([], None),
        (["allennlp_models"], "-m pip install --no-deps allennlp-models==2.10.1"),
        (["allennlp", "pip"], f"pip install --python {sys.executable} --no-deps allennlp==2.10.1"),
    ],
)
def test_setup_installs_only_what_is_missing(absent, expected, monkeypatch, tmp_path):
    commands = []
    for name in absent:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(environment.shutil, "which", lambda name: name)
    monkeypatch.setattr(
        subprocess,
        "run",
        lambda command, **_: commands.append(command) or subprocess.CompletedProcess(command, 0),
    )
    assert main(["setup"]) == 0
    assert [" ".join(command[1:]) for command in commands] == ([expected] if expected else [])
    assert (tmp_path / "nltk_data/tokenizers/punkt/PY3").is_dir()
