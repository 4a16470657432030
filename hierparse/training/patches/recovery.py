"""Makes `allennlp train --recover` end with the weights and metrics of an unbroken run."""

import json
import random
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.training import GradientDescentTrainer
from allennlp.training.checkpointer import Checkpointer
from allennlp.training.moving_average import MovingAverage
from torch import nn

from hierparse.training.patches.wrapping import wrapping

_OURS = "hierparse"  # our entry in a checkpoint's training state

# What decides a run's next step besides its weights, in types that a checkpoint can hold.
State = dict[str, Any]


def recover_exactly() -> None:
    wrapping(GradientDescentTrainer, "get_checkpoint_state", _save_more)
    wrapping(GradientDescentTrainer, "_maybe_restore_checkpoint", _restore_more)
    wrapping(GradientDescentTrainer, "_train_epoch", _train_with_the_same_draws)
    wrapping(GradientDescentTrainer, "_try_train", _end_with_the_best_weights)
    wrapping(Checkpointer, "load_checkpoint", _load_whole_checkpoint)
    MovingAverage.state_dict = lambda average: {"shadows": average._shadows}
    MovingAverage.load_state_dict = _restore_average


def _save_more(get_state: Any, trainer: Any) -> Any:
    checkpoint = get_state(trainer)
    if checkpoint is not None:
        starts = getattr(trainer, "_loader_states", [])
        checkpoint.trainer_state[_OURS] = {
            # The last is where the next epoch starts, if this checkpoint ends one.
            "loader_states": [*starts, _loader_state()],
            "model_state": _model_state(trainer.model),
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
        _restore_loader(recovered["loader_states"][epoch])
        _restore_model(trainer.model, recovered["model_state"])
    trainer._loader_states = [*getattr(trainer, "_loader_states", []), _loader_state()]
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


def _restore_average(average: Any, state_dict: dict[str, Any]) -> None:
    """A recovered moving average would follow the checkpoint's dead copies of the weights."""
    for name, shadow in average._shadows.items():
        shadow.copy_(state_dict["shadows"][name])


def _load_whole_checkpoint(load_checkpoint: Any, checkpointer: Any) -> Any:
    """A run killed while saving leaves a cut-off checkpoint, and `--recover` would choose it."""
    for point in checkpointer._find_all_checkpoints():
        paths = checkpointer._model_state_path(*point), checkpointer._training_state_path(*point)
        # torch writes a zip file, whose index comes last.
        if not all(map(zipfile.is_zipfile, paths)):
            for path in paths:
                Path(path).unlink(missing_ok=True)
    return load_checkpoint(checkpointer)


def _loader_state() -> State:
    """Python's and numpy's generators, which shuffle and change the data."""
    version, key, gauss = random.getstate()
    name, numpy_key, *rest = np.random.get_state()
    return {
        "python": (version, torch.tensor(key), gauss),
        "numpy": (name, torch.from_numpy(np.array(numpy_key, dtype=np.int64)), *rest),
    }


def _restore_loader(state: State) -> None:
    version, key, gauss = state["python"]
    random.setstate((version, tuple(key.tolist()), gauss))
    name, numpy_key, *rest = state["numpy"]
    np.random.set_state((name, numpy_key.numpy().astype(np.uint32), *rest))


def _model_state(model: nn.Module) -> State:
    """torch's generators, and the attributes that a module names in `checkpointed`."""
    attributes = {
        path: {name: getattr(module, name) for name in getattr(module, "checkpointed", ())}
        for path, module in model.named_modules()
    }
    device = next(model.parameters()).device
    gpu = torch.cuda.get_rng_state(device) if device.type == "cuda" else None
    return {"cpu": torch.get_rng_state(), "gpu": gpu, "attributes": attributes}


def _restore_model(model: nn.Module, state: State) -> None:
    torch.set_rng_state(state["cpu"])
    if state["gpu"] is not None and (device := next(model.parameters()).device).type == "cuda":
        torch.cuda.set_rng_state(state["gpu"], device)
    for path, module in model.named_modules():
        vars(module).update(state["attributes"].get(path, {}))
