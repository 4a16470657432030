"""Where results are kept, and what is noted beside each."""

import json
import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RUNS = ROOT / "runs"
RESULTS = ROOT / "benchmarks/results"


def commit() -> str:
    command = ["git", "rev-parse", "--short", "HEAD"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()


def hardware() -> str:
    import torch

    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    details = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    processor = match[1] if match else platform.processor()
    if match:
        processor += " with VNNI" if "vnni" in details.read_text() else " without VNNI"
    return f"{processor}, {torch.get_num_threads()} of {os.cpu_count()} cores"


def save_result(name: str, result: dict[str, Any]) -> None:
    RESULTS.mkdir(exist_ok=True)
    text = json.dumps(result, indent=1)
    (RESULTS / f"{name}.json").write_text(text + "\n")
    print(text)
