"""A run that is killed and recovered is compared with one that was never killed."""

import tarfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import torch
from allennlp.training import Checkpointer

from tests.support import TINY, metrics_of, record_of, train

LAST_IS_BEST = {"trainer.validation_metric": "-loss"}
FIRST_IS_BEST = {"trainer.validation_metric": "+loss"}


class Killed(BaseException):
    pass


@contextmanager
def killed_after_checkpoint(epochs, batches=0):
    """At the end of an epoch, that is before `best.th` is written."""
    save = Checkpointer.save_checkpoint

    def save_and_die(self, trainer):
        save(self, trainer)
        if (trainer._epochs_completed, trainer._batches_in_epoch_completed) == (epochs, batches):
            raise Killed

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Checkpointer, "save_checkpoint", save_and_die)
        yield


def weights_of(archive):
    with tarfile.open(archive) as members:
        return dict(torch.load(members.extractfile("weights.th")))


def assert_same_result(found, expected):
    torch.testing.assert_close(weights_of(found), weights_of(expected), rtol=0, atol=0)
    assert record_of(found) == record_of(expected)
    scores = [
        {k: v for k, v in metrics_of(archive).items() if "epoch" in k or "validation" in k}
        for archive in (found, expected)
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("overrides", "point"),
    [
        (LAST_IS_BEST, (2, 0)),
        (LAST_IS_BEST, (6, 0)),
        (LAST_IS_BEST | {"trainer.checkpointer.save_every_num_batches": 1}, (3, 2)),
        (LAST_IS_BEST | {"trainer.moving_average": {"type": "exponential"}}, (6, 0)),
        (FIRST_IS_BEST, (1, 0)),
        (FIRST_IS_BEST | {"trainer.patience": 1}, (3, 0)),
    ],
    ids=["midway", "at the end", "in an epoch", "averaged", "early best", "out of patience"],
)
def test_a_killed_and_renamed_run_ends_as_an_unbroken_one(overrides, point, tmp_path):
    unbroken = train(TINY, tmp_path / "unbroken", overrides)
    with killed_after_checkpoint(*point):
        train(TINY, tmp_path / "killed", overrides)
    renamed = (tmp_path / "killed").rename(tmp_path / "renamed")
    assert_same_result(train(TINY, renamed, overrides, recover=True), unbroken)
    # Recovering a finished run changes nothing either.
    assert_same_result(train(TINY, renamed, overrides, recover=True), unbroken)


def test_a_bilm_recovers_its_window_of_words(raw_text, tmp_path):
    tiny = {"projection_dim": 4, "cell_dim": 4, "word_dim": 4, "character_dim": 0}
    overrides = {"model.architecture": tiny, "model.window_size": 30, "data_loader.batch_size": 2}
    paths = {"TRAIN_PATH": raw_text, "DEV_PATH": raw_text}
    unbroken = train("bilm_cpu.jsonnet", tmp_path / "unbroken", overrides, **paths)
    with killed_after_checkpoint(1):
        train("bilm_cpu.jsonnet", tmp_path / "run", overrides, **paths)
    recovered = train("bilm_cpu.jsonnet", tmp_path / "run", overrides, recover=True, **paths)
    assert_same_result(recovered, unbroken)


def test_a_checkpoint_without_our_additions_recovers(tmp_path):
    with killed_after_checkpoint(3):
        train(TINY, tmp_path / "run", LAST_IS_BEST)
    (path,) = Path(tmp_path / "run").glob("training_state*")
    state = torch.load(path)
    del state["hierparse"]
    torch.save(state, path)
    archive = train(TINY, tmp_path / "run", LAST_IS_BEST, recover=True)
    assert metrics_of(archive)["best_epoch"] == 5


def test_the_archive_holds_the_epoch_that_scored_best(tmp_path):
    """The loss falls and then the metric turns against it, so the best is neither end."""
    overrides = LAST_IS_BEST | {"trainer.checkpointer.keep_most_recent_by_count": 6}
    with pytest.MonkeyPatch.context() as patch:
        scores = iter([1, 1, 3, 3, 2, 2, 2, 2])  # the trainer asks twice for each scoring
        patch.setattr(
            "allennlp.training.metric_tracker.MetricTracker.combined_score", lambda *_: next(scores)
        )
        archive = train(TINY, tmp_path / "run", overrides)
    assert metrics_of(archive)["best_epoch"] == 2
    after = {n: torch.load(archive.parent / f"model_state_e{n + 1}_b0.th") for n in (2, 5)}
    torch.testing.assert_close(weights_of(archive), after[2], rtol=0, atol=0)
    assert not torch.equal(after[2]["root"], after[5]["root"])


def test_reduce_on_plateau_counts_the_epochs_that_are_scored(tmp_path):
    plateau = {"type": "reduce_on_plateau", "mode": "max", "patience": 0, "factor": 0.5}
    overrides = FIRST_IS_BEST | {"trainer.learning_rate_scheduler": plateau}
    archive = train(TINY, tmp_path / "run", overrides)
    assert metrics_of(archive)["best_epoch"] == 0
    (group, *_) = torch.load(archive.parent / "training_state_e6_b0.th")["optimizer"][
        "param_groups"
    ]
    assert group["lr"] == 0.01 / 2**3
