"""Gold annotation as the tensors that a model's loss takes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from hierparse.annotation.codecs.codec import NO_LABEL, Codec, Decisions, padded_ids
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.modules.padding import to_device
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import annotated_heads


class TreeTargets(NamedTuple):
    """Heads and relations as (batch, words), with `NO_LABEL` for padding and unknown values."""

    heads: Tensor
    relations: Tensor


def column_targets(
    codec: Codec, sentences: Sequence[Sentence], device: torch.device
) -> Iterator[Decisions[Tensor]]:
    for decisions in codec.targets(sentences):
        options = None if decisions.options is None else to_device(decisions.options, device)
        yield Decisions(to_device(decisions.gold, device), options)


def tree_targets(
    relations: LabelSet, sentences: Sequence[Sentence], device: torch.device
) -> TreeTargets:
    """A relation counts only if its head is given."""
    heads = to_device(padded_ids(list(map(annotated_heads, sentences))), device)
    labels = to_device(relations.gold_ids(sentences), device)
    return TreeTargets(heads, labels.masked_fill(heads == NO_LABEL, NO_LABEL))
