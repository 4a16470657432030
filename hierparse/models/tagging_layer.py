from typing import Optional

import torch
from allennlp.common import FromParams, Lazy
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from hierparse.models.label_sets import tag_sets
from hierparse.models.tensors import build_encoder, cross_entropy, gold_labels
from hierparse.modules.dropout import SharedDropout
from hierparse.modules.mlp import Mlp
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence


class TaggingLayer(nn.Module, FromParams):
    """An encoder with a classifier for each tag column: all of a tagger, or a parser's lower part.

    encoder: puts the words in context.
    columns: which of `upos`, `xpos` and `feats` to learn; by default all. One that is `_`
        throughout the training data is left out. A word's FEATS are predicted as one label.
    hidden_dim: the size of each classifier's hidden layer.
    dropout: on the encoder's output and the hidden layers, with one mask a sentence.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        input_dim: int,
        encoder: Lazy[Seq2SeqEncoder],
        columns: Optional[list[str]] = None,
        hidden_dim: int = 200,
        dropout: float = 0.33,
    ) -> None:
        super().__init__()
        self.encoder = build_encoder(encoder, input_dim)
        self.output_dim = self.encoder.get_output_dim()
        self.dropout = SharedDropout(dropout)
        self.tag_sets = tag_sets(vocab, list(TAG_COLUMNS) if columns is None else columns)
        self.classifiers = nn.ModuleDict()
        for tags in self.tag_sets:
            self.classifiers[tags.column] = nn.Sequential(
                Mlp(self.output_dim, hidden_dim, dropout), nn.Linear(hidden_dim, len(tags))
            )

    def encode(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return self.dropout(self.encoder(inputs, mask))

    def forward(self, states: Tensor) -> dict[str, Tensor]:
        return {column: classifier(states) for column, classifier in self.classifiers.items()}

    def loss(
        self, scores: dict[str, Tensor], sentences: list[Sentence], smoothing: float = 0.0
    ) -> Tensor:
        total = torch.zeros(())
        for tags in self.tag_sets:
            column = scores[tags.column]
            gold = gold_labels(tags, sentences, column.device)
            total = total + cross_entropy(column, gold, smoothing)
        return total
