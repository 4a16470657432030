"""Runs bilm.jsonnet for 60 small steps and keeps its losses. Needs benchmarks.prepare_raw_text.

python -m benchmarks.paper_size_bilm
"""

import json
import tempfile
from typing import Any

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.training import TrainerCallback

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result

STEPS, CHUNKS = 60, 8
losses: list[float] = []


@TrainerCallback.register("keep_losses")
class KeepLosses(TrainerCallback):
    def on_batch(self, trainer: Any, inputs: Any, outputs: Any, *args: Any, **kwargs: Any) -> None:
        if kwargs["is_training"]:
            losses.append(outputs[0]["loss"].item())


def main() -> None:
    overrides = {
        "data_loader.batch_size": CHUNKS,
        "data_loader.batches_per_epoch": STEPS,
        "validation_data_loader": {"batch_size": CHUNKS, "batches_per_epoch": 1},
        # While a larger window fills, the loss rises for that reason alone.
        "model.window_size": 256,
        "trainer.num_epochs": 1,
    }
    paths = {"TRAIN_PATH": str(RUNS / "raw/train.txt"), "DEV_PATH": str(RUNS / "raw/dev.txt")}
    settings = json.dumps(overrides | {"trainer.callbacks": [{"type": "keep_losses"}]})
    with tempfile.TemporaryDirectory() as folder:
        train_model(
            Params.from_file(ROOT / "training_config/bilm.jsonnet", settings, paths), folder
        )
    by_ten = [round(sum(losses[start : start + 10]) / 10, 2) for start in range(0, STEPS, 10)]
    result = {"overrides": overrides, "loss_by_ten_steps": by_ten}
    save_result("bilm_paper_size", {"commit": commit(), "hardware": hardware()} | result)


if __name__ == "__main__":
    main()
