import base64
import copy
from dataclasses import asdict
from typing import Any, Optional

from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor

from hierparse.data.tokenizer_vocabulary import read_inventory
from hierparse.data.vocabulary_record import update_record
from hierparse.networks.tokenizer import TokenizerNetwork, stored_sizes
from hierparse.tokenization.trained.features import feature_sizes
from hierparse.tokenization.trained.inventory import Inventory
from hierparse.tokenization.trained.runtime import TrainedTokenizer, tokenizer_settings
from hierparse.tokenization.trained.scoring import SpanScores
from hierparse.tokenization.trained.written import as_written
from hierparse.treebank.sentence import Sentence


@Model.register("hierparse_tokenizer")
class TokenizerModel(Model):
    """Finds sentences, tokens and multiword tokens. Registered as `hierparse_tokenizer`.

    It needs the vocabulary `hierparse_tokenizer`, and trains on the loader `hierparse_windows`.
    Any other loader gives it sentences, whose text it tokenizes for its metrics.

    hidden_dim, layers: the size of its BiLSTM, in each direction.
    dropout: on the input and output of each layer.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        hidden_dim: int = 64,
        layers: int = 2,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self._inventory = inventory = read_inventory(vocab)
        self.network = TokenizerNetwork(
            feature_sizes(inventory),
            len(inventory.edits),
            len(inventory.tags),
            hidden_dim,
            layers,
            dropout,
        )
        self._scores = SpanScores()

    @classmethod
    def continued(cls, settings: dict[str, Any], sentences: list[Sentence]) -> "TokenizerModel":
        """The tokenizer of a record, grown to fit these sentences."""
        inventory = Inventory(**settings["inventory"]).extended(as_written(sentences))
        vocab, graph = Vocabulary(), base64.b64decode(settings["graph"])
        update_record(vocab, tokenizer={"inventory": asdict(inventory)})
        model = cls(vocab, **stored_sizes(graph))
        model.network.start_from(graph)
        return model

    def forward(
        self,
        features: Optional[Tensor] = None,
        targets: Optional[Tensor] = None,
        sentences: Optional[list[Sentence]] = None,
        **other_fields: Any,
    ) -> dict[str, Tensor]:
        if sentences is not None:
            self._scores.add(TrainedTokenizer(self.settings()), as_written(sentences))
            return {}
        assert targets is not None
        scores, tag_scores = self.network(features)
        return {"loss": self.network.loss(scores, tag_scores, targets)}

    def settings(self) -> dict[str, Any]:
        """What a record keeps, and `TrainedTokenizer` runs."""
        return tokenizer_settings(self._inventory, copy.deepcopy(self.network).cpu().to_onnx())

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self._scores.percentages()
        if reset:
            self._scores = SpanScores()
        return metrics
