"""What a run says about itself, on the console and in the record."""

import logging
import shlex
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import replace
from datetime import timedelta
from pathlib import Path, PurePath
from typing import Any, Optional

from allennlp.training import TrainerCallback

from hierparse import __version__, files
from hierparse.annotation.annotator import Annotator, with_description
from hierparse.data.distilling import DistillingDataLoader
from hierparse.data.indexers import required_tags
from hierparse.data.treebank_reader import training_files
from hierparse.data.vocabulary_record import read_record, update_record
from hierparse.models import BidirectionalLanguageModel, SentenceModel, TokenizerModel
from hierparse.predictors.model_scorer import ModelScorer
from hierparse.record import Record, Settings
from hierparse.training.after_training import AfterTraining, sentences_by_language
from hierparse.training.dev_set import in_a_row, scores_on
from hierparse.training.patches.console import is_quiet
from hierparse.training.trainer import Callback, HierparseTrainer

logger = logging.getLogger(__name__)

# Such a run does not advertise its archive, since the command has a result of its own.
is_step_of_a_command = ContextVar("is_step_of_a_command", default=False)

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


@TrainerCallback.register("hierparse_description")
class Description(AfterTraining):
    """Writes what `hierparse info` shows into the model's record. Every run has this callback.

    language: the model's ISO 639 code, such as `hu`. Lemmas then get the help of a dictionary.
    licence, note: any text, which `hierparse info` shows.
    transfer: for a model of several languages, the codes of the languages that its encoder knows. A
        language that is not among them and has no treebank is refused.
    """

    def __init__(
        self,
        serialization_dir: str,
        language: Optional[str] = None,
        licence: Optional[str] = None,
        note: Optional[str] = None,
        transfer: Optional[list[str]] = None,
    ) -> None:
        super().__init__(serialization_dir)
        self._given = {"language": language, "licence": licence, "note": note, "transfer": transfer}

    def start(self, trainer: HierparseTrainer) -> None:
        """By the end of a long run, the files may have been moved."""
        if isinstance(trainer.model, SentenceModel | TokenizerModel):
            if language := self._given["language"]:  # a tokenizer's corrections depend on it
                about = read_record(trainer.model.vocab).about
                update_record(trainer.model.vocab, about=about | {"language": language})
            paths = {
                "train": getattr(trainer.data_loader, "data_path", []),
                "dev": getattr(trainer.dev_loader, "data_path", []),
            }
            self._files: Settings = {role: _file_names(given) for role, given in paths.items()}
            if isinstance(loader := trainer.data_loader, DistillingDataLoader):
                self._files["distilled"] = [f"{loader.silver_words:,} words"]

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        model = trainer.model
        if not isinstance(model, SentenceModel | TokenizerModel):
            return
        inherited = read_record(model.vocab).about  # from the original of a fine-tuned model
        about: dict[str, Any] = {
            **{
                name: inherited[name]
                for name in ("language", "licence", "parents", "teachers")
                if name in inherited
            },
            **{name: value for name, value in self._given.items() if value is not None},
            "version": __version__,
            "needs": required_tags(model.vocab),
            "parameters": sum(parameter.numel() for parameter in model.parameters()),
            **self._files,
            "dev size": (dev := trainer.dev).size,
            "scores": {} if dev.is_too_small else dev_scores(metrics),
        }
        if starting := dev_scores(metrics, ("starting_validation_",)):
            about["starting scores"] = starting
        if isinstance(model, SentenceModel) and (warnings := model.training_warnings()):
            about["warnings"] = metrics["warnings"] = warnings
            logger.warning(" ".join(warnings))
        described = with_description(replace(read_record(model.vocab), about={}), about)
        if described.languages:
            languages = _about_languages(trainer, described)
            described = replace(described, about={**about, "languages": languages})
        self.save(trainer, described)


def _about_languages(trainer: HierparseTrainer, record: Record) -> dict[str, Any]:
    """Each language's number of training words, and its dev scores."""
    model, loader = trainer.model.eval(), trainer.dev_loader
    train, dev = (sentences_by_language(x) if x else {} for x in (trainer.data_loader, loader))
    about = {}
    for language in record.languages:
        model.annotators[language] = Annotator.from_record(record.of_language(language))
        rounded = {}
        if loader and (gold := dev.get(language)):
            scores = scores_on(gold, model, ModelScorer(model, loader.reader))
            rounded = dev_scores(scores.get(reset=False), ("",))
        about[language] = {"words": sum(map(len, train.get(language, []))), "scores": rounded}
    return about


def _file_names(given: Any) -> list[str]:
    """A file's folder is private, and is given only where names repeat."""
    paths = training_files(given["path"] if isinstance(given, Mapping) else given)
    names = list(map(files.file_name, paths))
    return [
        f"{PurePath(path).parent.name}/{name}" if names.count(name) > 1 else name
        for path, name in zip(paths, names, strict=True)
    ]


class Progress(Callback):
    """Stands in for the log on the console, with a line for each epoch."""

    def on_epoch(
        self,
        trainer: HierparseTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        line = f"Epoch {epoch + 1}" + ("" if trainer.budget else f"/{trainer.epochs}")
        line += f"  {metrics['training_duration'].partition('.')[0]}"
        if trainer.budget:
            line += f", {timedelta(seconds=round(trainer.budget.seconds_left))} left"
        if "training_loss" in metrics:
            line += f"  loss {metrics['training_loss']:.3f}"
        dev, scores = trainer.dev, dev_scores(metrics, ("validation_",))
        if trainer.scores_this_epoch and scores and not dev.is_too_small:
            line += f"  {dev}: {in_a_row(scores)}"
        if is_primary and is_quiet():
            print(line, file=sys.stderr)

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        if not is_quiet():
            return
        if (scores := dev_scores(metrics)) and not (dev := trainer.dev).is_too_small:
            epoch = metrics["best_epoch"] + 1
            print(f"Best on {dev}, in epoch {epoch}: {in_a_row(scores)}", file=sys.stderr)
        if is_step_of_a_command.get():
            return
        archive, log = (Path(self.serialization_dir, name) for name in ("model.tar.gz", "out.log"))
        print(f"The model is {archive}, and the full log is {log}.", file=sys.stderr)
        if not isinstance(trainer.model, BidirectionalLanguageModel):
            file = "TAGGED.conllu" if required_tags(trainer.model.vocab) else "FILE"
            command = f"hierparse parse -m {shlex.quote(str(archive))} {file}"
            print(f"Parse with it: {command}", file=sys.stderr)
