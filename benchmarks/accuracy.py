"""Trains one row of the results, scores it, and writes benchmarks/results/NAME.json.

    python -m benchmarks.accuracy DATA NAME...

DATA holds treebanks/, vectors/, raw/ and elmo/; see docs/results.md. Runs go to runs/NAME, and a
killed one is recovered.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.raw_text import official_scores, score_from_text
from benchmarks.records import ROOT, RUNS, commit, hardware, save_result, training_seconds
from benchmarks.rows import ROWS, Row
from hierparse import Parser
from hierparse.evaluation.scores import evaluate
from hierparse.treebank.conll import read_treebank, write_treebank

METRICS = ("UPOS", "UAS", "LAS")


def _processor_minutes() -> float:
    times = os.times()
    return (times.children_user + times.children_system) / 60


def train(name: str, row: Row, data: Path) -> dict[str, Any]:
    run, started = RUNS / name, RUNS / f"{name}.json"
    if not started.exists():
        RUNS.mkdir(exist_ok=True)
        started.write_text(json.dumps({"commit": commit(), "hardware": hardware()}))
    if not (run / "model.tar.gz").exists():
        command = [str(Path(sys.executable).with_name("allennlp")), "train"]
        command += [str(ROOT / "training_config" / row.config), "-s", str(run)]
        command += ["-o", json.dumps(row.overrides), "--file-friendly-logging"]
        is_begun = any(run.glob("training_state_*.th"))
        command += ["--recover" if is_begun else "--force"]
        before = _processor_minutes()
        subprocess.run(command, env=os.environ | row.environment(data), check=True)
        if not is_begun:
            spent = {"processor_minutes": round(_processor_minutes() - before, 1)}
            started.write_text(json.dumps(json.loads(started.read_text()) | spent))
    metrics = json.loads((run / "metrics.json").read_text())
    return json.loads(started.read_text()) | {
        "seed": json.loads((run / "config.json").read_text()).get("pytorch_seed", 133),
        "minutes": round(training_seconds(metrics) / 60, 1),
        "tokenizer_minutes": round(metrics.get("tokenizer_training_seconds", 0) / 60, 1),
        "best_epoch": metrics["best_epoch"],
        "dev_during_training": {
            key.removeprefix("best_validation_"): round(value, 2)
            for key, value in metrics.items()
            if key.startswith("best_validation_")
        },
    }


def score(name: str, row: Row, data: Path) -> dict[str, Any]:
    parser, treebank = (
        Parser.load(RUNS / name / "model.tar.gz"),
        data / "treebanks" / row.treebank,
    )
    train_sentences = list(read_treebank(treebank / "train.conllu"))
    result = {}
    for split in ("dev", "test"):
        gold, predicted = treebank / f"{split}.conllu", RUNS / name / f"{split}.conllu"
        write_treebank(parser.annotate(read_treebank(gold)), predicted)
        official = official_scores(gold, predicted)
        ours = evaluate(list(read_treebank(gold)), list(read_treebank(predicted)), train_sentences)
        result[split] = {metric: official[metric] for metric in METRICS}
        for group in ("known", "unknown"):
            result[split][group] = {metric: round(ours[group][metric], 2) for metric in METRICS}
        if row.from_text:
            result[split]["from_text"] = score_from_text(parser, gold, RUNS / name)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="+", choices=ROWS, metavar="NAME", help="\n".join(ROWS))
    arguments = parser.parse_args()
    for name in arguments.names:
        row, data = ROWS[name], arguments.data.resolve()
        result = {"config": row.config, "treebank": row.treebank, "overrides": row.overrides}
        result |= train(name, row, data)
        save_result(name, result | score(name, row, data))


if __name__ == "__main__":
    main()
