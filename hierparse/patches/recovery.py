"""Makes `allennlp train --recover` end with the weights and metrics of an unbroken run."""

import json
from pathlib import Path
from typing import Any

from allennlp.training import GradientDescentTrainer

from hierparse.patches import random_state
from hierparse.patches.wrapping import wrapping

_OURS = "hierparse"  # our entry in a checkpoint's training state


def recover_exactly() -> None:
    wrapping(GradientDescentTrainer, "get_checkpoint_state", _save_more)
    wrapping(GradientDescentTrainer, "_maybe_restore_checkpoint", _restore_more)
    wrapping(GradientDescentTrainer, "_train_epoch", _train_with_the_same_draws)
    wrapping(GradientDescentTrainer, "_try_train", _end_with_the_best_weights)


def _save_more(get_state: Any, trainer: Any) -> Any:
    checkpoint = get_state(trainer)
    if checkpoint is not None:
        starts = getattr(trainer, "_loader_states", [])
        checkpoint.trainer_state[_OURS] = {
            # The last is where the next epoch starts, if this checkpoint ends one.
            "loader_states": [*starts, random_state.of_loader()],
            "model_state": random_state.of_model(trainer.model),
            "should_validate": trainer._should_validate_this_epoch,
        }
    return checkpoint


def _restore_more(restore: Any, trainer: Any) -> None:
    restore(trainer)
    trainer._loader_states, trainer._recovered, trainer._earlier_metrics = [], {}, {}
    checkpoint = trainer._checkpointer and trainer._checkpointer.load_checkpoint()
    if not checkpoint:
        return
    trainer._recovered = checkpoint.trainer_state.get(_OURS, {})
    trainer._should_validate_this_epoch = trainer._recovered.get("should_validate", True)
    last_epoch = trainer._start_after_epochs_completed - 1
    metrics = Path(trainer._serialization_dir or "", f"metrics_epoch_{last_epoch}.json")
    if metrics.exists():
        trainer._earlier_metrics = json.loads(metrics.read_bytes())
        # The tracker's own number counts only the epochs that were scored.
        trainer._metric_tracker.best_epoch = trainer._earlier_metrics["best_epoch"]
        _restore_best_weights(trainer, last_epoch)
    if trainer._metric_tracker.should_stop_early():
        trainer._num_epochs = last_epoch + 1


def _restore_best_weights(trainer: Any, last_epoch: int) -> None:
    """A checkpoint is saved before `best.th`, and names the folder as it was called then."""
    if _is_sharded(trainer):
        return
    best = Path(trainer._serialization_dir, "best.th")
    trainer._best_model_filename = str(best)
    ends_epoch = trainer._start_after_batches_in_epoch_completed == 0
    if trainer._primary and ends_epoch and trainer._metric_tracker.best_epoch == last_epoch:
        best.unlink(missing_ok=True)  # it may be a link to the checkpoint
        trainer._finalize_model()
        trainer._save_model_state(str(best))
        if trainer._moving_average is not None:
            trainer._moving_average.restore()


def _train_with_the_same_draws(train_epoch: Any, trainer: Any, epoch: int) -> Any:
    """AllenNLP replays the loader through finished epochs, but neither dropout nor validation."""
    recovered = getattr(trainer, "_recovered", None)
    if recovered and epoch <= trainer._start_after_epochs_completed:
        random_state.restore_loader(recovered["loader_states"][epoch])
        random_state.restore_model(trainer.model, recovered["model_state"])
    trainer._loader_states = [*getattr(trainer, "_loader_states", []), random_state.of_loader()]
    return train_epoch(trainer, epoch)


def _end_with_the_best_weights(try_train: Any, trainer: Any) -> Any:
    """Callbacks and `evaluate_on_test` must see the weights that are archived."""
    metrics, epoch = try_train(trainer)
    best = trainer._best_model_filename
    if best is not None and Path(best).exists() and not _is_sharded(trainer):
        trainer._load_model_state(best)
    return {**getattr(trainer, "_earlier_metrics", {}), **metrics}, epoch


def _is_sharded(trainer: Any) -> bool:
    return trainer._ddp_wrapped_model is not None and trainer._ddp_wrapped_model.is_sharded
