"""Gold annotation as the tensors that a model's loss takes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hierparse.annotation.codecs.codec import NO_LABEL, Codec, Decisions, padded_ids
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.annotation.mixed_batches import MixedBatch
from hierparse.modules.padding import to_device
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import annotated_heads


class TreeTargets(NamedTuple):
    """Heads and relations as (batch, words), with `NO_LABEL` for padding and unknown values."""

    heads: Tensor
    relations: Tensor


def column_targets(
    codecs: Iterable[Codec], sentences: Sequence[Sentence], device: torch.device
) -> dict[str, list[Decisions[Tensor]]]:
    """By column. The `codecs` are those of the batch's language, unless it mixes several."""
    if isinstance(sentences, MixedBatch):
        mixed = sentences.targets.decisions.items()
        return {c: [Decisions(gold, options.long()) for gold, options in its] for c, its in mixed}

    def moved(decisions: Decisions[np.ndarray]) -> Decisions[Tensor]:
        options = None if decisions.options is None else to_device(decisions.options, device)
        return Decisions(to_device(decisions.gold, device), options)

    return {codec.column: list(map(moved, codec.targets(sentences))) for codec in codecs}


def tree_targets(
    relations: LabelSet, sentences: Sequence[Sentence], device: torch.device
) -> TreeTargets:
    """A relation counts only if its head is given."""
    if isinstance(sentences, MixedBatch):
        heads, ((labels, _),) = sentences.targets.heads, sentences.targets.decisions["deprel"]
        labels = labels[..., 0]
    else:
        heads = to_device(padded_ids(list(map(annotated_heads, sentences))), device)
        labels = to_device(relations.gold_ids(sentences), device)
    return TreeTargets(heads, labels.masked_fill(heads == NO_LABEL, NO_LABEL))
