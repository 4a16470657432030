from dataclasses import asdict
from typing import Any, Optional

from allennlp.training import GradientDescentTrainer, TrainerCallback

from hierparse.annotation.calibration import fit_temperatures, usable_sentences
from hierparse.data.vocabulary_record import save_record, update_record
from hierparse.predictors.sentence_predictor import SentencePredictor


@TrainerCallback.register("hierparse_calibration")
class CalibrationCallback(TrainerCallback):
    """Calibrates a parser on dev when training ends. Registered as `hierparse_calibration`."""

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        epoch: Optional[int] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        loader, has_failed = trainer._validation_data_loader, metrics is None
        if has_failed or not is_primary or loader is None or not trainer.model.annotator.relations:
            return
        dev = [instance["sentences"].metadata for instance in loader.iter_instances()]
        if usable_sentences(dev):
            predictor = SentencePredictor(trainer.model, loader.reader)
            calibration = asdict(fit_temperatures(predictor, dev))
            update_record(trainer.model.vocab, calibration=calibration)
            save_record(trainer.model.vocab, self.serialization_dir)
