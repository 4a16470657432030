"""Keeps a fine-tuned model as near to its start as the new data allows."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import TrainerCallback
from torch import Tensor

from hierparse import files
from hierparse.annotation.annotator import annotate_with
from hierparse.annotation.options import Options
from hierparse.data.tensor_files import read_tensors
from hierparse.data.vocabulary_record import read_record
from hierparse.predictors.model_scorer import ModelScorer
from hierparse.training.dev_set import in_a_row, scores_on, sentences_of
from hierparse.training.trainer import Callback, HierparseTrainer
from hierparse.treebank.sampling import sample_sentences
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import has_heads

logger = logging.getLogger(__name__)

_SAMPLE_SENTENCES = 300
_HOPELESS = 0.8  # of the words wrong
_ANOTHER_SCHEME = 0.15  # of the words with a label that is new
_START = "start.th"


def share_of_rate(wrong: float, total: float, enough: float, hopeless: float) -> float:
    """The whole learning rate is used once a model gets `enough` wrong, or a `hopeless` share.

    Adam takes full steps however little there is to learn, and on a few sentences those do harm.
    """
    surely_wrong = max(wrong - 2 * wrong**0.5, 0)  # a few sentences may be hard by chance
    by_count, by_share = (wrong / enough) ** 1.5, (surely_wrong / max(total, 1) / hopeless) ** 3
    return float(min(max(by_count, by_share), 1))


@TrainerCallback.register("hierparse_holding")
class Holding(Callback):
    """Scales fine-tuning to what the new data can teach, and shows the starting model's dev scores.

    Sentences without heads get the starting model's trees, so that tags are learned and the parser
    is kept.

    enough_errors: the learning rate is the config's if the starting model gets this many training
        words wrong, or most of them, or lacks many of their labels. With fewer errors, the rate is
        much lower.
    pull: how strongly each step draws the weights back to where they started, as weight decay draws
        them to zero.
    """

    def __init__(self, serialization_dir: str, enough_errors: int = 500, pull: float = 3.0) -> None:
        super().__init__(serialization_dir)
        if enough_errors < 1 or pull < 0:
            raise ConfigurationError("enough_errors must be positive, and pull not negative")
        self._enough_errors, self._pull = enough_errors, pull
        self._start: list[tuple[Tensor, Tensor]] = []
        self._scores: dict[str, float] = {}

    def start(self, trainer: HierparseTrainer) -> None:
        model, loader = trainer.model.eval(), trainer.data_loader
        scorer = ModelScorer(model, loader.reader)
        with _as_at_the_start(model, Path(self.serialization_dir, _START)):
            self._start = [(p.data, p.data.clone()) for p in model.parameters() if p.requires_grad]
            if not trainer.is_recovered:
                _lower_rate(trainer, self._share(model, scorer, sentences_of(loader)))
            if (dev := trainer.dev).sentences and not dev.is_too_small:
                scores = scores_on(sentences_of(trainer.dev_loader), model, scorer)
                self._scores = scores.get(reset=False)
                logger.info("The starting model on %s: %s", dev, in_a_row(self._scores))
            if model.annotator.relations is not None:
                _give_trees(loader, scorer)

    def _share(self, model: Any, scorer: ModelScorer, treebank: list[Sentence]) -> float:
        sample = sample_sentences(treebank, min(_SAMPLE_SENTENCES / len(treebank), 1), seed=0)
        right, total = scores_on(sample, model, scorer).counts.T * len(treebank) / len(sample)
        worst = (total - right).argmax()
        share = share_of_rate((total - right)[worst], total[worst], self._enough_errors, _HOPELESS)
        new_labels: float = read_record(model.vocab).recipe.get("new_labels", 0.0)
        return max(share, min(new_labels / _ANOTHER_SCHEME, 1) ** 2)

    def on_batch(
        self, trainer: HierparseTrainer, *args: Any, is_training: bool, **kwargs: Any
    ) -> None:
        rate = max(group["lr"] for group in trainer.optimizer.param_groups)
        for weights, start in self._start if is_training else ():
            weights.lerp_(start, min(self._pull * rate, 1.0))

    def finish(self, trainer: HierparseTrainer, metrics: dict[str, Any]) -> None:
        metrics.update({f"starting_validation_{name}": s for name, s in self._scores.items()})


def _give_trees(loader: Any, scorer: ModelScorer) -> None:
    fields = [instance["sentences"] for instance in loader.iter_instances()]
    fields = [field for field in fields if not has_heads(field.metadata)]
    parsed = annotate_with(scorer, [f.metadata for f in fields], Options(keep_annotation=True))
    for field, tree in zip(fields, parsed, strict=True):
        field.metadata = field.metadata.with_columns(
            {c: tree.column(c) for c in ("head", "deprel")}
        )


def _lower_rate(trainer: HierparseTrainer, share: float) -> None:
    """A checkpoint keeps the result, so a recovered run does not do this again."""
    if share < 1:
        logger.info("The model has little to learn here: %.1f%% of the rate is used.", 100 * share)
    trainer.scale_learning_rate(share)


@contextmanager
def _as_at_the_start(model: torch.nn.Module, kept: Path) -> Iterator[None]:
    """A recovered run has later weights by now."""
    if not kept.exists():
        with files.replacing(kept) as scratch:
            torch.save(model.state_dict(), scratch)
    present = {name: weights.clone() for name, weights in model.state_dict().items()}
    model.load_state_dict(read_tensors(kept))
    yield
    model.load_state_dict(present)
