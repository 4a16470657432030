"""The parser of Liu et al., section 3, with an optional tagger as its lowest layers."""

from functools import partial
from typing import NamedTuple, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor, nn

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.mixed_batches import MixedBatch
from hierparse.models.label_sets import languages_of, relation_set
from hierparse.models.sentence_model import (
    ALL_ROWS,
    Analysis,
    Rows,
    SentenceModel,
    build_encoder,
    places_of_scores,
)
from hierparse.models.tagger import TaggingLayer
from hierparse.models.targets import tree_targets
from hierparse.modules.bfloat16 import train_in_bfloat16
from hierparse.modules.biaffine import ArcScorer, RelationScorer
from hierparse.modules.dropout import SharedDropout
from hierparse.modules.losses import cross_entropy, scores_of_options
from hierparse.modules.padding import length_mask, prepend_root
from hierparse.treebank.sentence import Sentence


class BiaffineOutputs(NamedTuple):
    """Positions count ROOT, at 0, and words do not."""

    columns: dict[str, Tensor]  # (batch, words, scores)
    arcs: Tensor  # (batch, dependent's position, head's position)
    states: Tensor  # (batch, positions, dim)
    mask: Tensor  # (batch, positions)
    lower_states: Tensor  # what the encoder reads


@Model.register("hierparse_biaffine_parser")
class BiaffineParser(SentenceModel):
    """The parser of Liu et al., section 3.

    text_field_embedder: makes the word vectors. With `hierparse_tags` parts, the parser reads the
        tags of its input.
    encoder: puts the words in context. Leave it out if the embedder does that, as the hierarchical
        LSTM does.
    tagger: if given, a `TaggingLayer` below the encoder, so that the model predicts tags too.
    arc_dim: the size of the layers that feed the biaffine scorer of arcs.
    relation_dim: the size of the layers that feed the biaffine scorer of relations.
    dropout: applies to the word vectors, the encoder's output and those layers, with one mask for
        each sentence.
    decoder: `mst`, or `eisner` for projective trees.
    ignore_punctuation: leave punctuation out of the UAS and LAS that training reports.
    score_distances: let both words of an arc score its length and direction.
    label_smoothing: the share of each target that the loss spreads over all choices.
    initializer, regularizer: as in any AllenNLP model.
    bfloat16: train in bfloat16 if the processor or the GPU supports it.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        tagger: Optional[Lazy[TaggingLayer]] = None,
        arc_dim: int = 400,
        relation_dim: int = 100,
        dropout: float = 0.33,
        decoder: str = "mst",
        ignore_punctuation: bool = False,
        score_distances: bool = False,
        label_smoothing: float = 0.0,
        initializer: InitializerApplicator = InitializerApplicator(),
        regularizer: Optional[RegularizerApplicator] = None,
        bfloat16: bool = False,
    ) -> None:
        word_dim = text_field_embedder.get_output_dim()
        layer = None if tagger is None else tagger.construct(vocab=vocab, input_dim=word_dim)
        annotators = {
            language: Annotator(
                layer.tag_sets_of[language] if layer else (), relation_set(vocab, language), decoder
            )
            for language in languages_of(vocab)
        }
        super().__init__(vocab, text_field_embedder, annotators, ignore_punctuation, regularizer)
        self.label_smoothing = label_smoothing
        self.root = nn.Parameter(torch.randn(word_dim) * 0.5)
        self.dropout = SharedDropout(dropout)
        self.tagger = layer
        state_dim = layer.output_dim if layer else word_dim
        self.encoder = None if encoder is None else build_encoder(encoder, state_dim)
        state_dim = state_dim if self.encoder is None else self.encoder.get_output_dim()
        self.arc_scorer = ArcScorer(state_dim, arc_dim, dropout, score_distances)
        relations = len(places_of_scores(annotators, "deprel"))
        self.relation_scorer = RelationScorer(state_dim, relation_dim, relations, dropout)
        initializer(self)
        if bfloat16:
            train_in_bfloat16(self)

    def score_words(self, words: Tensor, lengths: Tensor, rows: Rows = ALL_ROWS) -> BiaffineOutputs:
        """`words` has the shape (batch, words, dim)."""
        states = self.dropout(prepend_root(self.root, words))
        mask = length_mask(lengths + 1, states.size(1))
        columns = {}
        if self.tagger is not None:
            states = self.tagger.encode(states, mask)
            columns = self.tagger(states[:, 1:], rows)
        upper = states if self.encoder is None else self.dropout(self.encoder(states, mask))
        return BiaffineOutputs(columns, self.arc_scorer(upper), upper, mask, states)

    def loss(self, outputs: BiaffineOutputs, sentences: list[Sentence], rows: Rows) -> Tensor:
        """A softmax over each word's heads, and one over the relations of its gold arc."""
        relations = self.annotator_of(sentences[0].language).relations
        assert relations is not None
        gold = tree_targets(relations, sentences, outputs.arcs.device)
        head_scores = outputs.arcs[:, 1:].masked_fill(~outputs.mask[:, None], -torch.inf)
        relation_scores = self.relation_scorer(
            outputs.states, gold.heads.clamp(min=0), rows.get("deprel")
        )
        if isinstance(sentences, MixedBatch):  # each sentence has the relations of its language
            ((_, options),) = sentences.targets.decisions["deprel"]
            relation_scores = scores_of_options(relation_scores, options.long())[:, :, 0]
        total = cross_entropy(head_scores, gold.heads, self.label_smoothing)
        total = total + cross_entropy(relation_scores, gold.relations, self.label_smoothing)
        if self.tagger is None:
            return total
        return total + self.tagger.loss(outputs.columns, sentences, self.label_smoothing)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        rows = self.rows_of(sentences, lengths.device)
        outputs = self.score_words(embedded, lengths, rows)
        return Analysis(
            loss=partial(self.loss, outputs, sentences, rows),
            tags=outputs.columns,
            arcs=lambda: outputs.arcs,
            relations=partial(self.relation_scorer, outputs.states, rows=rows.get("deprel")),
        )
