"""The student's loss, its word vectors and its budget of time."""

import itertools
import json
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from allennlp.common import Params
from allennlp.data import DataLoader, DatasetReader, Vocabulary
from allennlp.models import Model

from hierparse.annotation.featuriser import affixes
from hierparse.annotation.lessons import VECTOR_DIM, fit_projection, lessons_beside
from hierparse.distillation.teacher import Teacher
from hierparse.errors import InputError
from hierparse.training import budget
from hierparse.training.teacher_vectors import TeacherVectors
from hierparse.treebank.conll import read_treebank
from tests.support import TINY, TRAIN, load_config, metrics_of, only_training, train


@pytest.fixture
def silver(tmp_path):
    teacher, sentences = Teacher("english", None), list(read_treebank(TRAIN))
    teacher.annotate(sentences, teacher.projection(sentences), path := tmp_path / "0.conllu")
    (tmp_path / "teacher.json").write_text(teacher.record_for_student([]).to_line())
    return path


def build(silver, careless_rate=0):
    overrides = {"model.label_smoothing": 0, "data_loader.careless_rate": careless_rate}
    config = load_config("distill.jsonnet", overrides, SILVER_PATH=silver, TRAIN_PATH="")
    reader = DatasetReader.from_params(config["dataset_reader"])
    loader = DataLoader.from_params(config["data_loader"], reader=reader, data_path="")
    vocab = Vocabulary.from_params(config["vocabulary"], instances=loader.iter_instances())
    loader.index_with(vocab)
    model = Model.from_params(Params(config["model"]), vocab=vocab).eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.1)
    return loader, model


def test_a_teacher_without_doubts_teaches_what_a_treebank_would(silver):
    loader, model = build(silver)
    model.vector_weight, batch = 0, next(iter(loader))
    for sentence, lessons in zip(batch["sentences"], batch["lessons"], strict=True):
        for column in ("head", "deprel", "upos"):
            to_id = int if column == "head" else model.annotator.codecs[column].ids.get
            lessons[column]["ids"][:, 0] = list(map(to_id, sentence.column(column)))
            lessons[column]["shares"] = [1, 0, 0, 0]
    from_gold = model(batch["words"], batch["sentences"])["loss"]
    assert model(**batch)["loss"].item() == pytest.approx(from_gold.item(), rel=1e-4)


def test_a_sentence_without_its_last_mark_has_a_finite_loss_and_gradient(silver):
    loader, model = build(silver, careless_rate=1)
    for batch in loader:
        assert not any("." in sentence.column("form") for sentence in batch["sentences"])
        (loss := model(**batch)["loss"]).backward()
        assert loss.isfinite() and model.root.grad.isfinite().all()


def test_a_word_starts_from_the_mean_of_the_teachers_vectors(silver):
    loader, model = build(silver)
    TeacherVectors("").start(SimpleNamespace(data_loader=loader, model=model, is_recovered=False))
    seen, words = defaultdict(list), (w for s in read_treebank(silver) for w in s.column("form"))
    for word, vector in zip(words, np.load(lessons_beside(silver))["vector"], strict=True):
        seen[word.lower()].append(vector.astype(float))
    table = next(p for name, p in model.named_parameters() if "words" in name).detach()
    for word in ("the", "dog"):
        cosine = np.corrcoef(table[model.vocab.get_token_index(word)], np.mean(seen[word], 0))
        assert cosine[0, 1] > 0.999


def test_lessons_of_another_file_are_refused(silver):
    silver.write_text(silver.read_text().split("\n\n", 1)[1])
    with pytest.raises(InputError, match="its words are not those of"):
        build(silver)


@pytest.mark.parametrize("dim", [5, 100])
def test_the_projection_keeps_the_principal_components(dim):
    vectors = np.random.default_rng(0).normal(3, np.arange(1, dim + 1), (2000, dim))
    projection = fit_projection(vectors)
    projected = vectors @ projection[:-1] + projection[-1]
    first = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)[0][:, 0]
    assert projected.shape[1] == VECTOR_DIM and projected.std() == pytest.approx(1, abs=0.01)
    assert abs(np.corrcoef(projected[:, 0], first)[0, 1]) > 0.999


def test_affixes():
    assert affixes("McDonald's1") == [
        *("11", "2s1", "3's1", "4d's1", "5ld's1", "am", "bmc", "cmcd", "=XxXxx'")
    ]


def test_a_run_ends_with_its_minutes_at_a_rate_of_zero(tmp_path, monkeypatch):
    """The clock shows a second more at each step, so half a minute is 31 steps."""
    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=itertools.count(1).__next__))
    rates, step = [], budget.TimeBudget.step_batch

    def noting(scheduler, *args):
        step(scheduler, *args)
        rates.append(scheduler.optimizer.param_groups[0]["lr"])
        if len(rates) == 25:
            raise KeyboardInterrupt

    monkeypatch.setattr(budget.TimeBudget, "step_batch", noting)
    overrides = only_training() | {
        "data_loader": {"batch_size": 3},
        "trainer.num_epochs": 100,
        "trainer.learning_rate_scheduler": {"type": "hierparse_budget", "minutes": 0.5},
    }
    with pytest.raises(KeyboardInterrupt):
        train(TINY, tmp_path, overrides)
    metrics = metrics_of(train(TINY, tmp_path, overrides, recover=True))
    # The checkpoint had 20 steps, and the first step after it takes no time.
    assert len(rates) == 25 + 12 and rates[25] == rates[19] and rates[-1] == 0
    assert metrics["epoch"] == metrics["best_epoch"] == 3
    assert json.loads((tmp_path / "metrics_epoch_3.json").read_text())["validation_LAS"] >= 0
