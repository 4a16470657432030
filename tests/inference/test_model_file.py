"""Models as they arrive: repacked, damaged, or no models at all."""

import gzip
import io
import json
import os
import resource
import shutil
import tarfile
import tempfile

import pytest
import torch
from allennlp.models import load_archive
from allennlp.nn import Activation

from hierparse import Parser
from hierparse.commands import main
from hierparse.commands.calibrate import calibrate
from hierparse.commands.info import describe
from hierparse.data.archive_guard import guarded
from hierparse.errors import InputError
from hierparse.inference.archives import export_archive
from hierparse.inference.model_file import open_model
from hierparse.record import ARCHIVE_PATH
from hierparse.token_embedders.bilm.pretrained import read_bilm
from tests.repacking import members_of, with_json, write_tar, write_zip
from tests.support import DEV, ROOT, STORED, TINY, TRAIN, allennlp, record_of, run, train

PARSER, BILM = (ROOT / f"fixtures/stored/{name}.tar.gz" for name in ("biaffine_parser", "bilm"))


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def with_a_flipped_weight(archive, folder):
    """A copy that decompresses, so that only the checksum can tell."""
    with tarfile.open(archive) as members:
        weights = members.getmember("weights.th")
    content = bytearray(gzip.decompress(archive.read_bytes()))
    content[weights.offset_data + weights.size // 2] ^= 1
    path = folder / "flipped.tar.gz"
    path.write_bytes(gzip.compress(content)[:-8] + archive.read_bytes()[-8:])
    return path


@pytest.mark.parametrize(
    ("archive", "read"),
    [
        (PARSER, Parser.load),
        (PARSER, load_archive),
        (PARSER, lambda path: allennlp("evaluate", path, DEV)),
        (PARSER, lambda path: allennlp("predict", path, DEV, "--use-dataset-reader")),
        (PARSER, lambda path: calibrate(path, DEV, path.with_name("calibrated"))),
        (PARSER, record_of),
        (BILM, read_bilm),
    ],
)
def test_a_flipped_bit_is_refused(archive, read, tmp_path, temporary):
    with pytest.raises(InputError, match="flipped.tar.gz: .*damaged .CRC check failed"):
        read(with_a_flipped_weight(archive, tmp_path))
    assert not list(temporary.glob("tmp*"))


def test_a_flipped_bit_is_refused_when_the_archive_imports_the_plugin(tmp_path):
    script = (
        "import gc, sys; gc.disable(); from allennlp.models import load_archive\n"
        "try: load_archive(sys.argv[1])\n"
        "except ValueError as error: print(error)\n"
        "print(type(load_archive(sys.argv[2]).model).__name__)"
    )
    printed = run("python", "-c", script, with_a_flipped_weight(PARSER, tmp_path), PARSER).stdout
    assert "CRC check failed" in printed and printed.endswith("BiaffineParser\n")


def test_a_calibrated_archive_can_go_through_a_descriptor(tmp_path):
    calibrate(PARSER, DEV, tmp_path / "file.tar.gz")
    assert b".part" not in (tmp_path / "file.tar.gz").read_bytes()[:100]
    with (tmp_path / "log").open("wb") as log:
        calibrate(PARSER, DEV, f"/dev/fd/{log.fileno()}")
    contents = {gzip.decompress((tmp_path / name).read_bytes()) for name in ("log", "file.tar.gz")}
    assert len(contents) == 1


def test_a_full_temporary_folder_is_blamed(temporary):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    Parser.load(PARSER)  # all is imported before the limit applies
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        with pytest.raises(InputError, match="temporary: no room .* set TMPDIR"):
            Parser.load(PARSER)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(temporary.glob("tmp*"))


def without(model, part):
    return {name: content for name, content in members_of(model).items() if part not in name}


def cut_off(model, part):
    members = members_of(model)
    return members | {part: members[part][: len(members[part]) // 2]}


LEMMAS, ELMO_EXPORT = STORED / "lemmas.tar.gz", STORED / "elmo_export.hierparse"
FOREIGN = {"dataset_reader": "sequence_tagging", "model": {"type": "simple_tagger"}}
NO_MODELS = {
    "not a model archive: it has no config.json": (write_tar, {"notes.txt": b"a"}),
    "not a model archive: it has no vocabulary": (write_tar, without(LEMMAS, "vocabulary")),
    "not a model archive: it has no weights.th": (write_tar, without(LEMMAS, "weights")),
    "weights.th: the weights are cut off": (write_tar, cut_off(LEMMAS, "weights.th")),
    "config.json: it is not JSON": (write_tar, cut_off(LEMMAS, "config.json")),
    "not the config of a model": (write_tar, members_of(LEMMAS) | {"config.json": b"[]"}),
    "its record is damaged (JSON": (write_tar, cut_off(LEMMAS, ARCHIVE_PATH)),
    "its record is damaged (Type": (
        write_tar,
        with_json(members_of(LEMMAS), ARCHIVE_PATH, {"codecs": 5}),
    ),
    "its record is damaged (Value": (
        write_zip,
        with_json(members_of(ELMO_EXPORT), "model.json", {"decoder": "x"}),
    ),
    "it holds a simple_tagger model": (
        write_tar,
        without(PARSER, "_labels") | {"config.json": json.dumps(FOREIGN).encode()},
    ),
    "not an exported model: it has no model.json": (write_zip, {"notes.txt": b"a"}),
    "its record is damaged (KeyError": (write_zip, {"model.json": b"{}"}),
    **{
        f"the export is damaged: it has no {graph}.onnx": (write_zip, without(ELMO_EXPORT, graph))
        for graph in ("embedder", "context", "encoder", "relations")
    },
}


def message_of(capsys, *arguments):
    assert main(list(map(str, arguments))) == 1
    (message,) = capsys.readouterr().err.splitlines()
    return message


@pytest.mark.parametrize("cause", NO_MODELS)
def test_info_and_parse_say_the_same_of_what_is_no_model(cause, tmp_path, capsys):
    write, members = NO_MODELS[cause]
    path = write(tmp_path / "model", members)
    message = message_of(capsys, "info", path)
    assert message.startswith(f"hierparse: {path}") and cause in message
    assert message_of(capsys, "parse", "-m", path, DEV) == message


def test_a_folder_or_a_text_is_no_model(tmp_path, capsys):
    assert "not a model archive: it has no config.json" in message_of(capsys, "info", tmp_path)
    assert f"{DEV}: not a model archive" in message_of(capsys, "info", DEV)


@pytest.mark.parametrize(
    ("write", "members"),
    [
        (write_tar, without(LEMMAS, "token_characters")),
        (write_tar, with_json(members_of(LEMMAS), "config.json", {"model.arc_dim": 3})),
        (write_zip, cut_off(ELMO_EXPORT, "encoder.onnx")),
        (write_zip, with_json(members_of(ELMO_EXPORT), "model.json", {"inputs": []})),
        (write_zip, without(STORED / "segment_export.hierparse", "context")),
    ],
)
def test_parts_that_do_not_fit_get_one_line(write, members, tmp_path, capsys):
    path = write(tmp_path / "model", members)
    assert f"{path}: it cannot be loaded" in message_of(capsys, "parse", "-m", path, DEV)


def test_any_flipped_bit_in_an_exports_directory_is_refused_or_harmless(tmp_path):
    content, path = ELMO_EXPORT.read_bytes(), tmp_path / "flipped"
    with open_model(ELMO_EXPORT) as whole:
        expected = whole.record, whole.graphs
    refused = 0
    for bit in range(8 * content.index(b"PK\x01\x02"), 8 * len(content), 3):
        flipped = bytearray(content)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        try:
            with open_model(path) as model:
                assert (model.record, model.graphs) == expected
        except InputError as error:
            assert "damaged" in error.cause
            refused += 1
    assert refused > 100


def test_an_export_knows_that_it_needs_its_context_graph(tmp_path):
    export_archive(STORED / "segment_parser.tar.gz", tmp_path / "export")
    with pytest.raises(InputError, match="it has no context.onnx"):
        Parser.load(write_zip(tmp_path / "part", without(tmp_path / "export", "context")))


def as_macos_packs(model):
    members = {f"./{name}": content for name, content in members_of(model).items()}
    extras = ("/._".join(name.rsplit("/", 1)) for name in members)
    return dict.fromkeys(extras, b"\x00\x05\x16\x07\xff") | members


@pytest.mark.parametrize("name", ["fasttext.tar.gz", "fine_tuned.tar.gz", "int8_export.hierparse"])
def test_a_repacked_model_is_the_same_model(name, tmp_path):
    write = write_zip if "export" in name else write_tar
    models = write(tmp_path / name, as_macos_packs(STORED / name)), STORED / name
    repacked, stored = ({**describe(model), "megabytes": 0} for model in models)
    assert repacked == stored
    repacked, stored = (Parser.load(m).parse([["Dogs", "bark"]], confidence=True) for m in models)
    assert repacked == stored


def test_a_repacked_bilm_is_the_same_bilm(tmp_path):
    models = write_tar(tmp_path / "bilm", as_macos_packs(BILM)), BILM
    repacked, stored = (read_bilm(model).embed([["Dogs"]])[0] for model in models)
    assert repacked.equal(stored)


def test_a_runs_folder_packed_with_its_hard_links_opens(tmp_path):
    shutil.unpack_archive(LEMMAS, run := tmp_path / "run")
    os.link((run / "weights.th").rename(run / "a_checkpoint.th"), run / "best.th")
    packed = shutil.make_archive(tmp_path / "packed", "gztar", run)
    assert Parser.load(packed).parse([["Dogs"]]) == Parser.load(run).parse([["Dogs"]])


def test_an_archive_names_no_folder_that_it_was_trained_from(tmp_path, vectors_path):
    words = "model.text_field_embedder.token_embedders.tokens.parts.words"
    overrides = {f"{words}.pretrained_file": str(vectors_path), f"{words}.embedding_dim": 3}
    first = train(TINY, tmp_path / "first", overrides | {"trainer.num_epochs": 1}, DEV_PATH="")
    for archive in (first, train("finetune.jsonnet", tmp_path / "second", MODEL_PATH=first.parent)):
        config = members_of(archive)["config.json"].decode()
        assert '"train.conllu"' in config and "/" not in config
        assert str(tmp_path.parent).encode() not in gzip.decompress(archive.read_bytes())
        assert str(TRAIN) in (archive.parent / "config.json").read_text()  # for --recover


def test_a_file_from_outside_the_run_is_archived_inside(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    overrides = {"trainer.num_epochs": 1, "include_in_archive": ["../notes.txt", str(DEV), "*.log"]}
    archive = train(TINY, tmp_path / "run", overrides)
    assert {"notes.txt", "dev.conllu", "out.log"} <= set(members_of(archive))
    assert describe(archive)["kind"] == "archive"


def test_torchs_own_activations_and_its_old_weight_format_load(tmp_path):
    members = members_of(LEMMAS)
    weights = torch.load(io.BytesIO(members["weights.th"]))
    torch.save(weights, old := io.BytesIO(), _use_new_zipfile_serialization=False)
    path = write_tar(tmp_path / "model", members | {"weights.th": old.getvalue()})
    assert Parser.load(path).parse([["Dogs"]]) == Parser.load(LEMMAS).parse([["Dogs"]])
    with guarded():
        assert Activation.by_name("torch.nn.SiLU") is torch.nn.SiLU
