from functools import partial
from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor

from hierparse.annotation.annotator import Annotator
from hierparse.models.encoders import build_encoder
from hierparse.models.label_sets import relation_set
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.targets import tree_targets
from hierparse.modules.margin_loss import search_trees
from hierparse.modules.segment_scorer import ACTIVATIONS, SegmentScorer, Terms
from hierparse.modules.transfer import to_device
from hierparse.networks.segment import SegmentNetwork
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

    network: SegmentNetwork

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
        context = None if encoder is None else build_encoder(encoder, word_dim)
        state_dim = word_dim if context is None else context.get_output_dim()
        scorer = SegmentScorer(
            state_dim,
            len(relations),
            segment_dim,
            distance_dim,
            max_distance,
            hidden_dim,
            activation,
            dropout,
        )
        self.adopt(SegmentNetwork(context, scorer, state_dim))
        self.margin = margin
        self.warm_up_accuracy = warm_up_accuracy
        self.warm_up_left: Tensor  # a buffer, so that it is recovered with a checkpoint
        self.register_buffer("warm_up_left", torch.tensor(warm_up_steps))
        initializer(self)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        terms = self.network(embedded, lengths)
        penalties = to_device(self.relations.penalties, lengths.device)
        return Analysis(
            partial(self._loss, terms, lengths, sentences),
            arcs=partial(self.network.arcs, terms, penalties),
            relations=partial(self.network.relations, terms),
        )

    def _loss(self, terms: Terms, lengths: Tensor, sentences: list[Sentence]) -> Tensor:
        targets = tree_targets(self.relations, sentences, lengths.device)
        if self.training and self.warm_up_left > 0:
            loss, accuracy = self.network.warm_up_loss(terms, targets, lengths, self.margin)
            self.warm_up_left -= int(accuracy >= self.warm_up_accuracy)
            return loss
        scorer, decoder = self.network.scorer, self.annotator.decoder
        trees = search_trees(scorer, terms, *targets, lengths, self.margin, decoder)
        return self.network.loss(terms, targets, trees, lengths, self.margin)
