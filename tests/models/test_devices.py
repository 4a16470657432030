"""A GPU against the CPU, and bfloat16 against float32. Without a GPU, its tests are skipped."""

import copy

import pytest
import torch
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import move_to_device

from hierparse import Parser
from hierparse.models import sentence_model
from hierparse.modules import bfloat16
from hierparse.treebank.conll import read_treebank
from tests.support import DEV, TRAIN, load_config, train

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
OPTIONS = [{}, {"minimum_risk": True}, {"keep_annotation": True}]
IN_BFLOAT16 = ["default", "liu2019/tagger_elmo", "transformer", "bilm_cpu"]


@pytest.fixture
def untrained(bilm_archive, transformer_path, vectors_path, raw_text):
    """Builds a config's model, with all that is random in training off, and one batch."""

    def build(config, in_bfloat16):
        source = raw_text if config == "bilm_cpu" else TRAIN
        paths = {"ELMO_PATH": bilm_archive, "VECTORS_PATH": vectors_path, "TRAIN_PATH": source}
        params = load_config(f"{config}.jsonnet", TRANSFORMER=transformer_path, **paths)
        reader = DatasetReader.from_params(params["dataset_reader"])
        instances = list(reader.read(source))
        for instance in instances:
            reader.apply_token_indexers(instance)
        vocab, batch = Vocabulary.from_instances(instances), Batch(instances[:4])
        batch.index_instances(vocab)
        assert params["model"].get("bfloat16", False) == (config in IN_BFLOAT16)
        if config in IN_BFLOAT16:
            params["model"]["bfloat16"] = in_bfloat16
        torch.manual_seed(0)
        model = Model.from_params(params["model"], vocab=vocab)
        for layer in model.modules():
            for name in ("p", "rate", "dropout", "weight_dropout", "unknown_rate"):
                if isinstance(getattr(layer, name, None), float):
                    setattr(layer, name, 0.0)
        return model.train(), batch.as_tensor_dict()

    return build


def gradient(model, batch, device="cpu"):
    model = copy.deepcopy(model).to(device)
    model(**move_to_device(batch, torch.device(device)))["loss"].backward()
    return torch.cat([p.grad.flatten() for p in model.parameters() if p.grad is not None]).cpu()


def distance(found, expected):
    return float((found - expected).norm() / expected.norm())


def annotation(archive, device, options):
    return list(Parser.load(archive, cuda_device=device).annotate(read_treebank(DEV), **options))


@pytest.mark.parametrize("config", IN_BFLOAT16)
def test_bfloat16_gives_nearly_the_same_gradient(config, untrained, monkeypatch):
    if not torch.backends.mkldnn.is_available() or not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("this processor can neither run nor emulate bfloat16")
    monkeypatch.setattr(bfloat16, "processor_has_bfloat16", lambda: True)
    monkeypatch.setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "1024")
    rounded, exact = (gradient(*untrained(config, in_bfloat16)) for in_bfloat16 in (True, False))
    assert 1e-5 < distance(rounded, exact) < 0.1


@pytest.mark.parametrize("options", OPTIONS)
def test_labels_are_chosen_alike_from_tensors_and_arrays(options, joint_archive, monkeypatch):
    expected = annotation(joint_archive, -1, options)
    monkeypatch.setattr(sentence_model, "_to_array", torch.Tensor.detach)  # as on a GPU
    assert annotation(joint_archive, -1, options) == expected


@needs_gpu
@pytest.mark.parametrize("in_bfloat16", [False, True])
@pytest.mark.parametrize("config", [*IN_BFLOAT16, "wang_chang/hierarchical"])
def test_a_gpu_gives_the_gradient_of_the_cpu(config, in_bfloat16, untrained, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", in_bfloat16)

    def drawn_on_the_cpu(like, low, high):  # the segment parser's warm-up draws rival heads
        return torch.randint(low, high, like.shape).to(like.device)

    monkeypatch.setattr(torch, "randint_like", drawn_on_the_cpu)
    on_gpu = gradient(*untrained(config, in_bfloat16), "cuda:0")
    assert distance(on_gpu, gradient(*untrained(config, False))) < (0.1 if in_bfloat16 else 0.01)


@needs_gpu
@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["joint_archive", "segment_archive"])
def test_a_gpu_parses_as_the_cpu_does(name, options, request):
    archive = request.getfixturevalue(name)
    assert annotation(archive, 0, options) == annotation(archive, -1, options)


@needs_gpu
def test_a_model_trained_on_a_gpu_parses_on_the_cpu(tmp_path):
    overrides = {"trainer.num_epochs": 2, "trainer.cuda_device": 0}
    archive = train("default.jsonnet", tmp_path / "run", overrides)
    (parsed,) = Parser.load(archive, cuda_device=-1).parse([["Dogs", "bark"]])
    assert [word["head"] for word in parsed] in ([2, 0], [0, 1])
