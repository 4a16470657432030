import shutil

import pytest
from filelock import FileLock

from hierparse.inference.archives import export_archive
from hierparse.treebank.conll import read_treebank, write_treebank
from tests.support import FRENCH, ROOT, TRAIN


def old_style(sentence):
    """The same trees with the labels of UD 1, as another treebank of English might have them."""
    renamed = {"obj": "dobj", "nsubj": "nsubj:old"}
    relations = [renamed.get(relation, relation) for relation in sentence.column("deprel")]
    return sentence.with_columns({"deprel": relations})


@pytest.fixture(scope="session")
def treebanks(tmp_path_factory):
    """Named in both of the ways that give a language."""
    folder = tmp_path_factory.mktemp("treebanks")
    for name in ("en", "fr", "UD_English-Old"):
        (folder / name).mkdir()
    shutil.copy(TRAIN, folder / "en/train.conllu")
    shutil.copy(FRENCH, folder / "fr/train.conllu")
    old = folder / "UD_English-Old/en_old-ud-train.conllu"
    write_treebank(map(old_style, read_treebank(TRAIN)), old)
    return folder


@pytest.fixture(scope="session")
def archive(train_once, treebanks, transformer_path):
    files = treebanks / "*/*.conllu"
    overrides = {"trainer.tokenizer.data_loader.max_passes": 15}
    config = ROOT / "tests/tiny_multilingual.jsonnet"
    variables = {"TRAIN_PATH": files, "DEV_PATH": files, "TRANSFORMER": transformer_path}
    return train_once("multilingual", config, overrides, width=48, **variables)


@pytest.fixture(scope="session")
def export(archive):
    path = archive.with_name("model.hierparse")
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            export_archive(archive, path, int8=True)
    return path
