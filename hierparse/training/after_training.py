"""Callbacks that add to the record when a run has ended."""

import itertools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from allennlp.data import DataLoader
from allennlp.training import TrainerCallback

from hierparse import files
from hierparse.annotation.agreement import Agreement
from hierparse.annotation.calibration import fit_temperatures, usable_sentences
from hierparse.data.multilingual_reader import in_any_language
from hierparse.data.vocabulary_record import read_record, write_record
from hierparse.export.tokenizer_graph import tokenizer_settings
from hierparse.languages.names import code_of_treebank
from hierparse.predictors.model_scorer import ModelScorer
from hierparse.record import ARCHIVE_PATH, Record
from hierparse.tokenization.trained.choosing_corrections import with_chosen_corrections
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.training.dev_set import ENOUGH_WORDS, sentences_of
from hierparse.training.trainer import Callback, HierparseTrainer
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

_ENOUGH_ERRORS = 30
_ANY_LANGUAGE_WORDS = 200  # of each language's dev


class AfterTraining(Callback):
    """A callback that adds to the record of the finished model."""

    def add_to_record(
        self, trainer: HierparseTrainer, name: str, by_language: Mapping[str, Any]
    ) -> None:
        """Sets one field of the record, for each of these languages."""
        record = read_record(trainer.model.vocab)
        for language, value in by_language.items():
            record = record.with_language(language, **{name: value})
        self.save(trainer, record)

    def save(self, trainer: HierparseTrainer, record: Record) -> None:
        """AllenNLP saves the vocabulary only before training."""
        write_record(trainer.model.vocab, record)
        with files.open_output(Path(self.serialization_dir, ARCHIVE_PATH)) as stream:
            print(record.to_line(), file=stream)


def sentences_by_language(loader: DataLoader) -> dict[str, list[Sentence]]:
    treebanks = defaultdict(list)
    for sentence in sentences_of(loader):
        treebanks[sentence.language].append(sentence)
    return treebanks


@TrainerCallback.register("hierparse_calibration")
class CalibrationCallback(AfterTraining):
    """Calibrates a parser on dev when training ends.

    A dev set of fewer than five sentences is not used, and a small one moves the calibration
    little. A fine-tuned model keeps the calibration of the model that it started from, unless dev
    has 500 words, or 30 words with a wrong arc.
    """

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        loader = trainer.dev_loader
        annotator, size = trainer.model.annotator, trainer.dev
        if loader is None or not annotator.relations or size.is_too_small:
            return
        errors = size.words * (1 - metrics.get("best_validation_LAS", 100) / 100)
        is_inherited = annotator.temperatures and read_record(trainer.model.vocab).recipe
        if is_inherited and size.words < ENOUGH_WORDS and errors < _ENOUGH_ERRORS:
            return
        scorer = ModelScorer(trainer.model.eval(), loader.reader)
        treebanks = sentences_by_language(loader)
        if ANY_LANGUAGE not in treebanks:
            samples = [in_any_language(dev, _ANY_LANGUAGE_WORDS) for dev in treebanks.values()]
            treebanks[ANY_LANGUAGE] = list(itertools.chain.from_iterable(samples))
        fitted = {
            language: asdict(fit_temperatures(scorer, dev))
            for language, dev in treebanks.items()
            if language in trainer.model.annotators and usable_sentences(dev)
        }
        self.add_to_record(trainer, "calibration", fitted)


@TrainerCallback.register("hierparse_agreement")
class AgreementCallback(AfterTraining):
    """Learns which tags and relations occur together in the treebank, so that predictions agree.

    Without it, each column is chosen on its own, as in the papers.
    """

    def start(self, trainer: HierparseTrainer) -> None:
        model, record = trainer.model, read_record(trainer.model.vocab)
        # A little new data says nothing about what the original's treebank allowed.
        if record.recipe and not record.agreement:
            return
        for language, treebank in sentences_by_language(trainer.data_loader).items():
            annotator = model.annotators[language]
            agreement = Agreement.learn(treebank, inherited := annotator.agreement)
            if inherited and not record.recipe:  # a student keeps to its teacher's features
                agreement = replace(agreement, features=inherited.features)
            model.annotators[language] = replace(annotator, agreement=agreement)

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        annotators = trainer.model.annotators.items()
        learned = {
            language: its.agreement and asdict(its.agreement) for language, its in annotators
        }
        self.add_to_record(trainer, "agreement", learned)


@TrainerCallback.register("hierparse_tokenizer_storage")
class TokenizerStorage(AfterTraining):
    """Stores a tokenizer that was trained alone, with the corrections that suit dev."""

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        settings, dev = tokenizer_settings(trainer.model), sentences_of(trainer.dev_loader)
        code = code_of_treebank(
            read_record(trainer.model.vocab).about.get("language") or ANY_LANGUAGE
        )
        chosen = with_chosen_corrections(settings, dev, code, scores := SpanScores())
        self.add_to_record(trainer, "tokenizer", {ANY_LANGUAGE: chosen})
        metrics.update({f"tokenizer_validation_{m}": s for m, s in scores.percentages().items()})
