from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import RegularizerApplicator
from allennlp.nn.util import dist_reduce_sum, move_to_device
from torch import Tensor

from hierparse import migrations
from hierparse.annotation.annotator import Annotator
from hierparse.annotation.codecs.codec import ScoreArray, on_host
from hierparse.annotation.decoding import DECODERS
from hierparse.annotation.mixed_batches import MixedBatch, MixedTargets
from hierparse.annotation.network_scores import Scores, TreeScores
from hierparse.data.indexers import require_given_tags
from hierparse.data.vocabulary_record import read_record, write_record
from hierparse.evaluation.alignment import Alignment
from hierparse.evaluation.metrics import COLUMNS_OF_METRIC
from hierparse.evaluation.scores import mark, percentage
from hierparse.models.label_sets import forget_labels_of_languages, languages_of, shared_scores
from hierparse.modules.losses import checked_loss
from hierparse.modules.padding import to_device
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

# By column, where the scores of a language are among those of a layer that all languages share.
Rows = Mapping[str, Tensor]
ALL_ROWS: Rows = {}


@dataclass
class Analysis:
    """What a network makes of a batch. The functions run only if their result is needed."""

    loss: Callable[[], Tensor]
    tags: dict[str, Tensor] = field(default_factory=dict)
    arcs: Optional[Callable[[], Tensor]] = None
    relations: Optional[Callable[[Tensor], Tensor]] = None


class SentenceModel(Model):
    """The base of taggers and parsers: a subclass scores, and this annotates and keeps metrics.

    A model that can have several languages gives an annotator for each, and uses `rows_of`.
    """

    default_predictor = "hierparse"

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        annotator: Annotator | Mapping[str, Annotator],
        ignore_punctuation: bool = False,
        regularizer: Optional[RegularizerApplicator] = None,
    ) -> None:
        super().__init__(vocab, regularizer)
        annotators = {ANY_LANGUAGE: annotator} if isinstance(annotator, Annotator) else annotator
        if list(annotators) != languages_of(vocab):
            raise ConfigurationError(f"a {type(self).__name__} cannot have several languages")
        if (decoder := annotators[ANY_LANGUAGE].decoder) not in DECODERS:
            raise ConfigurationError(f"decoder must be one of {DECODERS}: {decoder!r}")
        self.text_field_embedder = text_field_embedder
        migrations.plain_vocabulary(vocab)
        self.annotators = _recorded(vocab, annotators)
        self.columns = list({c: None for a in annotators.values() for c in a.codecs})
        if "deprel" in self.columns:
            self.columns = [c for c in self.columns if c != "deprel"] + ["head", "deprel"]
        metrics = [m for m, needs in COLUMNS_OF_METRIC.items() if set(needs) <= set(self.columns)]
        self.scores = RunningScores(metrics, ignore_punctuation)

    @property
    def annotator(self) -> Annotator:
        return self.annotators[ANY_LANGUAGE]

    def annotator_of(self, language: str) -> Annotator:
        return self.annotators.get(language, self.annotator)

    def rows_of(self, sentences: list[Sentence], device: torch.device) -> Rows:
        """The rows of the output layers that the batch's languages need."""
        if isinstance(sentences, MixedBatch):
            return sentences.targets.rows
        if (rows := self.annotator_of(sentences[0].language).rows) is None:
            return ALL_ROWS
        if any(sentence.language != sentences[0].language for sentence in sentences):
            raise ConfigurationError(
                "a batch must be of one language; use hierparse_cost or hierparse_mixing"
            )
        return {c: to_device(np.array(places, np.int64), device) for c, places in rows.items()}

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        """Score (batch, words, dim). Only `Analysis.loss` may look at the sentences."""
        raise NotImplementedError

    def training_warnings(self) -> list[str]:
        """How these weights fall short of what the config says, once training has ended."""
        return []

    def forward(
        self,
        words: TextFieldTensors,
        sentences: list[Sentence],
        targets: Optional[MixedTargets] = None,
    ) -> dict[str, Any]:
        """The `loss` if there is gold annotation, and outside training the `conllu` predicted.

        Only a training batch that mixes languages has `targets`.
        """
        batch = MixedBatch(sentences, targets) if targets else sentences
        analysis = self.analyse(*self.embed(words, batch), batch)
        if self.training:
            return {"loss": checked_loss(analysis.loss())}
        annotator = self.annotator_of(sentences[0].language)
        predicted = annotator.annotate(sentences, _to_scores(analysis))
        output: dict[str, Any] = {"conllu": [sentence.to_conllu() for sentence in predicted]}
        if any(set(s.column(column)) != {BLANK} for s in sentences for column in self.columns):
            output["loss"] = analysis.loss()
            self.scores.add(sentences, predicted, annotator)
        return output

    @torch.no_grad()
    def score_tensors(self, words: TextFieldTensors, sentences: list[Sentence]) -> Scores:
        """On a GPU, only the scores of arcs come back to the host, for the decoder."""
        words = move_to_device(words, self._get_prediction_device())
        embedded, lengths = self.embed(words, sentences)
        scores = _to_scores(self.analyse(embedded, lengths, sentences))
        return replace(scores, words=_to_array(embedded))

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self.scores.get(reset)

    def embed(self, words: TextFieldTensors, sentences: list[Sentence]) -> tuple[Tensor, Tensor]:
        """The word vectors, of the shape (batch, words, dim), and the sentences' lengths."""
        require_given_tags(sentences, self.vocab)
        embedded = self.text_field_embedder(words)
        # From the sentences, because a word may be spelled like the padding symbol.
        lengths = np.array(list(map(len, sentences)), np.int64)
        return embedded[:, : lengths.max()], to_device(lengths, embedded.device)


def _recorded(vocab: Vocabulary, annotators: Mapping[str, Annotator]) -> dict[str, Annotator]:
    """Gives the annotators their rows and what training has stored, and puts them in the record."""
    columns = dict.fromkeys(c for annotator in annotators.values() for c in annotator.codecs)
    places = {column: places_of_scores(annotators, column) for column in columns}
    record, completed = read_record(vocab), {}
    for language, annotator in annotators.items():
        is_stored = language == ANY_LANGUAGE or language in record.languages
        stored = Annotator.from_record(record.of_language(language)) if is_stored else Annotator()
        rows: dict[str, list[int]] = {column: [] for column in columns}
        for column, codec in annotator.codecs.items():
            rows[column] = [places[column][name] for name in codec.score_names()]
        completed[language] = replace(
            annotator,
            temperatures=stored.temperatures,
            agreement=stored.agreement,
            known=stored.known,
            rows=rows if len(annotators) > 1 else None,
        )
        record = record.with_language(language, **completed[language].record_fields())
    write_record(vocab, record)
    forget_labels_of_languages(vocab)
    return completed


def places_of_scores(annotators: Mapping[str, Annotator], column: str) -> dict[Hashable, int]:
    return shared_scores(a.codecs[column] for a in annotators.values() if column in a.codecs)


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


def build_encoder(encoder: Lazy[Seq2SeqEncoder], input_dim: int) -> Seq2SeqEncoder:
    """Construct an encoder, with its input size filled in unless the config gives one."""
    built = encoder.construct(input_dim=input_dim, input_size=input_dim)
    check_dimensions_match(input_dim, built.get_input_dim(), "size given", "encoder's input size")
    return built


class RunningScores:
    """The percentages of `hierparse evaluate` on annotated words, over batches and processes."""

    def __init__(self, metrics: Sequence[str], ignore_punctuation: bool) -> None:
        self.metrics = metrics
        self.ignore_punctuation = ignore_punctuation
        self.counts = np.zeros((len(metrics), 2), dtype=np.int64)

    def add(
        self, gold: Sequence[Sentence], predicted: Sequence[Sentence], annotator: Annotator
    ) -> None:
        marks = mark(Alignment(gold, predicted), self.ignore_punctuation)
        for counts, metric in zip(self.counts, self.metrics, strict=True):
            masks = [
                [value is not None for s in gold for value in annotator.annotated_values(s, column)]
                for column in COLUMNS_OF_METRIC[metric]
            ]
            words = np.all(masks, axis=0)
            counts += marks.earned[metric][words].sum(), marks.possible[metric][words].sum()

    def get(self, reset: bool) -> dict[str, float]:
        counts = self.counts
        if reset:
            # Only at the end of an epoch is every process sure to be here.
            counts = dist_reduce_sum(torch.from_numpy(counts)).cpu().numpy()
            self.counts = np.zeros_like(counts)
        scores = {m: percentage(*pair) for m, pair in zip(self.metrics, counts, strict=True)}
        return {metric: score for metric, score in scores.items() if score is not None}
