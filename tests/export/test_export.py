"""An export is checked against the archive that it came from."""

import json
import zipfile

import numpy as np
import pytest

from hierparse import Parser
from hierparse.annotation.annotator import Annotator
from hierparse.commands import main
from hierparse.errors import InputError
from hierparse.record import FORMAT_VERSION
from hierparse.treebank.conll import read_treebank
from tests.support import DEV, TRAIN, run, sentence

ODD = sentence(f"Zebra @@PADDING@@ {'é語x' * 30} THE", upos="X NOUN X DET", xpos="X NN X DT")
LONG = sentence("the dog " * 20, upos="DET NOUN " * 20, xpos="DT NN " * 20)
SENTENCES = [*read_treebank(DEV), *read_treebank(TRAIN), ODD, LONG]


def export(archive, path, *options):
    return main(["export", str(archive), "-o", str(path), *options])


def scores_of(model, monkeypatch, alone=False):
    """Every score that reaches the annotator, by sentence, with relations for a fixed tree."""
    found, annotate = {}, Annotator.annotate

    def recording(self, sentences, scores, options):
        for row, one in enumerate(sentences):
            size = len(one)
            parts = [scores.tags[column][row, :size] for column in sorted(scores.tags)]
            if scores.tree:
                chain = np.tile(np.arange(scores.tree.arcs.shape[1] - 1), (len(sentences), 1))
                arcs = scores.tree.arcs[row, : size + 1, : size + 1]
                parts += [arcs[~np.eye(size + 1, dtype=bool)][size:]]  # no loop, nor ROOT's head
                parts += [scores.tree.relations(chain)[row, :size]]
            found[tuple(one.column("form"))] = [part / np.abs(part).max() for part in parts]
        return annotate(self, sentences, scores, options)

    with monkeypatch.context() as patch:
        patch.setattr(Annotator, "annotate", recording)
        parser = Parser.load(model, cuda_device=-1)
        for sentences in [[one] for one in SENTENCES] if alone else [SENTENCES]:
            list(parser.annotate(sentences))
    return np.concatenate([part.ravel() for key in sorted(found) for part in found[key]])


@pytest.mark.parametrize(
    "config",
    [
        "compact",
        "elmo",
        "liu2019/tagger",
        "liu2019/parser_elmo",
        "liu2019/table5_character_cnn",
        "wang_chang/pretrained",
    ],
)
def test_scores_equal_the_archives(config, shipped_archive, tmp_path, monkeypatch):
    archive = shipped_archive(f"{config}.jsonnet")
    full, small = tmp_path / "full", tmp_path / "small"
    assert export(archive, full) == export(archive, small, "--int8") == 0
    expected = scores_of(archive, monkeypatch)
    assert abs(scores_of(full, monkeypatch) - expected).max() < 1e-4
    in_8_bits = scores_of(small, monkeypatch)
    assert abs(in_8_bits - expected).max() < 0.1
    # Rounding to another scale would show as about 1e-2.
    assert abs(scores_of(small, monkeypatch, alone=True) - in_8_bits).max() < 1e-5
    assert small.stat().st_size < 0.35 * full.stat().st_size
    if config == "liu2019/parser_elmo":
        with pytest.raises(InputError, match="takes UPOS tags as input"):
            Parser.load(full).parse([["Dogs", "bark"]])


def test_exporting_prints_one_line(joint_archive, tmp_path, capfd):
    assert export(joint_archive, tmp_path / "model", "--int8") == 0
    Parser.load(tmp_path / "model").parse_text("Dogs bark.")
    printed = capfd.readouterr()
    assert printed.out == "" and printed.err.startswith("Wrote") and printed.err.count("\n") == 1


def test_the_annotation_equals_the_archives(joint_archive, tmp_path):
    assert export(joint_archive, tmp_path / "model") == 0
    results = [
        list(Parser.load(m).annotate(SENTENCES)) for m in (joint_archive, tmp_path / "model")
    ]
    assert results[0] == results[1]


def test_other_parts_are_refused_by_name(shipped_archive, tmp_path, capsys):
    archive = shipped_archive("allennlp_models/our_parser_stock_parts.jsonnet")
    assert export(archive, tmp_path / "model") == 1
    assert "'tokens.characters', which is a TokenChar" in capsys.readouterr().err
    assert not (tmp_path / "model").exists()


def test_onnxruntime_keeps_no_telemetry(joint_export, tmp_path, monkeypatch):
    """When it is on, it queues its events under the home folder."""
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI"):
        monkeypatch.delenv(name, raising=False)
    run("hierparse", "parse", "-m", joint_export, DEV, environment={"HOME": tmp_path})
    assert not list(tmp_path.rglob("*onnxruntime*"))


def test_a_cut_off_or_later_export_is_named(joint_export, tmp_path):
    (tmp_path / "cut").write_bytes(joint_export.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut: .*cut off"):
        Parser.load(tmp_path / "cut")
    with zipfile.ZipFile(tmp_path / "later", "w") as later:
        later.writestr("model.json", json.dumps({"format": FORMAT_VERSION + 1}))
    with pytest.raises(InputError, match="later: .*upgrade"):
        Parser.load(tmp_path / "later")


@pytest.mark.parametrize(
    ("text", "absent"), [("", "torch allennlp spacy"), ("Hi.", "torch allennlp")]
)
def test_parsing_imports_no_training_stack(joint_export, text, absent):
    script = (
        "import sys; from hierparse.commands import main\n"
        "assert main(['parse', '-m', sys.argv[1]]) == 0\n"
        "sys.exit(sorted(set(sys.argv[2:]) & set(sys.modules)) or 0)"
    )
    result = run(
        "python", "-c", script, joint_export, *absent.split(), input=text or DEV.read_text()
    )
    assert "\troot\t" in result.stdout and result.stderr == ""
