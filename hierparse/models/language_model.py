"""The biLM of Liu et al., section 4, with the output layer and the loss that pre-train it."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import RegularizerApplicator
from allennlp.nn.util import dist_reduce_sum
from torch import Tensor, nn

from hierparse.annotation.bilm_lexicon import CHARACTERS, WORDS
from hierparse.annotation.featuriser import word_ids
from hierparse.modules.bfloat16 import MayUseBfloat16, train_in_bfloat16
from hierparse.modules.linear import linear_map
from hierparse.modules.losses import checked_loss
from hierparse.modules.padding import to_device
from hierparse.token_embedders.bilm.architecture import Architecture
from hierparse.token_embedders.bilm.network import bilm_for_vocabulary

# Scores are made a block at a time: a block stays in cache, and memory stays bounded.
_BLOCK_SCORES = {"cpu": 2**20, "cuda": 2**27}


class WindowSoftmax(MayUseBfloat16):
    """The biLM's output table, with the training loss of Liu et al., section 5.1.

    Training normalises over a first-in-first-out window of recent word types. It always holds
    `unknown` and the batch's own types, however many those are. Evaluation uses every word.
    """

    checkpointed = ("window",)

    def __init__(self, dim: int, words: int, window_size: int, unknown: int) -> None:
        super().__init__()
        self.table = nn.Linear(dim, words)
        nn.init.zeros_(self.table.bias)
        self.window_size = window_size
        self.unknown = unknown
        # Oldest first. Not a buffer, for each process has its own and an archive needs none.
        self.window = torch.empty(0, dtype=torch.long)

    def forward(self, states: Tensor, targets: Tensor) -> Tensor:
        """The summed negative log-likelihood of (positions,) targets given (positions, dim).

        With the targets on the host, keeping the window does not wait for the device.
        """
        weight: Tensor = self.table.weight
        bias: Tensor = self.table.bias
        if self.training:
            classes = self._advance(targets).sort().values
            targets, rows = torch.searchsorted(classes, targets), to_device(classes, states.device)
            weight, bias = weight.index_select(0, rows), bias.index_select(0, rows)
        targets = to_device(targets, states.device)
        return torch.stack(list(self._block_losses(states, targets, weight, bias))).sum()

    def _advance(self, targets: Tensor) -> Tensor:
        needed = torch.cat([targets, targets.new_tensor([self.unknown])]).unique()
        window = self.window.to(targets.device)
        window = torch.cat([window, needed[~torch.isin(needed, window)]])
        may_leave = ~torch.isin(window, needed)
        leaves = may_leave & (may_leave.cumsum(0) <= len(window) - self.window_size)
        self.window = window[~leaves]
        return self.window

    def _block_losses(
        self, states: Tensor, targets: Tensor, weight: Tensor, bias: Tensor
    ) -> Iterator[Tensor]:
        rows = max(256, _BLOCK_SCORES.get(states.device.type, 2**20) // len(bias))
        score = linear_map(weight, bias, self.uses_bfloat16(states.device))
        for block, gold in zip(states.split(rows), targets.split(rows), strict=True):
            yield nn.functional.cross_entropy(score(block), gold, reduction="sum")


@Model.register("hierparse_bilm")
class BidirectionalLanguageModel(Model):
    """Pre-trains the biLM of Liu et al., section 4.

    Its archive is a `pretrained_file` for `hierparse_elmo`. The `perplexity` is over the full
    vocabulary and both directions, and is reported on dev.

    architecture: sizes that differ from the paper's; see `Architecture`.
    window_size: how many recent word types the training softmax is over.
    dropout: applies to the input of each LSTM layer and of the softmax.
    regularizer: as in any AllenNLP model.
    bfloat16: train in bfloat16 if the processor or the GPU supports it.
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
