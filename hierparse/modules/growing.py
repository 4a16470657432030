"""Copies trained weights into layers that have gained rows."""

from collections.abc import Hashable, Sequence

from torch import Tensor


def with_first_rows(grown: Tensor, trained: Tensor, filler: Tensor) -> Tensor:
    """The trained rows, and `filler` in each of the others."""
    result = grown.detach().clone()
    result[: len(trained)], result[len(trained) :] = trained, filler
    return result


def with_named_rows(
    names: Sequence[Hashable], trained_names: Sequence[Hashable], trained: Tensor
) -> Tensor:
    """Each name's trained row. A new name gets the mean row, so it starts as a middling choice."""
    rows = dict(zip(trained_names, trained, strict=True))
    result = trained.mean(0).expand(len(names), *trained.shape[1:]).clone()
    for place, name in enumerate(names):
        if name in rows:
            result[place] = rows[name]
    return result
