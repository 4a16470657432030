from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance, TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.nn import RegularizerApplicator
from allennlp.nn.util import move_to_device
from torch import Tensor

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.scores import Scores, TreeScores
from hierparse.codecs.arrays import ScoreArray, on_host
from hierparse.data.tag_indexer import require_given_tags
from hierparse.data.vocabulary_record import update_record
from hierparse.decoding import DECODERS
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.models.metrics import RunningScores
from hierparse.models.temperature_record import recorded_temperatures
from hierparse.modules.losses import checked_loss
from hierparse.modules.transfer import to_device
from hierparse.treebank.sentence import BLANK, Sentence


@dataclass
class Analysis:
    """What a network makes of a batch. The functions run only if their result is needed."""

    loss: Callable[[], Tensor]
    tags: dict[str, Tensor] = field(default_factory=dict)
    arcs: Optional[Callable[[], Tensor]] = None
    relations: Optional[Callable[[Tensor], Tensor]] = None


class SentenceModel(Model):
    """The base of taggers and parsers: a subclass scores, and this annotates and keeps metrics."""

    default_predictor = "hierparse"

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        annotator: Annotator,
        ignore_punctuation: bool = False,
        regularizer: Optional[RegularizerApplicator] = None,
    ) -> None:
        super().__init__(vocab, regularizer)
        if annotator.decoder not in DECODERS:
            raise ConfigurationError(f"decoder must be one of {DECODERS}: {annotator.decoder!r}")
        self.text_field_embedder = text_field_embedder
        self.annotator = replace(annotator, temperatures=recorded_temperatures(vocab))
        update_record(vocab, **self.annotator.record_fields())
        self.columns = [tags.column for tags in annotator.tags]
        if annotator.relations is not None:
            self.columns += ["head", "deprel"]
        metrics = [m for m, needs in COLUMNS_OF_METRIC.items() if set(needs) <= set(self.columns)]
        self.scores = RunningScores(metrics, ignore_punctuation)

    def adopt(self, network: torch.nn.Module) -> None:
        """Make it `self.network`, and make the two share their layers under the same names.

        As a child it would put `network.` before the name of every weight, and archives,
        initializers and optimizers' parameter groups all go by those names.
        """
        for members in ("_modules", "_parameters", "_buffers"):
            vars(self)[members].update(vars(network)[members])
            vars(network)[members] = vars(self)[members]
        object.__setattr__(self, "network", network)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        """Score (batch, words, dim). Only `Analysis.loss` may look at the sentences."""
        raise NotImplementedError

    def forward(self, words: TextFieldTensors, sentences: list[Sentence]) -> dict[str, Any]:
        """The `loss` if there is gold annotation, and outside training the `conllu` predicted."""
        analysis = self._analyse(words, sentences)
        if self.training:
            return {"loss": checked_loss(analysis.loss())}
        predicted = self.annotator.annotate(sentences, _to_scores(analysis))
        output: dict[str, Any] = {"conllu": [sentence.to_conllu() for sentence in predicted]}
        if any(set(s.column(column)) != {BLANK} for s in sentences for column in self.columns):
            output["loss"] = analysis.loss()
            self.scores.add(sentences, predicted, self.annotator.annotated_values)
        return output

    def score_instances(self, instances: list[Instance]) -> Scores:
        """Score one batch, whatever its gold columns hold."""
        return self.score_on_device(instances).on_host()

    def score_on_device(self, instances: list[Instance]) -> Scores:
        batch = Batch(instances)
        batch.index_instances(self.vocab)
        return self.score_tensors(**batch.as_tensor_dict())

    @torch.no_grad()
    def score_tensors(self, words: TextFieldTensors, sentences: list[Sentence]) -> Scores:
        """Of the scores on a GPU, only those of arcs come back, for the decoder."""
        words = move_to_device(words, self._get_prediction_device())
        return _to_scores(self._analyse(words, sentences))

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self.scores.get(reset)

    def _analyse(self, words: TextFieldTensors, sentences: list[Sentence]) -> Analysis:
        require_given_tags(sentences, self.vocab)
        embedded = self.text_field_embedder(words)
        # From the sentences, because a word may be spelled like the padding symbol.
        lengths = np.array(list(map(len, sentences)), np.int64)
        embedded = embedded[:, : lengths.max()]
        return self.analyse(embedded, to_device(lengths, embedded.device), sentences)


def _to_scores(analysis: Analysis) -> Scores:
    tags = {column: _to_array(scores) for column, scores in analysis.tags.items()}
    if analysis.arcs is None or (score_relations := analysis.relations) is None:
        return Scores(tags)
    arcs = analysis.arcs()

    @torch.no_grad()
    def relations(heads: np.ndarray) -> ScoreArray:
        return _to_array(score_relations(to_device(heads, arcs.device)))

    return Scores(tags, TreeScores(on_host(_to_array(arcs)), relations))


def _to_array(scores: Tensor) -> ScoreArray:
    """On a CPU, numpy is the faster at choosing labels."""
    scores = scores.detach().float()
    return scores if scores.is_cuda else scores.cpu().numpy()
