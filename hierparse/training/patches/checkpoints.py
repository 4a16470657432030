"""Mends the two parts of AllenNLP that keep `--recover` from going on where a run was."""

import zipfile
from pathlib import Path
from typing import Any

from allennlp.training.checkpointer import Checkpointer
from allennlp.training.moving_average import MovingAverage

from hierparse.training.patches.wrapping import wrapping


def restore_whole_checkpoints() -> None:
    wrapping(Checkpointer, "load_checkpoint", _load_whole_checkpoint)
    MovingAverage.state_dict = lambda average: {"shadows": average._shadows}
    MovingAverage.load_state_dict = _restore_average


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
