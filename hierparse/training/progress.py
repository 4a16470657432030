import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Optional

from allennlp.training import GradientDescentTrainer, TrainerCallback

from hierparse.models import BidirectionalLanguageModel
from hierparse.patches.console import is_quiet
from hierparse.training.dev_scores import dev_scores


class Progress(TrainerCallback):
    """Stands in for the log on the console, with a line for each epoch. Every run has one."""

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        line = f"Epoch {epoch + 1}/{trainer._num_epochs}"
        line += f"  {metrics['training_duration'].partition('.')[0]}"
        if "training_loss" in metrics:
            line += f"  loss {metrics['training_loss']:.3f}"
        if trainer._should_validate_this_epoch and (
            scores := dev_scores(metrics, ("validation_",))
        ):
            line += f"  dev: {_in_a_row(scores)}"
        if is_primary and is_quiet():
            print(line, file=sys.stderr)

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        epoch: Optional[int] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if metrics is None or not is_primary or not is_quiet():
            return
        archive, log = (Path(self.serialization_dir, name) for name in ("model.tar.gz", "out.log"))
        lines = [f"The model is {archive}, and the full log is {log}."]
        if scores := dev_scores(metrics):
            lines.insert(
                0, f"Best on dev, in epoch {metrics['best_epoch'] + 1}: {_in_a_row(scores)}"
            )
        if not isinstance(trainer.model, BidirectionalLanguageModel):
            lines.append(f"Parse with it: hierparse parse -m {shlex.quote(str(archive))} FILE")
        print("\n".join(lines), file=sys.stderr)


def _in_a_row(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {score:.2f}" for name, score in scores.items())
