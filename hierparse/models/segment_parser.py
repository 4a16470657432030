from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor, nn

from hierparse.annotation.annotator import Annotator
from hierparse.annotation.labels import NO_LABEL
from hierparse.models.label_sets import relation_set
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.tensors import (
    build_encoder,
    gold_head_tensor,
    gold_labels,
    length_mask,
    prepend_root,
)
from hierparse.modules.margin_loss import margin_loss, warm_up_loss
from hierparse.modules.segment_scorer import ACTIVATIONS, SegmentScorer
from hierparse.treebank.sentence import Sentence


@Model.register("hierparse_segment_parser")
class SegmentParser(SentenceModel):
    """The parser of Wang and Chang, section 2. Registered as `hierparse_segment_parser`.

    text_field_embedder: makes the word vectors; the paper's is `hierparse_hierarchical_lstm`.
    encoder: optional, for an embedder that does not put words in context.
    segment_dim: the size of the LSTM whose differences stand for segments.
    distance_dim: the size of the distance embedding.
    max_distance: longer arcs share the embedding of this distance.
    hidden_dim: the size of equation 2's layer.
    activation: `relu`, or `tanh_cube` for tanh(x³ + x).
    dropout: on the hidden layer, with one mask a sentence.
    margin: what the loss charges for each word with a wrong head or relation.
    warm_up_steps, warm_up_accuracy: `warm_up_loss` takes the place of the margin loss until this
        many steps have got this share of their words right.
    decoder: `eisner`, or `mst` for non-projective trees, in training and in parsing.
    ignore_punctuation: leave punctuation out of the UAS and LAS that training reports.
    initializer, regularizer: as in any AllenNLP model.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        segment_dim: int = 100,
        distance_dim: int = 50,
        max_distance: int = 30,
        hidden_dim: int = 200,
        activation: str = "relu",
        dropout: float = 0.2,
        margin: float = 0.3,
        warm_up_steps: int = 0,
        warm_up_accuracy: float = 0.75,
        decoder: str = "eisner",
        ignore_punctuation: bool = False,
        initializer: InitializerApplicator = InitializerApplicator(),
        regularizer: Optional[RegularizerApplicator] = None,
    ) -> None:
        if activation not in ACTIVATIONS:
            raise ConfigurationError(f"activation must be one of {list(ACTIVATIONS)}")
        relations = relation_set(vocab)
        annotator = Annotator(relations=relations, decoder=decoder)
        super().__init__(vocab, text_field_embedder, annotator, ignore_punctuation, regularizer)
        self.relations = relations
        word_dim = text_field_embedder.get_output_dim()
        self.encoder = None if encoder is None else build_encoder(encoder, word_dim)
        state_dim = word_dim if self.encoder is None else self.encoder.get_output_dim()
        self.root = nn.Parameter(torch.zeros(state_dim))
        self.scorer = SegmentScorer(
            state_dim,
            len(relations),
            segment_dim,
            distance_dim,
            max_distance,
            hidden_dim,
            activation,
            dropout,
        )
        self.margin = margin
        self.warm_up_accuracy = warm_up_accuracy
        self.warm_up_left: Tensor  # a buffer, so that it is recovered with a checkpoint
        self.register_buffer("warm_up_left", torch.tensor(warm_up_steps))
        initializer(self)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        if self.encoder is not None:
            embedded = self.encoder(embedded, length_mask(lengths))
        terms = self.scorer(prepend_root(self.root, embedded), lengths)

        def loss() -> Tensor:
            heads = gold_head_tensor(sentences, lengths.device)
            relations = gold_labels(self.relations, sentences, lengths.device)
            relations[heads == NO_LABEL] = NO_LABEL
            arguments = self.scorer, terms, heads, relations, lengths, self.margin
            if self.training and self.warm_up_left > 0:
                losses, accuracy = warm_up_loss(*arguments)
                self.warm_up_left -= int(accuracy >= self.warm_up_accuracy)
                return losses.mean()
            return margin_loss(*arguments, self.annotator.decoder).mean()

        def arcs() -> Tensor:
            penalties = torch.from_numpy(self.relations.penalties).to(lengths.device)
            return self.scorer.best_relation_scores(terms, penalties)

        return Analysis(loss, {}, arcs, lambda heads: self.scorer.score_arcs(terms, heads))
