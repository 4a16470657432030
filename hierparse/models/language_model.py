import itertools
import math
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import RegularizerApplicator
from allennlp.nn.util import dist_reduce_sum

from hierparse.features.ids import word_ids
from hierparse.modules.bfloat16 import train_in_bfloat16
from hierparse.modules.bilm.architecture import Architecture
from hierparse.modules.bilm.archive_format import CHARACTERS, WORDS, bilm_for_vocabulary
from hierparse.modules.bilm.window_softmax import WindowSoftmax
from hierparse.modules.losses import checked_loss
from hierparse.modules.transfer import to_device


@Model.register("hierparse_bilm")
class BidirectionalLanguageModel(Model):
    """Pre-trains the biLM of Liu et al., section 4. Registered as `hierparse_bilm`.

    Its archive is a `pretrained_file` for `hierparse_elmo`. The `perplexity` is over the full
    vocabulary and both directions, and is reported on dev.

    architecture: sizes that differ from the paper's; see `Architecture`.
    window_size: how many recent word types the training softmax is over.
    dropout: on the input of each LSTM layer and of the softmax.
    regularizer: as in any AllenNLP model.
    bfloat16: train in bfloat16 on a processor or a GPU that has it.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        architecture: Optional[dict[str, Any]] = None,
        window_size: int = 8192,
        dropout: float = 0.1,
        regularizer: Optional[RegularizerApplicator] = None,
        bfloat16: bool = False,
    ) -> None:
        super().__init__(vocab, regularizer)
        try:
            sizes = Architecture(**(architecture or {}))
        except (TypeError, ValueError) as error:
            raise ConfigurationError(f"architecture: {error}") from error
        entries = {
            name: list(vocab.get_token_to_index_vocabulary(name))[2:]
            for name in (WORDS, CHARACTERS)
        }
        if not entries[WORDS]:
            raise ConfigurationError(
                "the training text is empty, or no word in it reaches min_count"
            )
        self.bilm = bilm_for_vocabulary(sizes, entries)
        self.unknown = vocab.get_token_index(vocab._oov_token, WORDS)
        self.softmax = WindowSoftmax(
            sizes.projection_dim, vocab.get_vocab_size(WORDS), window_size, self.unknown
        )
        self.dropout = dropout
        self.totals = torch.zeros(2, dtype=torch.float64)  # loss, predictions
        if bfloat16:
            train_in_bfloat16(self)

    def forward(self, chunks: list[list[str]]) -> dict[str, torch.Tensor]:
        forward, backward = self.bilm(chunks, dropout=self.dropout)[-1]
        classes = self.vocab.get_token_to_index_vocabulary(WORDS)
        ids = word_ids(itertools.chain.from_iterable(chunks), classes, self.unknown)
        # Each pair of neighbours within a chunk predicts one another.
        left = np.delete(np.arange(len(ids)), np.cumsum(list(map(len, chunks))) - 1)
        rows = to_device(left, forward.device)
        states = torch.cat([forward.index_select(0, rows), backward.index_select(0, rows + 1)])
        states = torch.nn.functional.dropout(states, self.dropout, self.training)
        total = self.softmax(states, torch.from_numpy(np.concatenate([ids[left + 1], ids[left]])))
        if not self.training:
            self.totals += torch.tensor([total.item(), len(states)])
        return {"loss": checked_loss(total / len(states))}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        totals = self.totals
        if reset:
            totals, self.totals = dist_reduce_sum(totals), torch.zeros_like(totals)
        loss, predictions = totals.tolist()
        return {"perplexity": math.exp(loss / predictions)} if predictions else {}
