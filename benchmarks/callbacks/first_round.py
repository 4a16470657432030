"""Starts the bundled model from the weights of release 0.2's, which saves most of its training."""

import re
import subprocess
from pathlib import Path
from typing import Any

from allennlp.data import Vocabulary
from allennlp.models import load_archive
from allennlp.training import GradientDescentTrainer, TrainerCallback
from torch import Tensor

from hierparse.models import SentenceModel
from hierparse.models.continued import classifier_weights

ARCHIVE = "5af8d66:hierparse/bundled/english.tar.gz"
TABLES = {"words.embedding.weight": "tokens", "characters.embedding.weight": "token_characters"}


class FirstRound(TrainerCallback):
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if trainer.is_recovered:
            return
        path = Path(self.serialization_dir, "first_round.tar.gz")
        path.write_bytes(
            subprocess.check_output(["git", "show", ARCHIVE], cwd=Path(__file__).parent)
        )
        trainer.model.load_state_dict(_weights(trainer.model, load_archive(path).model))


def _weights(model: SentenceModel, earlier: SentenceModel) -> dict[str, Tensor]:
    assert model.annotator.relations and earlier.annotator.relations
    assert list(model.annotator.relations.labels) == list(earlier.annotator.relations.labels)
    weights = {_moved(name): weight for name, weight in earlier.state_dict().items()}
    for name, weight in weights.items():
        for ending, namespace in TABLES.items():
            if name.endswith(ending):
                weights[name] = weight[_rows(model.vocab, earlier.vocab, namespace)]
    return weights | classifier_weights(model, earlier)


def _moved(name: str) -> str:
    """Its tags were read off the first layer, so the second was the parser's own."""
    name = re.sub(r"^(encoder\.lstm\.\w+)\.0\.", r"tagger.\1.1.", name)
    return re.sub(r"^(encoder\.lstm\.\w+)\.1\.", r"\1.0.", name)


def _rows(vocab: Vocabulary, earlier: Vocabulary, namespace: str) -> list[int]:
    """A new word starts as the unknown one."""
    entries = vocab.get_index_to_token_vocabulary(namespace)
    return [earlier.get_token_index(entries[k], namespace) for k in range(len(entries))]
