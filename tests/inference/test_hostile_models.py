"""A model file is data. Each of these would create a file called `marker` if it were obeyed."""

import io
import json
import pickle
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
import spacy
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from allennlp.models import load_archive
from transformers import AutoConfig

from hierparse import Parser
from hierparse.data.archive_guard import guarded
from hierparse.data.tensor_files import read_tensors
from hierparse.errors import HierparseError
from hierparse.files import model_archive
from hierparse.record import ARCHIVE_PATH
from hierparse.token_embedders.bilm.pretrained import read_bilm
from tests.repacking import members_of, with_json, write_tar
from tests.support import DEV, STORED, allennlp, train

PARSER, FINE_TUNED = (members_of(STORED / f"{name}.tar.gz") for name in ("lemmas", "fine_tuned"))
WRITER = {"type": "logging.FileHandler", "filename": "marker"}
MAKES_MARKER = "open('marker', 'w').close()\n"


def in_spacy(model):
    nlp = spacy.blank("xx")
    nlp.add_pipe("hierparse", config={"model": str(model)})
    nlp("Dogs bark.")


def fine_tune(model):
    train("finetune.jsonnet", Path(tempfile.mkdtemp()), MODEL_PATH=model)


ROUTES = {
    "Parser": Parser.load,
    "spaCy": in_spacy,
    "fine-tuning": fine_tune,
    "load_archive": load_archive,
}
each_route = pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)


@pytest.fixture(autouse=True)
def no_marker_is_made(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    assert not list(tmp_path.rglob("marker"))


def assert_refused(route, members, cause, *special_members):
    with pytest.raises(HierparseError, match=cause):
        route(write_tar(Path("model.tar.gz").absolute(), members, *special_members))


def special(name, kind, target=""):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, str(target)
    return member


class Program:
    def __reduce__(self):
        return exec, (MAKES_MARKER,)


def saved(weights, **options):
    torch.save(weights, stream := io.BytesIO(), **options)
    return stream.getvalue()


@pytest.mark.parametrize("route", [*ROUTES.values(), read_bilm], ids=[*ROUTES, "ELMo"])
def test_nothing_but_plain_files_inside_the_folder_is_extracted(route, tmp_path):
    cause = "is not a plain file inside the archive"
    for name in ("../marker", "vocabulary/../../marker", str(tmp_path / "marker")):
        assert_refused(route, PARSER | {name: b""}, cause)
    through_link = PARSER | {"out/marker": b""}
    assert_refused(route, through_link, cause, special("out", tarfile.SYMTYPE, tmp_path))
    assert_refused(route, PARSER, cause, special("fifo", tarfile.FIFOTYPE))
    Path("kept").write_text("mine")
    link = special("config.json", tarfile.LNKTYPE, tmp_path / "kept")
    assert_refused(route, PARSER, cause, link)
    assert Path("kept").read_text() == "mine"


def test_an_archive_that_would_fill_the_disk_is_refused(monkeypatch):
    monkeypatch.setattr(model_archive, "MAX_UNPACKED_BYTES", 10_000)
    assert_refused(Parser.load, PARSER, "unpacks to over the limit")


@each_route
def test_no_inner_archive_is_unpacked(route, tmp_path, monkeypatch):
    monkeypatch.setattr("allennlp.common.file_utils.CACHE_DIRECTORY", str(tmp_path / "cache"))
    inner = write_tar(tmp_path / "inner.tar.gz", PARSER | {"marker": b""})
    others = {name: part for name, part in PARSER.items() if not name.startswith("vocabulary")}
    changes = {"model.vocab": {"type": "from_files", "directory": str(inner)}}
    for members in (
        others | {"vocabulary": inner.read_bytes()},
        with_json(PARSER, "config.json", changes),
    ):
        with pytest.raises((HierparseError, ConfigurationError, TypeError)):
            route(write_tar(tmp_path / "model.tar.gz", members))


@each_route
def test_the_config_is_not_run_as_jsonnet(route):
    program = b"local secret = std.extVar('PATH');" + PARSER["config.json"]
    assert_refused(route, PARSER | {"config.json": program}, "config.json: it is not JSON")


@each_route
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"validation_dataset_reader": WRITER}, "'logging.FileHandler' as a DatasetReader"),
        ({"model.tagger.encoder": WRITER}, "'logging.FileHandler' as a Seq2SeqEncoder"),
        ({"model.encoder": "stranger.Encoder"}, "'stranger.Encoder', which is not imported"),
        (
            {"model.encoder": {"type": "hierparse.files.writing.Path"}},
            "as a Seq2SeqEncoder, which that is not",
        ),
    ],
    ids=["reader", "nested", "import", "through our module"],
)
def test_a_type_is_a_known_component(route, changes, cause):
    Path("stranger.py").write_text(MAKES_MARKER)
    assert_refused(route, with_json(PARSER, "config.json", changes), cause)


@each_route
@pytest.mark.parametrize("part", ["recipe.reader", "recipe.model.encoder"])
def test_the_same_holds_in_a_records_recipe(route, part):
    assert_refused(route, with_json(FINE_TUNED, ARCHIVE_PATH, {part: WRITER}), "FileHandler")


def test_a_recipe_names_no_further_file_to_read():
    reader = {"type": "hierparse_continued", "pretrained_file": "missing"}
    members = with_json(FINE_TUNED, ARCHIVE_PATH, {"recipe.reader": reader})
    assert_refused(Parser.load, members, "without the recipe of its original")
    option = "recipe.model.text_field_embedder.token_embedders.tokens.parts.words.pretrained_file"
    members = with_json(FINE_TUNED, ARCHIVE_PATH, {option: "missing"})
    assert Parser.load(write_tar(Path("model"), members)).parse([["Dogs"]])[0][0]["head"] == 0


@pytest.mark.parametrize("part", ["validation_data_loader", "evaluation"])
def test_the_same_holds_for_what_allennlp_evaluate_builds(part):
    members = with_json(PARSER, "config.json", {part: WRITER})
    assert_refused(lambda model: allennlp("evaluate", model, DEV), members, "FileHandler")


def test_a_dotted_type_of_a_package_that_the_user_named_loads():
    Path("named_parts").mkdir()
    Path("named_parts/__init__.py").touch()
    Path("named_parts/encoders.py").write_text(
        "from hierparse.plugin import BiLstmEncoder\nclass Mine(BiLstmEncoder): pass"
    )
    members = with_json(PARSER, "config.json", {"model.encoder.type": "named_parts.encoders.Mine"})
    assert_refused(Parser.load, members, "name its package")
    Path(".allennlp_plugins").write_text("named_parts")
    assert Parser.load("model.tar.gz").parse([["Dogs"]])[0][0]["head"] == 0
    del sys.modules["named_parts"], sys.modules["named_parts.encoders"]


@each_route
def test_weights_are_nothing_but_tensors(route):
    members = PARSER | {"weights.th": saved({"root": Program()})}
    assert_refused(route, members, "weights.th: .* more than plain tensors .*exec")


def test_elmo_weights_are_nothing_but_tensors():
    members = members_of(STORED / "bilm.tar.gz") | {"weights.th": saved({"bilm.x": Program()})}
    assert_refused(read_bilm, members, "more than plain tensors")
    for content in (
        pickle.dumps(Program()),
        saved(Program(), _use_new_zipfile_serialization=False),
    ):
        Path("encoder.pkl").write_bytes(content)
        with pytest.raises(HierparseError, match="more than plain tensors"):
            read_tensors("encoder.pkl")


@pytest.mark.parametrize("options", [{}, {"trust_remote_code": True}], ids=["unset", "asked for"])
def test_a_transformers_own_code_is_never_run(options, monkeypatch, tmp_path):
    monkeypatch.setattr("builtins.input", lambda _: "y")  # as a text that starts with a y would
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path))
    folder = shutil.copytree(STORED / "encoder", tmp_path / "remote")
    (folder / "own.py").write_text(MAKES_MARKER)
    own_code = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(own_code))
    embedder = {"type": "pretrained_transformer", "model_name": str(folder)}
    changes = {
        "model.text_field_embedder.token_embedders.tokens": embedder
        | {"transformer_kwargs": options}
    }
    assert_refused(Parser.load, with_json(PARSER, "config.json", changes), "code")


def test_nor_is_it_run_by_a_part_that_asks_transformers_itself(monkeypatch, tmp_path):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path))
    Path("own.py").write_text(MAKES_MARKER)
    Path("config.json").write_text(json.dumps({"auto_map": {"AutoConfig": "own.Config"}}))
    with guarded(), pytest.raises(HierparseError, match="code that comes with a transformer"):
        AutoConfig.from_pretrained(tmp_path, trust_remote_code=True)


def test_a_users_own_config_and_files_are_not_limited():
    """Not even just after a refusal."""
    assert_refused(
        Parser.load, with_json(PARSER, "config.json", {"dataset_reader": WRITER}), "File"
    )
    torch.save({"path": Path("mine")}, "state")
    assert torch.load("state", weights_only=False) == {"path": Path("mine")}
    assert DatasetReader.from_params(Params({"type": "collections.OrderedDict", "a": 1})) == {
        "a": 1
    }
