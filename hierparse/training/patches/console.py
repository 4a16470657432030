"""While one of our models trains, AllenNLP's log goes to `out.log` alone, warnings aside."""

import json
import logging
import os
import sys
from pathlib import Path
from typing import Any

from allennlp.common import Tqdm
from allennlp.common import logging as allennlp_logging
from allennlp.evaluation import SimpleEvaluator

from hierparse.models import SentenceModel, TokenizerModel
from hierparse.training.patches.wrapping import wrapping

_QUIET = "hierparse console"
# AllenNLP warns of these in every run of our configs, which mean them.
_EXPECTED_WARNINGS = ("patience was set to None", "for class TokenizerTraining was found in both")


def keep_log_off_console() -> None:
    """The plugin may be imported before a run sets up its logging, or by that run's config."""
    wrapping(allennlp_logging, "prepare_global_logging", _prepare_quietly)
    wrapping(Tqdm, "tqdm", _passing_bar)
    _quieten()


def print_final_scores() -> None:
    """`allennlp evaluate` shows them only in its progress bar, and only up to the last batch."""
    wrapping(SimpleEvaluator, "__call__", _printing_scores)


def _printing_scores(evaluate: Any, evaluator: Any, model: Any, *args: Any, **kwargs: Any) -> Any:
    metrics = evaluate(evaluator, model, *args, **kwargs)
    if isinstance(model, SentenceModel | TokenizerModel):
        print(", ".join(f"{name} {score:.2f}" for name, score in metrics.items()))
    return metrics


def is_quiet() -> bool:
    return any(handler.name == _QUIET for handler in logging.getLogger().handlers)


def _prepare_quietly(prepare: Any, *args: Any, **kwargs: Any) -> None:
    prepare(*args, **kwargs)
    _quieten()


def _quieten() -> None:
    handlers = logging.getLogger().handlers
    logs = [Path(h.baseFilename) for h in handlers if isinstance(h, logging.FileHandler)]
    if "ALLENNLP_LOG_LEVEL" in os.environ:
        return
    if not any(log.name.startswith("out") and _trains_our_model(log.parent) for log in logs):
        return
    for handler in handlers:
        if type(handler) is logging.StreamHandler and handler.stream is sys.stdout:
            handler.name = _QUIET
            handler.addFilter(_is_news)


def _is_news(record: logging.LogRecord) -> bool:
    if record.levelno < logging.WARNING:
        return record.name.startswith("hierparse.")
    return not any(warning in str(record.msg) for warning in _EXPECTED_WARNINGS)


def _trains_our_model(run: Path) -> bool:
    config = run / "config.json"
    model = json.loads(config.read_bytes()).get("model", {}) if config.exists() else {}
    return str(model.get("type")).startswith("hierparse")


def _passing_bar(make_bar: Any, *args: Any, **kwargs: Any) -> Any:
    """A progress bar vanishes when it is full. A file gets one only on request."""
    if is_quiet() and not allennlp_logging.FILE_FRIENDLY_LOGGING:
        kwargs = {"leave": False, "disable": not sys.stderr.isatty(), **kwargs}
    return make_bar(*args, **kwargs)
