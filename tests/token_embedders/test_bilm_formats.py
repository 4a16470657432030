import json
import shutil
import zipfile

import numpy as np
import pytest
import torch
from allennlp.models import load_archive
from allennlp.modules.elmo import _ElmoBiLm, batch_to_ids
from allennlp.modules.elmo_lstm import ElmoLstm

from hierparse.errors import InputError
from hierparse.token_embedders.bilm.pretrained import read_bilm
from tests.pretrained import make_original_elmo
from tests.serving import url  # noqa: F401

SENTENCES = [["Árvíztűrő", "語", "x" * 80, "."], ["a"], ["two", "words"]]


@pytest.fixture
def original(tmp_path):
    return make_original_elmo(tmp_path)


@pytest.fixture
def manylangs(tmp_path):
    """A random model over words in the ELMoForManyLangs format."""
    torch.manual_seed(0)
    torch.save(ElmoLstm(6, 6, 10, 2).state_dict(), tmp_path / "encoder.pkl")
    weights = {
        "word_emb_layer.embedding.weight": (6, 3),
        "projection.weight": (6, 3),
        "projection.bias": (6,),
    }
    torch.save(
        {name: torch.randn(shape) for name, shape in weights.items()},
        tmp_path / "token_embedder.pkl",
    )
    (tmp_path / "word.dic").write_bytes(
        "<oov>\t0\n<bos>\t1\n<eos>\t2\n<pad>\t3\n\u3000\t4\na\t5\n".encode()
    )
    (tmp_path / "config.json").write_text(json.dumps({"config_path": "C:\\elsewhere\\sizes.json"}))
    encoder = {
        "name": "elmo",
        "projection_dim": 6,
        "dim": 10,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
    }
    tokens = {
        "name": "cnn",
        "activation": "relu",
        "filters": [],
        "n_highway": 0,
        "word_dim": 3,
        "char_dim": 0,
    }
    sizes = {"encoder": encoder, "token_embedder": tokens | {"max_characters_per_token": 50}}
    (tmp_path / "sizes.json").write_text(json.dumps(sizes))
    return tmp_path


def assert_equals_allennlp(location, options, weights):
    for words, found in zip(SENTENCES, read_bilm(location).embed(SENTENCES), strict=True):
        layers = _ElmoBiLm(str(options), str(weights))(batch_to_ids([words]))["activations"]
        torch.testing.assert_close(found, torch.cat(layers)[:, 1:-1], atol=1e-4, rtol=0)


@pytest.mark.parametrize("named", ["", "toy_options.json", "toy_weights.hdf5"])
def test_the_original_format_equals_allennlp(original, named):
    assert_equals_allennlp(
        original / named, original / "toy_options.json", original / "toy_weights.hdf5"
    )


def test_allennlps_toy_model_equals_allennlp(data):
    folder = data / "elmo/bilm-tf-toy"
    assert_equals_allennlp(folder, folder / "options.json", folder / "lm_weights.hdf5")


@pytest.mark.parametrize("name", ["en", "hu", "manylangs-toy"])
def test_real_models_equal_elmoformanylangs(data, name):
    folder = data / "elmo" / name
    sentences, expected = (
        json.loads((folder / "sentences.json").read_bytes()),
        np.load(folder / "expected.npz"),
    )
    assert sentences
    for index, found in enumerate(read_bilm(folder).embed(sentences)):
        np.testing.assert_allclose(found, expected[str(index)], atol=1e-4, rtol=0)


def test_the_manylangs_format_equals_allennlps_lstm(manylangs):
    weights, lstm = (
        torch.load(manylangs / "token_embedder.pkl"),
        ElmoLstm(6, 6, 10, 2, False, 0, 3, 3),
    )
    lstm.load_state_dict(torch.load(manylangs / "encoder.pkl"))
    tokens = (
        weights["word_emb_layer.embedding.weight"][[1, 5, 4, 0, 2]]
        @ weights["projection.weight"].t()
    )
    expected = lstm((tokens + weights["projection.bias"])[None], torch.ones(1, 5, dtype=torch.bool))
    (found,) = read_bilm(manylangs).embed([["a", "\u3000", "new"]])
    torch.testing.assert_close(found[1:], expected[:, 0, 1:-1])


@pytest.mark.parametrize("named", ["toy_options.json", "toy_weights.hdf5?download=1"])
def test_the_original_format_by_url(original, named, url):  # noqa: F811
    expected = read_bilm(original).embed(SENTENCES)
    torch.testing.assert_close(read_bilm(f"{url}/{named}").embed(SENTENCES), expected)
    (original / "toy_weights.hdf5").rename(original / "cut_weights.hdf5")
    (original / "cut_options.json").write_text("{")
    with pytest.raises(InputError, match=f"{url}/cut_options.json: it is cut off"):
        read_bilm(f"{url}/cut_weights.hdf5")


@pytest.mark.parametrize("model", ["manylangs", "original"])
@pytest.mark.parametrize("inside", ["", "hu/"])
def test_a_zipped_folder(model, inside, request, url):  # noqa: F811
    folder = request.getfixturevalue(model)
    expected, parts = read_bilm(folder).embed(SENTENCES), list(folder.iterdir())
    with zipfile.ZipFile(folder / "model.zip", "w") as archive:
        for part in parts:
            archive.write(part, inside + part.name)
    for location in (folder / "model.zip", f"{url}/model.zip"):
        torch.testing.assert_close(read_bilm(location).embed(SENTENCES), expected)


def test_a_fault_in_a_zip_names_the_zip_and_the_file(manylangs):
    with zipfile.ZipFile(manylangs / "model.zip", "w") as archive:
        archive.write(manylangs / "encoder.pkl", "encoder.pkl")
    with pytest.raises(InputError, match="model.zip/config.json: .*missing"):
        read_bilm(manylangs / "model.zip")


def test_our_archive_equals_the_model_that_allennlp_loads(bilm_archive):
    expected = load_archive(bilm_archive).model.eval().bilm.embed(SENTENCES)
    torch.testing.assert_close(read_bilm(bilm_archive).embed(SENTENCES), expected)
    torch.testing.assert_close(read_bilm(bilm_archive.parent).embed(SENTENCES), expected)


@pytest.mark.parametrize("damage", ["missing", "cut"])
@pytest.mark.parametrize(
    ("model", "name"),
    [
        *(
            ("manylangs", n)
            for n in ("encoder.pkl", "token_embedder.pkl", "word.dic", "config.json")
        ),
        ("original", "toy_weights.hdf5"),
        ("original", "toy_options.json"),
    ],
)
def test_a_damaged_file_is_named(model, name, damage, request):
    path = request.getfixturevalue(model) / name
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[:-4] if name == "word.dic" else path.read_bytes()[:30])
    with pytest.raises(InputError, match=name.removeprefix("toy_").removeprefix("weights")):
        read_bilm(path.parent)


def test_mismatched_sizes_name_both_files(manylangs):
    sizes = manylangs / "sizes.json"
    sizes.write_text(sizes.read_text().replace('"dim": 10', '"dim": 11'))
    with pytest.raises(InputError, match=r"encoder.pkl \(with the sizes in sizes.json\)"):
        read_bilm(manylangs)


def test_a_weight_file_cannot_run_code(manylangs):
    class CopiesAFile:
        def __reduce__(self):
            return shutil.copy, (str(manylangs / "word.dic"), str(manylangs / "copied"))

    torch.save({"weight": CopiesAFile()}, manylangs / "encoder.pkl")
    with pytest.raises(InputError, match="encoder.pkl"):
        read_bilm(manylangs)
    assert not (manylangs / "copied").exists()


def test_other_archives_are_refused(joint_archive, bilm_archive, tmp_path):
    with pytest.raises(InputError, match="hierparse_biaffine_parser model, not a hierparse_bilm"):
        read_bilm(joint_archive)
    (tmp_path / "cut.tar.gz").write_bytes(bilm_archive.read_bytes()[:5000])
    with pytest.raises(InputError, match="cut.tar.gz: .*cut off"):
        read_bilm(tmp_path / "cut.tar.gz")
