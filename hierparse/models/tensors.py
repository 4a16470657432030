"""What the models need around their networks: encoders, masks, gold tensors and their loss."""

from collections.abc import Sequence

import torch
from allennlp.common import Lazy
from allennlp.common.checks import check_dimensions_match
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor

from hierparse.annotation.labels import NO_LABEL, LabelSet
from hierparse.errors import DivergedError
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import annotated_heads


def build_encoder(encoder: Lazy[Seq2SeqEncoder], input_dim: int) -> Seq2SeqEncoder:
    """Construct an encoder, with its input size filled in unless the config gives one."""
    built = encoder.construct(input_dim=input_dim, input_size=input_dim)
    check_dimensions_match(input_dim, built.get_input_dim(), "size given", "encoder's input size")
    return built


def length_mask(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def gold_labels(labels: LabelSet, sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    return torch.from_numpy(labels.gold_ids(sentences)).to(device)


def gold_head_tensor(sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    """(batch, words), with `NO_LABEL` for padding and for words without a head."""
    heads = [torch.tensor(annotated_heads(sentence)) for sentence in sentences]
    return torch.nn.utils.rnn.pad_sequence(heads, True, NO_LABEL).to(device)


def cross_entropy(scores: Tensor, gold: Tensor, smoothing: float = 0.0) -> Tensor:
    """The mean over the words that have a gold label, and zero if none has.

    `smoothing` is spread over the finite scores only, which torch's own option cannot do.
    """
    logs = scores.flatten(0, 1).log_softmax(-1)
    total = torch.nn.functional.nll_loss(
        logs, gold.flatten(), ignore_index=NO_LABEL, reduction="sum"
    )
    if smoothing:
        logs = logs[gold.flatten() != NO_LABEL]
        is_barred = logs.isneginf()
        uniform = -logs.masked_fill(is_barred, 0).sum(-1) / (~is_barred).sum(-1)
        total = (1 - smoothing) * total + smoothing * uniform.sum()
    return total / (gold != NO_LABEL).sum().clamp(min=1)


def checked_loss(loss: Tensor) -> Tensor:
    if loss.isnan():
        raise DivergedError
    return loss


def prepend_root(root: Tensor, words: Tensor) -> Tensor:
    return torch.cat([root.expand(len(words), 1, -1), words], 1)
