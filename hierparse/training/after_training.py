"""Callbacks that add to the record when a run has ended."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Optional

from allennlp.training import GradientDescentTrainer, TrainerCallback

from hierparse import files
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.calibration import fit_temperatures, usable_sentences
from hierparse.data.vocabulary_record import read_record, update_record
from hierparse.export.tokenizer_graph import tokenizer_settings
from hierparse.predictors.model_scorer import ModelScorer
from hierparse.record import ARCHIVE_PATH


class AfterTraining(TrainerCallback):
    """Its `finish` runs once, in the primary process, and only if training has succeeded."""

    def finish(self, trainer: GradientDescentTrainer, metrics: dict[str, Any]) -> None:
        raise NotImplementedError

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        epoch: Optional[int] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if metrics is not None and is_primary:
            self.finish(trainer, metrics)

    def add_to_record(self, trainer: GradientDescentTrainer, **changes: Any) -> None:
        """It is saved too, since AllenNLP saves the vocabulary only before training."""
        update_record(trainer.model.vocab, **changes)
        with files.open_output(Path(self.serialization_dir, ARCHIVE_PATH)) as stream:
            print(read_record(trainer.model.vocab).to_line(), file=stream)


@TrainerCallback.register("hierparse_calibration")
class CalibrationCallback(AfterTraining):
    """Calibrates a parser on dev when training ends."""

    def finish(self, trainer: GradientDescentTrainer, metrics: dict[str, Any]) -> None:
        loader = trainer._validation_data_loader
        if loader is None or not trainer.model.annotator.relations:
            return
        dev = [instance["sentences"].metadata for instance in loader.iter_instances()]
        if usable_sentences(dev):
            scorer = ModelScorer(trainer.model.eval(), loader.reader)
            self.add_to_record(trainer, calibration=asdict(fit_temperatures(scorer, dev)))


@TrainerCallback.register("hierparse_agreement")
class AgreementCallback(AfterTraining):
    """Learns which tags and relations the treebank lets stand together, so that they agree.

    Without it, each column is chosen on its own, as in the papers.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        model, record = trainer.model, read_record(trainer.model.vocab)
        # A little new data says nothing about what the original's treebank allowed.
        if record.recipe and not record.agreement:
            return
        instances = trainer.data_loader.iter_instances()
        treebank = (i["sentences"].metadata for i in instances if "sentences" in i)
        earlier = model.annotator.agreement if record.recipe else None
        model.annotator = replace(model.annotator, agreement=Agreement.learn(treebank, earlier))

    def finish(self, trainer: GradientDescentTrainer, metrics: dict[str, Any]) -> None:
        self.add_to_record(trainer, agreement=trainer.model.annotator.record_fields()["agreement"])


@TrainerCallback.register("hierparse_tokenizer_storage")
class TokenizerStorage(AfterTraining):
    """Puts a tokenizer that was trained alone in its own record, from where it is run."""

    def finish(self, trainer: GradientDescentTrainer, metrics: dict[str, Any]) -> None:
        self.add_to_record(trainer, tokenizer=tokenizer_settings(trainer.model))
