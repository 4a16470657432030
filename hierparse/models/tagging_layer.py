from typing import Optional

from allennlp.common import FromParams, Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor

from hierparse.codecs import CODECS
from hierparse.models.encoders import build_encoder
from hierparse.models.label_sets import tag_sets
from hierparse.models.targets import column_targets
from hierparse.networks.tagging import ColumnScorer
from hierparse.treebank.sentence import TAG_COLUMNS, Sentence


class TaggingLayer(ColumnScorer, FromParams):
    """An encoder with a classifier for each column: all of a tagger, or a parser's lower part.

    encoder: puts the words in context.
    columns: which of `upos`, `xpos`, `feats` and `lemma` to learn; by default the first three.
        One that is `_` throughout the training data is left out.
    hidden_dim: the size of each classifier's hidden layer.
    dropout: on the encoder's output and the hidden layers, with one mask a sentence.
    codecs: `{feats: 'features'}` learns single features as well as whole FEATS strings.
    loss_weights: how much a column's loss counts, where that is not 1, such as `{lemma: 0.25}`.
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
    ) -> None:
        for column, weight in (loss_weights or {}).items():
            if column not in CODECS or not weight > 0:
                raise ConfigurationError(
                    f"loss_weights must be positive and for some of {tuple(CODECS)}, "
                    f"not {column}: {weight}"
                )
        learned = tag_sets(vocab, list(TAG_COLUMNS) if columns is None else columns, codecs)
        sizes = {codec.column: len(codec) for codec in learned}
        built = build_encoder(encoder, input_dim)
        super().__init__(built, sizes, hidden_dim, dropout, loss_weights)
        self.tag_sets = learned

    def loss(
        self, scores: dict[str, Tensor], sentences: list[Sentence], smoothing: float = 0.0
    ) -> Tensor:
        """For a model without a network of its own."""
        device = next(self.parameters()).device
        return self.column_loss(scores, column_targets(self.tag_sets, sentences, device), smoothing)
