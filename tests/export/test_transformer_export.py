"""Exports that borrow a Hugging Face encoder, with `transformers` itself as the oracle."""

import gc
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
import torch
from huggingface_hub import constants
from transformers import AutoModel, XLMRobertaConfig

from hierparse import Parser
from hierparse.data import PieceIndexer
from hierparse.encoder import weights
from hierparse.encoder.runtime import Encoder
from hierparse.errors import Unavailable
from hierparse.export.transformer_graph import transformer_graph
from hierparse.inference.archives import export_archive
from hierparse.token_embedders import TransformerEmbedder
from hierparse.training.eight_bit_encoder import StoredEncoder
from hierparse.treebank.conll import read_treebank
from tests.pretrained import make_transformer
from tests.support import DEV, QUICK, load_config, train
from tests.token_embedders.embedding import Input

SENTENCES = [
    text.split(" ") for text in ("the dogs bark", "a \u200b cat", "the " * 40 + "x", "dog")
]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/hierparse"


@pytest.fixture(scope="module", params=["bert", "xlm-roberta"])
def folder(request, tmp_path_factory):
    """Its weights are large enough for attention to matter, and a few features dwarf the rest."""
    path = make_transformer(tmp_path_factory.mktemp("encoder"))
    config = AutoModel.from_pretrained(path).config
    sizes = {"hidden_size": 64, "intermediate_size": 96, "initializer_range": 0.1}
    config.update(sizes)
    if request.param == "xlm-roberta":
        config = XLMRobertaConfig(config.vocab_size, num_hidden_layers=2, pad_token_id=0, **sizes)
        config.num_attention_heads = 4
    torch.manual_seed(0)
    model = AutoModel.from_config(config)
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            parameter.data.normal_(std=0.2)
        if name == "embeddings.LayerNorm.bias":
            parameter.data[[3, 40]] = 12
    model.save_pretrained(path)
    return path


def built(folder, **options):
    embedder = TransformerEmbedder(str(folder), 4, max_length=16, **options).eval()
    return embedder, transformer_graph(embedder, PieceIndexer(str(folder), max_length=16))


def encoded(encoder, sentences):
    found = dict(encoder.encode(encoder.split(sentences)))
    return [found[k] for k in range(len(sentences))]


@pytest.mark.parametrize(
    "options", ["", "means: [[2], [1, 2]]", "trained_layers: 1", "adapter_rank: 4"]
)
def test_8_bits_stay_close_to_torch_in_long_sentences_too(folder, options):
    embed = Input(f"inputs.transformer('{folder}', {{ output_dim: 4, max_length: 16, {options} }})")
    for name, parameter in embed.embedder.encoder.named_parameters():
        parameter.data *= 1 + 0.5 * parameter.requires_grad
        if name.endswith(".up"):
            parameter.data.normal_(std=0.1)
    layers = []
    embed.embedder.standardiser.register_forward_pre_hook(lambda _, given: layers.append(given[0]))
    encoder = Encoder(*transformer_graph(embed.embedder, embed.reader.token_indexers["tokens"]))
    for words, found in zip(SENTENCES, encoded(encoder, SENTENCES), strict=True):
        embed(" ".join(words))
        assert np.abs(found - layers[-1].detach().numpy()).mean() < 0.02
        assert found.std() > 0.5


def test_a_sentence_gets_the_same_bits_in_any_batch_and_from_the_store(folder, tmp_path):
    embedder, (settings, graph) = built(folder, means=[[1, 2]])
    encoder, sentences = Encoder(settings, graph), [*SENTENCES, ["the", "cats", "a"], ["the"]]
    alone = [encoded(encoder, [words])[0] for words in sentences]
    assert all(map(np.array_equal, encoded(encoder, sentences), alone))

    embed = Input(
        f"inputs.transformer('{folder}', {{ output_dim: 4, max_length: 16, means: [[1, 2]] }})"
    )
    layers = []
    embed.embedder.standardiser.register_forward_pre_hook(lambda _, given: layers.append(given[0]))
    for is_new in (True, False):
        stored = embed.embedder.stand_in = StoredEncoder(
            settings, graph, [[1, 2]], tmp_path / "kept"
        )
        with mock.patch.object(
            stored.encoder, "_session", wraps=stored.encoder._session
        ) as session:
            embed(*map(" ".join, sentences))
        stored.close()
        assert session.run.called == is_new
        assert np.array_equal(layers[-1].numpy(), np.concatenate(alone).astype(np.float16))


def test_the_cache_is_enough_and_another_encoder_is_refused(
    transformer_path, tmp_path, cache, monkeypatch
):
    folder = shutil.copytree(transformer_path, tmp_path / "bert")
    archive = train("transformer.jsonnet", tmp_path / "run", QUICK, TRANSFORMER=folder)
    export_archive(archive, export := tmp_path / "export")
    graph = zipfile.ZipFile(export).read("transformer1.onnx")
    positions = AutoModel.from_pretrained(folder).embeddings.position_embeddings.weight
    assert positions.detach().numpy()[0].tobytes() not in graph

    gold = list(read_treebank(DEV))
    expected = list(Parser.load(export).annotate(gold))
    moved = folder.rename(tmp_path / "moved")
    assert list(Parser.load(export).annotate(gold)) == expected
    shutil.rmtree(cache)
    gc.collect()  # or an earlier parser would still lend its open encoder
    with pytest.raises(Unavailable, match="cannot be downloaded .* name that in HIERPARSE_ENCODER"):
        Parser.load(export)
    monkeypatch.setenv("HIERPARSE_ENCODER", str(make_transformer(tmp_path / "other")))
    with pytest.raises(
        Unavailable, match="other: it is not the .*bert that this model was trained"
    ):
        Parser.load(export)
    monkeypatch.setenv("HIERPARSE_ENCODER", str(moved))
    assert list(Parser.load(export).annotate(gold)) == expected


def test_a_killed_or_concurrent_first_use_leaves_one_whole_cache(folder, cache, caplog):
    _, (settings, graph) = built(folder)
    with mock.patch.object(weights, "in_8_bits", side_effect=KeyboardInterrupt):
        pytest.raises(KeyboardInterrupt, Encoder, settings, graph)
    assert [path.suffix for path in cache.iterdir() if path.is_dir()] == [".part"]
    caplog.clear()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: encoded(Encoder(settings, graph), SENTENCES)[0], range(4)))
    assert all(np.array_equal(found[0], other) for other in found) and len(caplog.messages) == 1
    (kept,) = (path for path in cache.iterdir() if path.is_dir())
    (kept / "pieces.npy").write_bytes(b"")
    with pytest.raises(Unavailable, match=f"{kept.name}: this copy .* run again"):
        Encoder(settings, graph)
    assert np.array_equal(encoded(Encoder(settings, graph), SENTENCES)[0], found[0])


def test_a_transformer_alone_exports_in_8_bits(transformer_path, tmp_path):
    config = load_config("transformer.jsonnet", TRANSFORMER=transformer_path).as_dict(quiet=True)
    indexer = config["dataset_reader"]["token_indexers"]["tokens"]["parts"]["transformer"]
    embedder = config["model"]["text_field_embedder"]["token_embedders"]["tokens"]["parts"][
        "transformer"
    ]
    overrides = QUICK | {
        **{f"{r}dataset_reader.token_indexers.tokens": indexer for r in ("", "validation_")},
        "model.text_field_embedder.token_embedders.tokens": embedder,
        "vocabulary": {},
    }
    archive = train(
        "transformer.jsonnet", tmp_path / "run", overrides, TRANSFORMER=transformer_path
    )
    export_archive(archive, tmp_path / "export", int8=True)
    gold = list(read_treebank(DEV))
    tags = [
        [s.column("upos") for s in Parser.load(m).annotate(gold)]
        for m in (archive, tmp_path / "export")
    ]
    assert np.mean(np.concatenate(tags[0]) == np.concatenate(tags[1])) > 0.9
