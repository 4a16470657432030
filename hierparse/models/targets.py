"""Gold annotation as the tensors that a network's loss takes."""

from collections.abc import Sequence

import torch
from torch import Tensor

from hierparse.codecs.codec import NO_LABEL, Codec, Decisions, padded_ids
from hierparse.codecs.labels import LabelSet
from hierparse.modules.transfer import to_device
from hierparse.networks.targets import ColumnTargets, TreeTargets
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.trees import annotated_heads


def column_targets(
    codecs: Sequence[Codec], sentences: Sequence[Sentence], device: torch.device
) -> ColumnTargets:
    def on_device(decisions: Decisions) -> Decisions[Tensor]:
        gold = to_device(decisions.gold, device)
        if decisions.options is None:
            return Decisions(gold)
        return Decisions(gold, to_device(decisions.options, device))

    return {codec.column: list(map(on_device, codec.targets(sentences))) for codec in codecs}


def tree_targets(
    relations: LabelSet, sentences: Sequence[Sentence], device: torch.device
) -> TreeTargets:
    """A relation counts only if its head is given."""
    heads = gold_head_tensor(sentences, device)
    labels = gold_labels(relations, sentences, device)
    return TreeTargets(heads, labels.masked_fill(heads == NO_LABEL, NO_LABEL))


def gold_labels(labels: LabelSet, sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    return to_device(labels.gold_ids(sentences), device)


def gold_head_tensor(sentences: Sequence[Sentence], device: torch.device) -> Tensor:
    """(batch, words), with `NO_LABEL` for padding and for words without a head."""
    return to_device(padded_ids(list(map(annotated_heads, sentences))), device)
