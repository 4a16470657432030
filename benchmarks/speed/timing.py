import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any


def seconds_of(job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """How long the job takes, and its result."""
    start = time.perf_counter()
    result = job(*arguments)
    return time.perf_counter() - start, result


def median_seconds(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a busy spell of the machine slows all of them."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            seconds[name].append(seconds_of(job)[0])
    return {name: statistics.median(times) for name, times in seconds.items()}
