from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor, nn

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.labels import NO_LABEL
from hierparse.models.label_sets import relation_set
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.tagging_layer import TaggingLayer
from hierparse.models.tensors import (
    build_encoder,
    cross_entropy,
    gold_head_tensor,
    gold_labels,
    length_mask,
    prepend_root,
)
from hierparse.modules.biaffine import ArcScorer, RelationScorer
from hierparse.modules.dropout import SharedDropout
from hierparse.treebank.sentence import Sentence


@Model.register("hierparse_biaffine_parser")
class BiaffineParser(SentenceModel):
    """The parser of Liu et al., section 3. Registered as `hierparse_biaffine_parser`.

    text_field_embedder: makes the word vectors. Add `hierparse_tags` parts to take given tags.
    encoder: puts the words in context.
    tagger: if given, a `TaggingLayer` below the encoder, so that the model predicts tags too.
    arc_dim, relation_dim: the sizes of the layers that feed the two biaffine scorers.
    dropout: on the word vectors, the encoder's output and those layers, with one mask a sentence.
    decoder: `mst`, or `eisner` for projective trees.
    ignore_punctuation: leave punctuation out of the UAS and LAS that training reports.
    score_distances: let both words of an arc score its length and direction.
    label_smoothing: the share of each target that the loss spreads over all choices.
    initializer, regularizer: as in any AllenNLP model.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Lazy[Seq2SeqEncoder],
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
    ) -> None:
        word_dim = text_field_embedder.get_output_dim()
        layer = None if tagger is None else tagger.construct(vocab=vocab, input_dim=word_dim)
        relations = relation_set(vocab)
        annotator = Annotator(layer.tag_sets if layer else (), relations, decoder)
        super().__init__(vocab, text_field_embedder, annotator, ignore_punctuation, regularizer)
        self.relations = relations
        self.label_smoothing = label_smoothing
        self.root = nn.Parameter(torch.randn(word_dim) * 0.5)
        self.dropout = SharedDropout(dropout)
        self.tagger = layer
        self.encoder = build_encoder(encoder, layer.output_dim if layer else word_dim)
        state_dim = self.encoder.get_output_dim()
        self.arc_scorer = ArcScorer(state_dim, arc_dim, dropout, score_distances)
        self.relation_scorer = RelationScorer(state_dim, relation_dim, len(relations), dropout)
        initializer(self)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        mask = length_mask(lengths + 1)
        states = self.dropout(prepend_root(self.root, embedded))
        tags = {}
        if self.tagger is not None:
            states = self.tagger.encode(states, mask)
            tags = self.tagger(states[:, 1:])
        states = self.dropout(self.encoder(states, mask))
        arcs = self.arc_scorer(states)

        def loss() -> Tensor:
            heads = gold_head_tensor(sentences, arcs.device)
            relations = gold_labels(self.relations, sentences, arcs.device)
            relations[heads == NO_LABEL] = NO_LABEL
            head_scores = arcs[:, 1:].masked_fill(~mask[:, None], -torch.inf)
            relation_scores = self.relation_scorer(states, heads.clamp(min=0))
            total = cross_entropy(head_scores, heads, self.label_smoothing)
            total += cross_entropy(relation_scores, relations, self.label_smoothing)
            if self.tagger is not None:
                total += self.tagger.loss(tags, sentences, self.label_smoothing)
            return total

        return Analysis(loss, tags, lambda: arcs, lambda heads: self.relation_scorer(states, heads))
