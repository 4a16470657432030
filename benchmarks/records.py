"""Where results are kept, and what is noted beside each."""

import json
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

import llvmlite.binding

from hierparse.annotation.batching import cpu_cores

ROOT = Path(__file__).resolve().parent.parent
RUNS = ROOT / "runs"
RESULTS = ROOT / "benchmarks/results"


def commit() -> str:
    command = ["git", "rev-parse", "--short", "HEAD"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def kind_of_processor() -> str:
    """`vnni` or `avx2`, by what this process is shown, since speed/avx2_only.c can hide VNNI."""
    features = llvmlite.binding.get_host_cpu_features()
    return "vnni" if features.get("avx512vnni") or features.get("avxvnni") else "avx2"


def hardware() -> str:
    import torch

    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    details = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    processor = match[1] if match else platform.processor()
    if match:
        processor += " with VNNI" if kind_of_processor() == "vnni" else " without VNNI"
    return f"{processor}, {cpu_cores()} of {os.cpu_count()} cores"


def training_seconds(metrics: dict[str, Any]) -> float:
    """The duration in one of AllenNLP's files of metrics."""
    hours, minutes, seconds = map(float, metrics["training_duration"].split(":"))
    return 3600 * hours + 60 * minutes + seconds


def save_result(name: str, result: dict[str, Any]) -> None:
    RESULTS.mkdir(exist_ok=True)
    text = json.dumps(result, indent=1)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    print(text)
