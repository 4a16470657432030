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


@pytest.fixture
def installs(monkeypatch, tmp_path):
    """The installer's commands, which are recorded and not run."""
    commands = []

    def record(command, **_):
        if "install" in command:
            commands.append(" ".join(command[1:]))
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(environment.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", record)
    return commands


@pytest.mark.parametrize(
    ("absent", "expected"),
    [
        ([], []),
        (["allennlp_models"], ["-m pip install --no-deps allennlp-models==2.10.1"]),
        (
            ["allennlp", "pip"],
            [f"pip install --python {sys.executable} --no-deps allennlp==2.10.1"],
        ),
    ],
)
def test_setup_adds_allennlp_without_its_pins(absent, expected, installs, monkeypatch, tmp_path):
    for name in absent:
        monkeypatch.setitem(sys.modules, name, None)
    assert main(["setup"]) == 0
    assert installs == expected
    assert (tmp_path / "nltk_data/tokenizers/punkt/PY3").is_dir()


@pytest.mark.skipif(sys.version_info < (3, 11), reason="AllenNLP's own pins apply")
@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        ({"torch": None, "torchvision": None}, "torch<=2.14.1,>=2.6 torchvision<=0.29.1"),
        ({"torch": "2.99.0+cpu", "torchvision": None}, "torchvision torch==2.99.0+cpu"),
        ({"torch": "2.7.0", "transformers": "5.0.0"}, "transformers<4.50 torch==2.7.0"),
    ],
)
def test_setup_adds_what_training_lacks_and_keeps_torch(versions, expected, installs, monkeypatch):
    installed = environment._installed_version
    monkeypatch.setattr(
        environment, "_installed_version", lambda name: versions.get(name, installed(name))
    )
    assert main(["setup"]) == 0
    assert installs == [f"-m pip install {expected}"]


def test_setup_says_when_torchvision_does_not_fit_torch(monkeypatch, tmp_path, capsys):
    (tmp_path / "torchvision.py").write_text("raise RuntimeError('no such operator')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert main(["setup"]) == 1
    assert "does not load beside your torch" in capsys.readouterr().err
