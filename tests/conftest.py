import gc
import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from hierparse.annotation.decoding._compiled import COMPILER
from hierparse.files import model_archive
from tests.pretrained import make_fasttext, make_transformer
from tests.support import FULL_WIDTH, TRAIN, load_config, train

os.environ["HF_HUB_OFFLINE"] = "1"  # no test may need the network
gc.disable()  # until all is imported, which every collection would walk through


@pytest.fixture(scope="session", autouse=True)
def registered_plugin(tmp_path_factory):
    import huggingface_hub.constants

    if importlib.util.find_spec("allennlp"):  # which the plain install lacks
        importlib.import_module("hierparse.plugin")

    # Random encoders stay out of the user's cache, in other processes too.
    cache = str(tmp_path_factory.mktemp("encoders"))
    os.environ["HF_ASSETS_CACHE"] = huggingface_hub.constants.HF_ASSETS_CACHE = cache
    model_archive.COMPRESSION_LEVEL = 0  # a tenth of the tests' time would go to gzip
    COMPILER.steps_left_in_python = 0  # so that no test depends on those before it
    gc.freeze()
    gc.enable()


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

    def train_shared(name, config, *overrides, lent_files=(), **variables):
        """The run gets copies of `lent_files` as its variables, and they are gone afterwards."""
        archive, lent = shared / name / "run/model.tar.gz", shared / name / "files"
        with FileLock(shared / f"{name}.lock"):
            if not archive.exists():
                lent.mkdir(parents=True, exist_ok=True)
                variables |= {
                    key: shutil.copy(path, lent) for key, path in dict(lent_files).items()
                }
                train(config, archive.parent, *overrides, **variables)
                shutil.rmtree(lent)
        return archive

    return train_shared


@pytest.fixture(scope="session")
def joint_archive(train_once):
    """default.jsonnet with narrow layers, trained until it has learned the fixtures."""
    overrides = {
        "trainer.num_epochs": 10,
        "trainer.learning_rate_scheduler.warmup_steps": 10,
        "data_loader.batch_sampler": {"type": "hierparse_cost", "max_words": 80, "min_batches": 8},
        "trainer.tokenizer.data_loader.max_passes": 30,
    }
    return train_once("joint", "default.jsonnet", overrides, width=64)


@pytest.fixture(scope="session")
def joint_export(tmp_path_factory, joint_archive):
    from hierparse.inference.archives import export_archive

    path = tmp_path_factory.mktemp("export") / "joint.hierparse"
    export_archive(joint_archive, path, int8=True)
    return path


@pytest.fixture(scope="session")
def shipped_archive(train_once, vectors_path, fasttext_path, bilm_archive, transformer_path):
    """Trains a shipped config at its own sizes, and with its own loader, for one short epoch."""

    def train_shipped(config):
        files = {
            "VECTORS_PATH": vectors_path,
            "FASTTEXT_PATH": fasttext_path,
            "ELMO_PATH": bilm_archive,
            "WORD_ELMO_PATH": bilm_archive,
            "SILVER_PATH": TRAIN,
        }
        loader = load_config(config, TRANSFORMER=transformer_path, **files)["data_loader"]
        overrides = {"trainer.num_epochs": 1} | {
            f"data_loader.batch_sampler.{option}": value
            for option, value in {"min_batches": 2, "large_treebank": 4}.items()
            if option in loader["batch_sampler"]
        }
        name = config.replace("/", "_")
        return train_once(
            name,
            config,
            overrides,
            lent_files=files,
            width=FULL_WIDTH,
            TRANSFORMER=transformer_path,
        )

    return train_shipped


@pytest.fixture(scope="session")
def segment_archive(shipped_archive):
    return shipped_archive("wang_chang/characters.jsonnet")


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
