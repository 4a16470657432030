import os
from pathlib import Path

import pytest
from filelock import FileLock

from tests.pretrained import make_fasttext, make_transformer
from tests.support import TRAIN, train


@pytest.fixture(scope="session", autouse=True)
def registered_plugin():
    import hierparse.plugin  # noqa: F401


@pytest.fixture(scope="session")
def data():
    """The folder of real treebanks and ELMo models."""
    if "HIERPARSE_DATA" not in os.environ:
        pytest.skip("HIERPARSE_DATA is not set")
    return Path(os.environ["HIERPARSE_DATA"])


@pytest.fixture(scope="session")
def train_once(tmp_path_factory):
    """Like `train`, but parallel test processes share the result."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def train_shared(name, config, *overrides, **variables):
        archive = shared / name / "run/model.tar.gz"
        with FileLock(shared / f"{name}.lock"):
            if not archive.exists():
                train(config, archive.parent, *overrides, **variables)
        return archive

    return train_shared


@pytest.fixture(scope="session")
def joint_archive(train_once):
    """default.jsonnet, trained until it has learned the fixtures."""
    overrides = {
        "trainer.num_epochs": 10,
        "trainer.learning_rate_scheduler.warmup_steps": 10,
        "data_loader.batch_sampler": {"type": "hierparse_cost", "max_words": 80, "min_batches": 8},
    }
    return train_once("joint", "default.jsonnet", overrides)


@pytest.fixture(scope="session")
def joint_export(tmp_path_factory, joint_archive):
    from hierparse.inference.archives import export_archive

    path = tmp_path_factory.mktemp("export") / "joint.hierparse"
    export_archive(joint_archive, path, int8=True)
    return path


@pytest.fixture(scope="session")
def segment_archive(train_once):
    return train_once("segment", "wang_chang/characters.jsonnet")


@pytest.fixture(scope="session")
def vectors_path(tmp_path_factory):
    """Vectors for a few training words, and for `zebra`, which no fixture has."""
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("4 3\nthe 1 0 0\ndog 0 2 0\ncat 0 2 1\nzebra -1 3 1\n")
    return path


@pytest.fixture(scope="session")
def raw_text(tmp_path_factory):
    from hierparse.treebank.conll import read_treebank

    path = tmp_path_factory.mktemp("raw") / "raw.txt"
    path.write_text("".join(" ".join(s.column("form")) + "\n" for s in read_treebank(TRAIN)) * 4)
    return path


@pytest.fixture(scope="session")
def bilm_archive(train_once, raw_text):
    overrides = {"trainer.num_epochs": 4, "data_loader.batch_size": 4, "model.window_size": 40}
    return train_once("bilm", "bilm_cpu.jsonnet", overrides, TRAIN_PATH=raw_text, DEV_PATH=raw_text)


@pytest.fixture(scope="session")
def fasttext_path(tmp_path_factory, raw_text):
    return make_fasttext(raw_text, tmp_path_factory.mktemp("fasttext") / "fasttext.bin")


@pytest.fixture(scope="session")
def transformer_path(tmp_path_factory):
    return make_transformer(tmp_path_factory.mktemp("transformer"))
