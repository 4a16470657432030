from collections.abc import Mapping
from typing import Any

# The archived epoch's, and those of a tokenizer that was trained after it.
_FINAL = ("best_validation_", "tokenizer_validation_")


def dev_scores(metrics: Mapping[str, Any], prefixes: tuple[str, ...] = _FINAL) -> dict[str, float]:
    """The trainer's metrics that have one of the prefixes, without it and without the losses."""
    return {
        name.removeprefix(prefix): round(value, 2)
        for prefix in prefixes
        for name, value in metrics.items()
        if name.startswith(prefix) and not name.endswith("loss")
    }
