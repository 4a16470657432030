import subprocess
import sys

import pytest

from hierparse.commands import main, setup
from tests.support import CONFIGS, DEV, STORED, run


def test_light_commands_load_neither_torch_nor_allennlp():
    script = (
        "import sys; from hierparse import Parser; from hierparse.commands import main;"
        f"assert main(['evaluate', '{DEV}', '{DEV}']) == 0;"
        "assert not {'torch', 'allennlp', 'spacy'} & set(sys.modules)"
    )
    assert "100.00" in run("python", "-c", script).stdout


# Runs each command as if only the plain install's packages were there, and prints its status.
PLAIN_INSTALL = """
import shlex, sys
extras = "allennlp cached_path distributed gensim matplotlib onnx scipy sklearn spacy torch"
sys.modules.update(dict.fromkeys(extras.split()))
from hierparse import Parser
from hierparse.commands import main
assert "nsubj" in Parser.load().parse_text("Dogs bark.")[0].to_svg()
for command in sys.argv[1:]:
    print(main(shlex.split(command)), file=sys.stderr)
"""
WITHOUT_EXTRAS = [
    "parse text.txt --confidence --k-best 2 --output-dir parsed",
    "parse text.txt --language de --workers 2",
    "evaluate dev dev",
    "check dev",
    "report dev dev --train dev --json",
    "info archive",
]
EXTRA_OF_COMMAND = {
    "parse text.txt --tokenizer rules": "hierparse[spacy]",
    "parse http://127.0.0.1/text.txt": "hierparse[urls]",
    "parse dev --scheduler tcp://127.0.0.1:1": "hierparse[dask]",
    "calibrate dev -o out": "hierparse[calibration]",
    "report dev dev --train dev -o out": "hierparse[report]",
    "tsne dev --train dev --vectors dev -o out.svg": "hierparse[report]",
    "correlate --treebank a dev dev dev dev": "hierparse[report]",
    "parse dev -m archive": "hierparse setup",
    "distill dev -m english -o out": "hierparse setup",
    "export archive -o out": "hierparse setup",
    "jackknife dev --train dev --dev dev -o out": "hierparse setup",
}


def test_the_plain_install_works_or_names_its_extra_in_one_line(tmp_path):
    (tmp_path / "dev").symlink_to(DEV)
    (tmp_path / "archive").symlink_to(STORED / "lemmas.tar.gz")
    (tmp_path / "text.txt").write_text("dogs bark and " * 30)  # long enough for matrix products
    commands = *WITHOUT_EXTRAS, *EXTRA_OF_COMMAND
    lines = run("python", "-c", PLAIN_INSTALL, *commands, cwd=tmp_path).stderr.splitlines()
    for command in WITHOUT_EXTRAS:
        assert lines.pop(0) == "0", command
    for command, extra in EXTRA_OF_COMMAND.items():
        message, status, *lines = lines
        assert extra in message and "hierparse setup" in message and status == "1", command


def test_configs_are_written_and_edits_are_kept(tmp_path, capsys):
    assert main(["configs", str(tmp_path)]) == main(["configs", str(tmp_path)]) == 0
    assert "already in" in capsys.readouterr().err.splitlines()[-1]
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
    monkeypatch.setattr(setup.shutil, "which", lambda name: name)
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
    installed = setup._installed_version
    monkeypatch.setattr(
        setup, "_installed_version", lambda name: versions.get(name, installed(name))
    )
    assert main(["setup"]) == 0
    (command,) = installs
    assert {*expected.split(), "huggingface-hub<1", "matplotlib>=3.7"} <= set(command.split())
    assert sum(word.startswith(("torch<", "torch=")) for word in command.split()) == 1


def test_setup_says_when_torchvision_does_not_fit_torch(monkeypatch, tmp_path, capsys):
    (tmp_path / "torchvision.py").write_text("raise RuntimeError('no such operator')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert main(["setup"]) == 1
    assert "does not load beside your torch" in capsys.readouterr().err
