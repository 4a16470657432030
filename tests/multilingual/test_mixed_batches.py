"""Batches that mix languages, and an encoder that learns low-rank changes."""

import random

import pytest
import torch
from allennlp.data import Batch, DataLoader, DatasetReader, Vocabulary
from allennlp.models import Model

from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.inference.archives import export_archive, load_predictor
from hierparse.modules.low_rank import low_rank_changes
from hierparse.treebank.conll import read_treebank
from tests.support import FRENCH, ROOT, TRAIN, load_config, record_of, train

CONFIG = ROOT / "tests/tiny_multilingual_gpu.jsonnet"


@pytest.fixture
def variables(treebanks, transformer_path):
    files = treebanks / "*/*.conllu"
    return {"TRAIN_PATH": files, "DEV_PATH": files, "TRANSFORMER": transformer_path}


def built(variables, **options):
    params = load_config(CONFIG, **variables)
    reader = DatasetReader.from_params(params["dataset_reader"])
    params["data_loader"].params.update(options)
    path = params["train_data_path"]
    loader = DataLoader.from_params(params["data_loader"], reader=reader, data_path=path)
    vocab = Vocabulary.from_instances(loader.iter_instances())
    model = Model.from_params(params["model"], vocab=vocab)
    loader.index_with(vocab)
    return model, loader


def test_a_mixed_batch_has_the_loss_of_its_sentences_alone(variables):
    torch.manual_seed(0)
    model, loader = built(variables, sentence_rate=0, careless_rate=0)
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.eval().training = True  # the loss alone, without dropout
    instances = list(loader.iter_instances())
    languages = [instance["sentences"].metadata.language for instance in instances]
    chosen = [languages.index("en_old") + 1, languages.index("en"), languages.index("en_old") + 2]
    sizes = torch.tensor([len(instances[k]["words"]) for k in chosen])
    alone = torch.stack([model(**Batch([instances[k]]).as_tensor_dict())["loss"] for k in chosen])
    mixed = model(**loader.batch_of(0, chosen))["loss"]
    assert mixed.item() == pytest.approx((alone @ (sizes / sizes.sum())).item(), rel=1e-4)


def test_the_batches_do_not_depend_on_the_workers(variables):
    found = []
    for workers in (0, 2):
        _, loader = built(variables, batch_workers=workers)
        random.seed(0)
        found.append([b["targets"].heads.tolist() for _ in range(2) for b in loader])
    assert found[0] == found[1]
    half = len(found[0]) // 2
    assert found[0][:half] != found[0][half:] and abs(half - len(loader)) < half / 3


def test_an_adapted_encoder_exports_and_stays_as_it_is_in_fine_tuning(variables, tmp_path):
    archive = train(CONFIG, tmp_path / "run", {"trainer.tokenizer": None}, width=48, **variables)
    export_archive(archive, export := tmp_path / "export", int8=True)
    for language, file in {"en": TRAIN, "fr": FRENCH}.items():
        gold, parsers = list(read_treebank(file)), (archive, export)
        found = [list(Parser.load(m, language=language).annotate(gold)) for m in parsers]
        assert evaluate(gold, found[0])["LAS"] > 80 and evaluate(*found)["LAS"] > 95

    files = {"MODEL_PATH": archive, "TRAIN_PATH": FRENCH, "DEV_PATH": FRENCH}
    tuned = train("finetune.jsonnet", tmp_path / "tuned", {"trainer.num_epochs": 1}, **files)
    before, after = (low_rank_changes(load_predictor(a).model) for a in (archive, tuned))
    assert len(before) == 24 and all(factor.abs().max() > 1e-4 for factor in before.values())
    assert all(torch.equal(before[name], after[name]) for name in before)
    export_archive(tuned, tmp_path / "tuned_export")
    inputs = (record_of(model).inputs for model in (export, tmp_path / "tuned_export"))
    first, second = ([i["settings"] for i in its if "settings" in i] for its in inputs)
    assert first == second  # so both use one copy of the encoder
