"""A biaffine parser that also learns from a teacher's probabilities and word vectors."""

import inspect
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from hierparse.annotation.codecs.codec import padded_ids
from hierparse.annotation.lessons import VECTOR_DIM
from hierparse.models.biaffine_parser import BiaffineParser
from hierparse.modules.losses import checked_loss
from hierparse.modules.padding import to_device
from hierparse.treebank.sentence import Sentence


@Model.register("hierparse_student")
class Student(BiaffineParser):
    """A `hierparse_biaffine_parser`, with all its options, for the loader `hierparse_distilling`.

    If a batch has `lessons`, the student learns the teacher's probabilities of heads, relations and
    UPOS. Its tagging layer also learns to predict the teacher's word vectors.

    vector_weight: how much the mean squared error of those vectors counts in the loss.
    """

    def __init__(self, vocab: Vocabulary, vector_weight: float = 2.0, **kwargs: Any) -> None:
        if unknown := kwargs.keys() - inspect.signature(BiaffineParser).parameters.keys():
            raise ConfigurationError(f"hierparse_student has no option {min(unknown)!r}")
        super().__init__(vocab, **kwargs)
        self.vector_weight = vector_weight
        lower_dim = self.tagger.output_dim if self.tagger else len(self.root)
        self.imitation = nn.Linear(lower_dim, VECTOR_DIM)

    def forward(  # type: ignore[override]
        self,
        words: TextFieldTensors,
        sentences: list[Sentence],
        lessons: Optional[list[np.ndarray]] = None,
    ) -> dict[str, Any]:
        if lessons is None:
            return super().forward(words, sentences)
        outputs = self.score_words(*self.embed(words, sentences))
        is_word, device = outputs.mask[:, 1:], outputs.mask.device
        # A sentence may have lost its last mark since the teacher read it.
        taught = np.concatenate([its[: len(s)] for its, s in zip(lessons, sentences, strict=True)])
        heads = padded_ids([list(map(int, s.column("head"))) for s in sentences]).clip(min=0)
        scores = {
            "head": outputs.arcs[:, 1:].masked_fill(~outputs.mask[:, None], -torch.inf),
            "deprel": self.relation_scorer(outputs.states, to_device(heads, device)),
        }
        tags = dict(outputs.columns)
        if "upos" in tags and taught["upos"]["shares"].any():
            scores["upos"] = tags.pop("upos")
        loss = sum(_loss_of_doubts(its[is_word], taught[column]) for column, its in scores.items())
        if self.tagger is not None:
            loss = loss + self.tagger.loss(tags, sentences, self.label_smoothing)
        vectors = to_device(taught["vector"].astype(np.float32), device)
        imitated = self.imitation(outputs.lower_states[:, 1:])[is_word]
        loss = loss + self.vector_weight * nn.functional.mse_loss(imitated, vectors)
        return {"loss": checked_loss(loss)}


def _loss_of_doubts(scores: Tensor, doubts: np.ndarray) -> Tensor:
    """The cross entropy of (words, choices) with the teacher's probabilities."""
    ids = to_device(doubts["ids"].astype(np.int64), scores.device)
    shares = to_device(doubts["shares"].astype(np.float32), scores.device)
    logs = scores.log_softmax(-1).gather(1, ids.clamp(max=scores.size(1) - 1))
    is_gone = logs.isneginf() | (ids >= scores.size(1))
    return -(shares * logs.masked_fill(is_gone, 0)).sum(1).mean()
