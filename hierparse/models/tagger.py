"""The tagger of Liu et al., section 3, whose layers are also the lowest of the joint parser."""

from functools import partial
from typing import Optional

import torch
from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor, nn

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.codecs import CODECS
from hierparse.models.label_sets import languages_of, shared_scores, tag_sets
from hierparse.models.sentence_model import ALL_ROWS, Analysis, Rows, SentenceModel, build_encoder
from hierparse.models.targets import column_targets
from hierparse.modules.bfloat16 import MayUseBfloat16, train_in_bfloat16
from hierparse.modules.dropout import SharedDropout
from hierparse.modules.linear import Mlp, some_outputs
from hierparse.modules.losses import decision_loss
from hierparse.modules.padding import length_mask
from hierparse.treebank.sentence import ANY_LANGUAGE, TAG_COLUMNS, Sentence


class TaggingLayer(MayUseBfloat16, FromParams):
    """An encoder with a classifier for each column. It is a whole tagger, or a parser's lower part.

    encoder: puts the words in context.
    columns: which of `upos`, `xpos`, `feats` and `lemma` to learn; by default the first three. One
        that is `_` throughout the training data is left out.
    hidden_dim: the size of each classifier's hidden layer.
    dropout: applies to the encoder's output and the hidden layers, with one mask for each sentence.
    codecs: `{feats: 'features'}` learns single features as well as whole FEATS strings.
    loss_weights: how much a column's loss counts, where that is not 1, such as `{lemma: 0.25}`.
    hidden_dims: a column's own `hidden_dim`, for a column with many labels, such as the lemma edits
        of many languages.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        encoder: Lazy[Seq2SeqEncoder],
        columns: Optional[list[str]] = None,
        hidden_dim: int = 200,
        dropout: float = 0.33,
        codecs: Optional[dict[str, str]] = None,
        loss_weights: Optional[dict[str, float]] = None,
        hidden_dims: Optional[dict[str, int]] = None,
    ) -> None:
        super().__init__()
        for column, weight in (loss_weights or {}).items():
            if column not in CODECS or not weight > 0:
                raise ConfigurationError(
                    f"loss_weights must be positive and for some of {tuple(CODECS)}, "
                    f"not {column}: {weight}"
                )
        columns = list(TAG_COLUMNS) if columns is None else columns
        self.tag_sets_of = {
            language: tag_sets(vocab, columns, codecs, language) for language in languages_of(vocab)
        }
        self.tag_sets = self.tag_sets_of[ANY_LANGUAGE]
        self.loss_weights = loss_weights or {}
        self.encoder = build_encoder(encoder, input_dim)
        self.output_dim = self.encoder.get_output_dim()
        self.dropout = SharedDropout(dropout)
        self.classifiers = nn.ModuleDict()
        for column in columns:
            of_column = [c for own in self.tag_sets_of.values() for c in own if c.column == column]
            if of_column:
                dim = (hidden_dims or {}).get(column, hidden_dim)
                self.classifiers[column] = nn.Sequential(
                    Mlp(self.output_dim, dim, dropout),
                    nn.Linear(dim, len(shared_scores(of_column))),
                )

    def encode(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return self.dropout(self.encoder(inputs, mask))

    def forward(self, states: Tensor, rows: Rows = ALL_ROWS) -> dict[str, Tensor]:
        """Each column's (batch, words, scores), from what `encode` gave."""
        scores = {}
        for column, classifier in self.classifiers.items():
            hidden, output = classifier.children()
            assert isinstance(output, nn.Linear)
            bfloat16 = self.uses_bfloat16(states.device)
            scores[column] = some_outputs(output, hidden(states), rows.get(column), bfloat16)
        return scores

    def loss(
        self, scores: dict[str, Tensor], sentences: list[Sentence], smoothing: float = 0.0
    ) -> Tensor:
        own = self.tag_sets_of.get(sentences[0].language, self.tag_sets)
        codecs = [codec for codec in own if codec.column in scores]
        targets = column_targets(codecs, sentences, next(self.parameters()).device)
        losses = (
            self.loss_weights.get(column, 1.0) * decision_loss(its_scores, decisions, smoothing)
            for column, its_scores in scores.items()
            for decisions in targets.get(column, ())
        )
        # Distributed training needs a gradient for the columns that a language lacks too.
        lacking = (empty.sum() for empty in scores.values() if not empty.size(-1))
        return sum([*losses, *lacking], torch.zeros(()))


@Model.register("hierparse_tagger")
class Tagger(SentenceModel):
    """The tagger of Liu et al., section 3.

    text_field_embedder: makes the word vectors.
    tagger: the encoder and the classifiers; see `TaggingLayer`.
    dropout: applies to the word vectors, with one mask for each sentence.
    initializer, regularizer: as in any AllenNLP model.
    bfloat16: train in bfloat16 if the processor or the GPU supports it.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        tagger: Lazy[TaggingLayer],
        dropout: float = 0.33,
        initializer: InitializerApplicator = InitializerApplicator(),
        regularizer: Optional[RegularizerApplicator] = None,
        bfloat16: bool = False,
    ) -> None:
        layer = tagger.construct(vocab=vocab, input_dim=text_field_embedder.get_output_dim())
        if not layer.tag_sets:
            raise ConfigurationError(
                "the training data has no tags: it is empty, or they are all _"
            )
        annotators = {language: Annotator(own) for language, own in layer.tag_sets_of.items()}
        super().__init__(vocab, text_field_embedder, annotators, regularizer=regularizer)
        self.dropout = SharedDropout(dropout)
        self.tagger = layer
        initializer(self)
        if bfloat16:
            train_in_bfloat16(self)

    def score_words(
        self, words: Tensor, lengths: Tensor, rows: Rows = ALL_ROWS
    ) -> dict[str, Tensor]:
        """From (batch, words, dim) to each column's (batch, words, scores)."""
        mask = length_mask(lengths, words.size(1))
        return self.tagger(self.tagger.encode(self.dropout(words), mask), rows)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        scores = self.score_words(embedded, lengths, self.rows_of(sentences, lengths.device))
        return Analysis(partial(self.tagger.loss, scores, sentences), scores)
