"""A BiLSTM over characters that marks the ends of tokens and sentences, and edits into words."""

from collections.abc import Mapping
from typing import Any, Optional

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from hierparse.data.tokenizer_data import read_inventory
from hierparse.modules.bfloat16 import train_in_bfloat16
from hierparse.modules.dropout import SharedDropout
from hierparse.modules.lstm import BiLstm
from hierparse.modules.padding import to_device
from hierparse.tokenization.trained.examples import EDIT, NO_TARGET, SENTENCE_END, TAG, TOKEN_END
from hierparse.tokenization.trained.features import feature_sizes
from hierparse.tokenization.trained.runtime import TrainedTokenizer
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.tokenization.trained.written import as_written
from hierparse.treebank.sentence import Sentence

# The width of a feature's embedding, and how often training hides the feature.
_EMBEDDINGS = {
    "character": (32, 0.03),
    "shape": (8, 0.0),
    "bigram": (16, 0.3),
    "run": (16, 0.3),
}
_LEXICON_EMBEDDING = (8, 0.05)
_TAG_WEIGHT = 0.2


class TokenizerNetwork(nn.Module):
    hiding_rates: Tensor

    def __init__(
        self,
        feature_sizes: Mapping[str, int],
        edits: int,
        tags: int,
        hidden_dim: int,
        layers: int,
        dropout: float,
    ) -> None:
        super().__init__()
        dims, rates = zip(
            *(_EMBEDDINGS.get(name, _LEXICON_EMBEDDING) for name in feature_sizes), strict=True
        )
        self.embeddings = nn.ModuleList(map(nn.Embedding, feature_sizes.values(), dims))
        for table in self.embeddings.parameters():
            nn.init.normal_(table, std=0.3)
        self.register_buffer("hiding_rates", torch.tensor(rates), persistent=False)
        self.dropout = SharedDropout(dropout)
        self.encoder = BiLstm(sum(dims), hidden_dim, layers, dropout)
        self.output = nn.Linear(2 * hidden_dim, 2 + edits)
        self.tagger = nn.Linear(2 * hidden_dim, tags)
        # Few characters end a token, few tokens a sentence, and nearly all characters are kept.
        self.output.bias.data[:3] = torch.tensor([-1.0, -3.0, 4.0])

    def forward(self, features: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """From (batch, characters, features) to each character's scores, and those of its tags.

        The scores are the logit of a token's end, that of a sentence's end given a token's, and one
        for each edit. The windows of training are full, and need no `lengths`.
        """
        if self.training:
            is_kept = torch.rand(features.shape, device=features.device) >= self.hiding_rates
            features = features * is_kept
        columns = zip(self.embeddings, features.unbind(-1), strict=True)
        embedded = torch.cat([table(column) for table, column in columns], -1)
        if lengths is None:
            lengths = features.new_full((len(features),), features.size(1))
        encoded = self.dropout(self.encoder(self.dropout(embedded), lengths))
        return self.output(encoded), self.tagger(encoded)

    def loss(self, scores: Tensor, tag_scores: Tensor, targets: Tensor) -> Tensor:
        """The mean loss of a token. `targets` is (batch, characters, columns)."""
        scores, tag_scores, targets = (t.flatten(0, 1) for t in (scores, tag_scores, targets))
        ends = targets[:, [TOKEN_END, SENTENCE_END]]
        total = (
            binary_cross_entropy_with_logits(
                scores[:, :2], (ends == 1).float(), (ends != NO_TARGET).float(), reduction="sum"
            )
            + cross_entropy(scores[:, 2:], targets[:, EDIT], reduction="sum")
            + cross_entropy(tag_scores, targets[:, TAG], reduction="sum") * _TAG_WEIGHT
        )
        return total / (targets[:, SENTENCE_END] != NO_TARGET).sum().clamp(min=1)


@Model.register("hierparse_tokenizer")
class TokenizerModel(Model):
    """Finds sentences, tokens and multiword tokens.

    It needs the vocabulary `hierparse_tokenizer`, and trains on the loader `hierparse_windows`. Any
    other loader is for validation: the model tokenizes the text of its sentences and scores the
    result.

    hidden_dim: the size of its BiLSTM, in each direction.
    layers: the number of layers in that BiLSTM.
    dropout: applies to the input and output of each layer.
    bfloat16: train in bfloat16 if the processor supports it.
    """

    default_predictor = "hierparse_tokenizer"

    def __init__(
        self,
        vocab: Vocabulary,
        hidden_dim: int = 64,
        layers: int = 2,
        dropout: float = 0.1,
        bfloat16: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.inventory = inventory = read_inventory(vocab)
        self.network = TokenizerNetwork(
            feature_sizes(inventory),
            len(inventory.edits),
            len(inventory.tags),
            hidden_dim,
            layers,
            dropout,
        )
        self._scores = SpanScores()
        if bfloat16:
            train_in_bfloat16(self)

    def forward(
        self,
        features: Optional[Tensor] = None,
        targets: Optional[Tensor] = None,
        sentences: Optional[list[Sentence]] = None,
        **other_fields: Any,
    ) -> dict[str, Tensor]:
        if sentences is not None:
            self._scores.add(
                TrainedTokenizer(self.inventory, self._score_windows), as_written(sentences)
            )
            return {}
        assert targets is not None
        scores, tag_scores = self.network(features)
        return {"loss": self.network.loss(scores, tag_scores, targets)}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self._scores.percentages()
        if reset:
            self._scores = SpanScores()
        return metrics

    @torch.no_grad()
    def _score_windows(self, features: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        device = self.network.hiding_rates.device
        by_window, sizes = (to_device(a, device).long() for a in (features.swapaxes(0, 1), lengths))
        return self.network(by_window, sizes)[0].transpose(0, 1).float().cpu().numpy()
