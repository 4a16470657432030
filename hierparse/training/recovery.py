"""Makes `allennlp train --recover` end with the weights and metrics of an unbroken run."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
from allennlp.training import GradientDescentTrainer
from torch import nn

_OURS = "hierparse"  # our entry in a checkpoint's training state

# What decides a run's next step besides its weights, in types that a checkpoint can hold.
State = dict[str, Any]


class RecoveringTrainer(GradientDescentTrainer):
    """A trainer whose checkpoints also hold the random state."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._loader_states: list[State] = []
        self._recovered: State = {}
        self._earlier_metrics: dict[str, Any] = {}

    def get_checkpoint_state(self) -> Any:
        checkpoint = super().get_checkpoint_state()
        if checkpoint is not None:
            checkpoint.trainer_state[_OURS] = {
                # The last is where the next epoch starts, if this checkpoint ends one.
                "loader_states": [*self._loader_states, self._loader_state()],
                "model_state": _model_state(self.model),
                "should_validate": self._should_validate_this_epoch,
            }
        return checkpoint

    def _maybe_restore_checkpoint(self) -> None:
        super()._maybe_restore_checkpoint()
        checkpoint = self._checkpointer and self._checkpointer.load_checkpoint()
        if not checkpoint:
            return
        self._recovered = checkpoint.trainer_state.get(_OURS, {})
        self._should_validate_this_epoch = self._recovered.get("should_validate", True)
        last_epoch = self._start_after_epochs_completed - 1
        metrics = Path(self._serialization_dir or "", f"metrics_epoch_{last_epoch}.json")
        if metrics.exists():
            self._earlier_metrics = json.loads(metrics.read_bytes())
            # The tracker's own number counts only the epochs that were scored.
            self._metric_tracker.best_epoch = self._earlier_metrics["best_epoch"]
            self._restore_best_weights(last_epoch)
        if self._metric_tracker.should_stop_early():
            self._num_epochs = last_epoch + 1

    def _restore_best_weights(self, last_epoch: int) -> None:
        """A checkpoint is saved before `best.th`, and names the folder as it was called then."""
        if self._is_sharded():
            return
        best = Path(self._serialization_dir, "best.th")
        self._best_model_filename = str(best)
        ends_epoch = self._start_after_batches_in_epoch_completed == 0
        if self._primary and ends_epoch and self._metric_tracker.best_epoch == last_epoch:
            best.unlink(missing_ok=True)  # it may be a link to the checkpoint
            self._finalize_model()
            self._save_model_state(str(best))
            if self._moving_average is not None:
                self._moving_average.restore()

    def _train_epoch(self, epoch: int) -> Any:
        """AllenNLP replays the loader through finished epochs, but not dropout or validation."""
        recovered = self._recovered
        if recovered and epoch <= self._start_after_epochs_completed:
            _restore_loader(recovered["loader_states"][epoch])
            _restore_model(self.model, recovered["model_state"])
            self._total_batches_completed = recovered["loader_states"][epoch]["batches"]
        self._loader_states.append(self._loader_state())
        is_finished = epoch < self._start_after_epochs_completed
        if recovered and is_finished and getattr(self.data_loader, "is_stateless", False):
            return {}
        return super()._train_epoch(epoch)

    def _try_train(self) -> Any:
        """Callbacks and `evaluate_on_test` must see the weights that are archived."""
        metrics, epoch = super()._try_train()
        best = self._best_model_filename
        if best is not None and Path(best).exists() and not self._is_sharded():
            self._load_model_state(best)
        return {**self._earlier_metrics, **metrics}, epoch

    def _loader_state(self) -> State:
        return {**_generator_states(), "batches": self._total_batches_completed}

    def _is_sharded(self) -> bool:
        return self._ddp_wrapped_model is not None and self._ddp_wrapped_model.is_sharded


def _generator_states() -> State:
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
