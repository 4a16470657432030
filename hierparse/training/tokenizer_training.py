import copy
import json
import logging
import random
import time
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Lazy, Tqdm
from allennlp.data import DataLoader, DatasetReader
from allennlp.models import Model
from allennlp.training import TrainerCallback
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.optimizers import Optimizer

from hierparse import files
from hierparse.data.multilingual_reader import MultilingualReader
from hierparse.data.tokenizer_data import TokenizerVocabulary, Windows
from hierparse.data.vocabulary_record import read_record
from hierparse.export.tokenizer_graph import continued_tokenizer, tokenizer_settings
from hierparse.languages.names import code_of_treebank
from hierparse.record import Settings
from hierparse.tokenization.trained.choosing_corrections import with_chosen_corrections
from hierparse.tokenization.trained.runtime import TrainedTokenizer
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.tokenization.trained.written import NO_SPACING, as_written, has_spacing
from hierparse.training.after_training import AfterTraining
from hierparse.training.fine_tuning import share_of_rate
from hierparse.training.trainer import HierparseTrainer
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

logger = logging.getLogger(__name__)

_HOPELESS = 0.1  # of the words wrong
# Sentences that were picked out make no running text, so some of their ends cannot be found.
_CHANCE_ENDS = 30


@TrainerCallback.register("hierparse_tokenizer_training")
class TokenizerTraining(AfterTraining):
    """When a model has trained, trains a tokenizer on its treebank and adds that to its record.

    The tokenizer's corrections are chosen on dev, and its dev scores are added to the run's
    metrics. In a model of several languages, each language gets a tokenizer of its own.

    model: a `hierparse_tokenizer`.
    data_loader: a `hierparse_windows`.
    optimizer, learning_rate_scheduler, grad_norm: as in AllenNLP's trainer.
    seed: the tokenizer's own random seed.
    adapt: go on training the tokenizer that a fine-tuned model already has, in place of `model`. A
        model that has no tokenizer does not gain one.
    enough_errors: as in `hierparse_holding`, for words that an adapted tokenizer splits wrongly.
    """

    def __init__(
        self,
        serialization_dir: str,
        model: Lazy[Model],
        data_loader: Lazy[DataLoader],
        optimizer: Lazy[Optimizer],
        learning_rate_scheduler: Lazy[LearningRateScheduler],
        grad_norm: float = 1.0,
        seed: int = 0,
        adapt: bool = False,
        enough_errors: int = 200,
    ) -> None:
        super().__init__(serialization_dir)
        self._model = model
        self._data_loader = data_loader
        self._optimizer = optimizer
        self._scheduler = learning_rate_scheduler
        self._grad_norm = grad_norm
        self._seed = seed
        self._adapt, self._enough_errors = adapt, enough_errors

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        record = read_record(trainer.model.vocab)
        inherited = record.tokenizer if self._adapt else None
        if self._adapt and inherited is None:
            return
        started, loader, dev = time.monotonic(), trainer.data_loader, trainer.dev_loader
        data_path = getattr(loader, "tokenizer_path", loader.data_path)
        scores, trained = SpanScores(), {}
        for language in trainer.model.annotators:
            source = _unsharded(loader.reader, language), data_path
            settings = self.tokenizer_for(language, *source, inherited, trainer.cuda_device)
            if settings is None:
                name = language and f" of {language}"
                has_one = record.of_language(language).tokenizer
                outcome = (
                    "keeps the tokenizer that it inherited" if has_one else "gets no tokenizer"
                )
                logger.warning("This model %s%s: %s.", outcome, name, NO_SPACING)
                continue
            metrics["tokenizer_training_seconds"] = round(time.monotonic() - started)
            instances = _unsharded(dev.reader, language).read(dev.data_path) if dev else []
            sentences = [instance["sentences"].metadata for instance in instances]
            code = code_of_treebank(language or record.about.get("language") or ANY_LANGUAGE)
            trained[language] = with_chosen_corrections(settings, sentences, code, scores)
        self.add_to_record(trainer, "tokenizer", trained)
        for name, score in scores.percentages().items():
            metrics[f"tokenizer_validation_{name}"] = score

    def tokenizer_for(
        self,
        language: str,
        reader: DatasetReader,
        data_path: Any,
        inherited: Settings | None,
        device: torch.device,
    ) -> Settings | None:
        """The tokenizer is kept in the run's folder, so that `--recover` goes on with the next."""
        kept = Path(self.serialization_dir, "tokenizers", f"{language or 'any'}.json")
        if kept.exists():
            return dict(json.loads(kept.read_bytes()))
        loader = self._data_loader.construct(reader=reader, data_path=data_path)
        sentences = [instance["sentences"].metadata for instance in loader.iter_instances()]
        if not has_spacing(sentences):
            return None
        random.seed(self._seed)
        torch.manual_seed(self._seed)
        share = _share_of_rate(inherited, sentences, self._enough_errors) if inherited else 1.0
        if not share:
            return inherited
        if inherited:
            tokenizer = continued_tokenizer(inherited, sentences)
        else:
            vocab = TokenizerVocabulary.from_treebank(loader.iter_instances())
            tokenizer = self._model.construct(vocab=vocab)
        self.train(tokenizer, loader, device, share)
        settings = (inherited or {}) | tokenizer_settings(tokenizer)
        with files.open_output(kept) as stream:
            json.dump(settings, stream)
        return settings

    def train(self, model: Model, loader: Windows, device: torch.device, share: float = 1) -> None:
        """AllenNLP's trainer would wait for the other processes of a distributed run."""
        model.to(device)
        loader.index_with(model.vocab)
        loader.set_target_device(device)
        optimizer = self._optimizer.construct(model_parameters=list(model.named_parameters()))
        for group in optimizer.param_groups:
            group["lr"] *= share
        scheduler = self._scheduler.construct(
            optimizer=optimizer, num_epochs=1, num_steps_per_epoch=len(loader)
        )
        for step, batch in enumerate(Tqdm.tqdm(loader, desc="training the tokenizer"), start=1):
            optimizer.zero_grad()
            model(**batch)["loss"].backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), self._grad_norm)
            scheduler.step_batch(step)
            optimizer.step()
        model.eval()


def _share_of_rate(inherited: Settings, sentences: list[Sentence], enough_errors: int) -> float:
    scores = SpanScores()
    scores.add(TrainedTokenizer.from_settings(inherited), as_written(sentences))
    missed = {name: 1 - score / 100 for name, score in scores.percentages().items()}
    words = sum(map(len, sentences))
    ends = max(len(sentences) * missed["Sentences"] - _CHANCE_ENDS, 0)
    return share_of_rate(words * missed["Words"] + ends, words, enough_errors, _HOPELESS)


def _unsharded(reader: DatasetReader, language: str) -> DatasetReader:
    """In a distributed run, each process's reader yields only its own share."""
    whole = (
        reader.of_language(language)
        if isinstance(reader, MultilingualReader)
        else copy.copy(reader)
    )
    whole._set_distributed_info(None)
    return whole
