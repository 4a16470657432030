from collections.abc import Mapping, Sequence
from typing import NamedTuple

from torch import Tensor

from hierparse.codecs.codec import Decisions

ColumnTargets = Mapping[str, Sequence[Decisions[Tensor]]]


class TreeTargets(NamedTuple):
    """Both are (batch, words), and `NO_LABEL` for padding and for what is not annotated."""

    heads: Tensor
    relations: Tensor
