"""Trains default.jsonnet of this checkout and of another at the same time, on a core each.

    python -m benchmarks.speed.training DATA OTHER_CHECKOUT

Each makes ten passes over hu_szeged. The first, which fills caches, is not timed.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from benchmarks.rows import Row
from hierparse.modules.bfloat16 import processor_has_bfloat16
from hierparse.treebank.conll import read_treebank

PASSES = 10
OVERRIDES = {
    "data_loader.batch_sampler.large_treebank": 0,
    "trainer.num_epochs": PASSES,
    "trainer.callbacks": [{"type": "hierparse_validation_interval", "epochs": PASSES}],
}


def start(checkout: Path, run: Path, paths: dict[str, str]) -> subprocess.Popen[bytes]:
    command = [Path(sys.executable).with_name("allennlp"), "train", "-s", run, "--force"]
    command += ["training_config/default.jsonnet", "-o", json.dumps(OVERRIDES)]
    variables = os.environ | paths | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(command, cwd=checkout, env=variables, stdout=subprocess.DEVNULL)


def seconds_until(run: Path, epoch: int) -> float:
    duration = json.loads((run / f"metrics_epoch_{epoch}.json").read_text())["training_duration"]
    hours, minutes, seconds = map(float, duration.split(":"))
    return 3600 * hours + 60 * minutes + seconds


def main(data: Path, other: Path) -> None:
    paths = Row("default.jsonnet").environment(data.resolve())
    checkouts = {"this": ROOT, "other": other.resolve()}
    runs = {name: RUNS / f"speed/training_{name}" for name in checkouts}
    for process in [start(checkouts[name], run, paths) for name, run in runs.items()]:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, process.args)
    last = PASSES - 2  # the very last epoch scores dev too
    words = last * sum(map(len, read_treebank(paths["TRAIN_PATH"])))
    speeds = {
        name: round(words / (seconds_until(run, last) - seconds_until(run, 0)))
        for name, run in runs.items()
    }
    metrics = {name: json.loads((run / "metrics.json").read_text()) for name, run in runs.items()}
    result = {
        "commit": commit(),
        "hardware": hardware(),
        "bfloat16": processor_has_bfloat16(),
        "words_per_second": speeds,
        "ratio": round(speeds["this"] / speeds["other"], 2),
        "dev_LAS": {name: round(m["best_validation_LAS"], 2) for name, m in metrics.items()},
    }
    save_result("speed_training", result)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
