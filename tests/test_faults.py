"""What goes wrong around a run ends in a clear message, and loses nothing."""

import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from allennlp.common.checks import ConfigurationError

from hierparse.commands import main
from hierparse.errors import HierparseError
from tests.support import CONFIGS, DEV, FULL_WIDTH, QUICK, TRAIN, allennlp, run, train

HIERPARSE = Path(sys.executable).with_name("hierparse")


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.conllu").write_bytes(TRAIN.read_bytes() * 300)
    Path("out").write_text("earlier")
    assert main(["parse", str(DEV), "-o", "/dev/null"]) == 0  # numba's cache is written now
    return "in.conllu"


def test_a_full_disk(corpus):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    result = run("hierparse", "parse", corpus, "-o", "out", check=False, preexec_fn=limit)
    assert (result.returncode, result.stderr) == (1, "hierparse: out: File too large\n")
    assert Path("out").read_text() == "earlier" and not list(Path().glob(".*"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
def test_a_full_standard_output():
    with open("/dev/full", "w") as full:
        result = subprocess.run([HIERPARSE, "parse", DEV], stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (
        1,
        b"hierparse: <stdout>: No space left on device\n",
    )


def test_a_kill_during_writing(corpus):
    with subprocess.Popen([HIERPARSE, "parse", corpus, "-o", "out"]) as process:
        while process.poll() is None and not any(p.stat().st_size for p in Path().glob(".*.part")):
            time.sleep(0.005)
        process.kill()
    (part,) = Path().glob(".*.part")
    assert process.returncode == -signal.SIGKILL and "\troot\t" in part.read_text()
    assert Path("out").read_text() == "earlier"


def test_a_closed_pipe(corpus):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([HIERPARSE, "parse", corpus], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_an_output_that_is_the_input(joint_archive, tmp_path, capsys):
    path = tmp_path / "gold.conllu"
    path.write_bytes(DEV.read_bytes())
    assert main(["parse", str(path), "-o", str(path)]) == 1
    assert "would be lost" in capsys.readouterr().err
    with pytest.raises(HierparseError, match="would be lost"):
        allennlp("predict", joint_archive, path, "--use-dataset-reader", "--output-file", path)
    assert path.read_bytes() == DEV.read_bytes()


@pytest.mark.parametrize("config", ["compact.jsonnet", "wang_chang/basic.jsonnet"])
def test_a_loss_that_turns_nan(config, tmp_path, monkeypatch):
    def diverge(optimizer):
        for weight in optimizer.param_groups[0]["params"]:
            weight.data.fill_(float("nan"))

    monkeypatch.setattr("torch.optim.SGD.step", diverge)
    overrides = QUICK | {"trainer.optimizer": {"type": "sgd", "lr": 1}}
    with pytest.raises(HierparseError, match="diverged.*learning rate"):
        train(config, tmp_path / "run", overrides)


def test_mismatched_sizes(tmp_path):
    with pytest.raises(ConfigurationError, match="input size, but got 256 and 7"):
        train("compact.jsonnet", tmp_path / "run", {"model.encoder.input_dim": 7}, width=FULL_WIDTH)


def test_an_unset_variable(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("VECTORS_PATH", raising=False)
    arguments = [CONFIGS / "liu2019/tagger.jsonnet", "--train", TRAIN, "--dev", DEV, "-o", tmp_path]
    assert main(["jackknife", *map(str, arguments)]) == 1
    assert "undefined external variable: VECTORS_PATH" in capsys.readouterr().err


def test_no_folder_to_cache_in():
    script = (
        "import sys; from numba.core.caching import _CacheLocator\n"
        "def read_only(self): raise PermissionError\n"
        "_CacheLocator.ensure_cache_path = read_only\n"
        "from hierparse.annotation.decoding._compiled import COMPILER\n"
        "COMPILER.steps_left_in_python = 0\n"
        "from hierparse.commands import main; sys.exit(main(sys.argv[1:]))"
    )
    assert run("python", "-c", script, "parse", DEV).stdout.count("\troot\t") == 8
