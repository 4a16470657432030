"""Trains default.jsonnet of this checkout and of another on hu_szeged, until dev's LAS is 78.

    python -m benchmarks.speed.training DATA OTHER_CHECKOUT

The two run at the same time, on a core each, and score dev every other epoch.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.records import ROOT, RUNS, commit, hardware, save_result
from benchmarks.rows import Row
from hierparse.modules.bfloat16 import processor_has_bfloat16

TARGET_LAS = 78
# In the form that earlier releases read too, since one is the peer.
OVERRIDES = {"trainer.callbacks": [{"type": "hierparse_validation_interval", "epochs": 2}]}


def until_target(data: Path, name: str, checkout: Path) -> dict[str, float]:
    shutil.rmtree(run := RUNS / f"speed/training_{name}", ignore_errors=True)
    command = [Path(sys.executable).with_name("allennlp"), "train", "-s", run]
    command += ["training_config/default.jsonnet", "-o", json.dumps(OVERRIDES)]
    variables = os.environ | Row("default.jsonnet").environment(data)
    variables |= {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1"}
    started, epoch = time.monotonic(), 0
    with subprocess.Popen(command, cwd=checkout, env=variables, stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            is_written = (path := run / f"metrics_epoch_{epoch}.json").exists()
            time.sleep(0.5)  # which also lets the file be completed
            if not is_written:
                continue
            if (score := json.loads(path.read_text())["validation_LAS"]) >= TARGET_LAS:
                job.terminate()
                seconds = round(time.monotonic() - started)
                return {"seconds": seconds, "epochs": epoch + 1, "LAS": round(score, 2)}
            epoch += 2
    raise RuntimeError(f"{checkout} did not reach LAS {TARGET_LAS}")


def main(data: Path, other: Path) -> None:
    names, checkouts = ("this", "other"), (ROOT, other.resolve())
    with ThreadPoolExecutor(2) as pool:
        this, its = pool.map(partial(until_target, data.resolve()), names, checkouts)
    result = {"commit": commit(), "hardware": hardware(), "bfloat16": processor_has_bfloat16()}
    ratio = round(its["seconds"] / this["seconds"], 2)
    save_result("speed_training", result | {"this": this, "other": its, "ratio": ratio})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
