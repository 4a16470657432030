"""Runs each page's examples in order, among the files that they name, with training cut short.

A block whose first line is `# Needs ...` is left out. One whose first line is a comment with a
file's name is saved under that name. Any other jsonnet is trained.
"""

import gzip
import lzma
import re
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from allennlp.common import Params, Registrable

from benchmarks.raw_text import running_text
from hierparse.experiments.training import own_logging
from hierparse.treebank.conll import read_treebank
from tests.docs.shell import run_script
from tests.serving import url  # noqa: F401
from tests.support import CONFIGS, DEV, ROOT, TRAIN, shrink, train

SHORT = {"trainer.num_epochs": 1, "data_loader.batch_sampler.large_treebank": 1}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    blocks = re.findall(r"(?ms)^ *```(sh|python|jsonnet)\n(.*?)^ *```$", page.read_text("utf-8"))
    return [(kind, dedent(code)) for kind, code in blocks if not re.match(r" *# Needs ", code)]


@pytest.fixture
def short_training(monkeypatch):
    from_file = Params.from_file

    def shortened(*args, **kwargs):
        params = from_file(*args, **kwargs)
        if "trainer" not in params:  # it is a study, whose configs come here too
            return params
        params.params["trainer"]["num_epochs"] = 1
        sampler = params.params["data_loader"].get("batch_sampler", {})
        sampler.update({name: 1 for name in ("min_batches", "large_treebank") if name in sampler})
        shrink(params.params)
        if "passes" in params.params["data_loader"]:
            params.params["data_loader"]["max_passes"] = 1
        return params

    monkeypatch.setattr(Params, "from_file", shortened)


@pytest.fixture
def own_registry(monkeypatch):
    """What an example registers is forgotten afterwards."""
    for base, names in list(Registrable._registry.items()):
        monkeypatch.setitem(Registrable._registry, base, dict(names))


@pytest.fixture
def users_files(tmp_path, monkeypatch, joint_archive, joint_export, bilm_archive, vectors_path):
    treebanks = "dev test in gold predicted baseline system ud-dev ud-test".split()
    text = running_text(read_treebank(DEV)).encode()
    lines = "".join(" ".join(s.column("form")) + "\n" for s in read_treebank(TRAIN)).encode()
    files = {
        **{f"{name}.conllu": DEV for name in treebanks},
        **{f"{name}.conllu": TRAIN for name in ("train", "ud-train")},
        **{f"{name}.txt": text for name in ("in", "news", "test", "held_out")},
        **{f"{name}.tar.gz": joint_archive for name in ("tagger", "parser", "tokenizer")},
        "hungarian.hierparse": joint_export,
        "elmo/hu/model.tar.gz": bilm_archive,
        "vectors.txt.gz": gzip.compress(vectors_path.read_bytes()),
        "in.jsonl": b'{"words": ["Dogs", "bark"]}\n',
        "posts.csv": b"id,body,year\np17,The old woman smiled.,1990\n",
        "letters/anna.txt": b"The dog chased a cat.\n",
        "corpus.conllu": TRAIN,
        "corpus.txt": b"Seven ducks swam across the cold lake.\n",
        "corpus/a.txt.gz": gzip.compress(text),
        "corpus/b.txt.xz": lzma.compress(lines),
    }
    for language in ("hu", "en", "fr"):
        files |= {f"{language}/{name}.conllu": DEV for name in ("test", "baseline", "system")}
        files[f"{language}/train.conllu"] = TRAIN
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        save(name, content if isinstance(content, bytes) else content.read_bytes())
    shutil.copytree(CONFIGS, "configs")


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


@pytest.mark.usefixtures("users_files", "short_training", "own_registry")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.stem)
def test_a_pages_examples_run(page, url, joint_archive, transformer_path):  # noqa: F811
    if not any("-s run" in code for _, code in examples(page)):
        save("run/model.tar.gz", joint_archive.read_bytes())
    exported, python_names = {}, {}
    for number, (language, code) in enumerate(examples(page)):
        code = re.sub(r"(?m)^UD=https://\S+", f"UD={url}/ud", code)
        assert "://" not in code.replace(url, "")
        if named := re.match(r"(?:#|//) (\S+\.(?:py|jsonnet))\n", code):
            save(named[1], code.encode())
        elif language == "sh":
            exported = run_script(code, exported)
        elif language == "python":
            with own_logging():
                exec(code, python_names)
        else:
            config = Path(f"configs/{number}.jsonnet").absolute()
            save(config, code.encode())
            train(config, Path(f"run_{number}"), SHORT, TRANSFORMER=transformer_path)
