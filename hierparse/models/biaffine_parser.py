from functools import partial
from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from torch import Tensor

from hierparse.annotation.annotator import Annotator
from hierparse.models.encoders import build_encoder
from hierparse.models.label_sets import relation_set
from hierparse.models.sentence_model import Analysis, SentenceModel
from hierparse.models.tagging_layer import TaggingLayer
from hierparse.models.targets import column_targets, tree_targets
from hierparse.modules.bfloat16 import train_in_bfloat16
from hierparse.modules.biaffine import ArcScorer, RelationScorer
from hierparse.networks.biaffine import BiaffineNetwork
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
    bfloat16: train in bfloat16 on a processor or a GPU that has it.
    """

    network: BiaffineNetwork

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
        bfloat16: bool = False,
    ) -> None:
        word_dim = text_field_embedder.get_output_dim()
        layer = None if tagger is None else tagger.construct(vocab=vocab, input_dim=word_dim)
        relations = relation_set(vocab)
        annotator = Annotator(layer.tag_sets if layer else (), relations, decoder)
        super().__init__(vocab, text_field_embedder, annotator, ignore_punctuation, regularizer)
        self.relations = relations
        self.label_smoothing = label_smoothing
        root = torch.randn(word_dim) * 0.5
        upper = build_encoder(encoder, layer.output_dim if layer else word_dim)
        state_dim = upper.get_output_dim()
        arc_scorer = ArcScorer(state_dim, arc_dim, dropout, score_distances)
        relation_scorer = RelationScorer(state_dim, relation_dim, len(relations), dropout)
        self.adopt(BiaffineNetwork(root, layer, upper, arc_scorer, relation_scorer, dropout))
        initializer(self)
        if bfloat16:
            train_in_bfloat16(self)

    def analyse(self, embedded: Tensor, lengths: Tensor, sentences: list[Sentence]) -> Analysis:
        outputs = self.network(embedded, lengths)

        def loss() -> Tensor:
            tree = tree_targets(self.relations, sentences, lengths.device)
            columns = column_targets(self.annotator.tags, sentences, lengths.device)
            return self.network.loss(outputs, tree, columns, self.label_smoothing)

        relations = partial(self.network.relations, outputs)
        return Analysis(loss, outputs.columns, lambda: outputs.arcs, relations)
