"""How often each edit is taken by the words that are most like a new one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from operator import itemgetter

from hierparse.annotation.codecs.lemmas.edits import Edit

LEAST_SHARE = 0.001
_MOST_LETTERS = 12
_TRUST_IN_SHORTER = 2  # as many words as the shares of one letter less count for


class EditShares:
    """Each of the `taught` edits has a key, which is its word, or for endings its word backwards.

    The more letters a key has in common with a new one, the more its edit counts.
    """

    def __init__(self, taught: Iterable[tuple[str, Edit]]) -> None:
        ordered = sorted(dict.fromkeys(taught), key=itemgetter(0))
        self._keys = [key for key, _ in ordered] + ["\U0010ffff"]
        self._edits = [edit for _, edit in ordered]
        self._shares = {"": self._counted("", 0, {})}

    def of(self, key: str) -> dict[Edit, float]:
        """The edits whose share is at least `LEAST_SHARE`."""
        shares = self._shares[""]
        for size in range(1, min(len(key), _MOST_LETTERS) + 1):
            if (longer := self._shares.get(letters := key[:size])) is None:
                first = bisect_left(self._keys, letters)
                if not self._keys[first].startswith(letters):
                    break
                longer = self._shares[letters] = self._counted(letters, first, shares)
            shares = longer
        return shares

    def _counted(self, letters: str, first: int, shorter: dict[Edit, float]) -> dict[Edit, float]:
        stop = bisect_left(self._keys, letters + "\U0010ffff", first)
        taken = self._edits[first:stop]
        counted = Counter(taken).items() if len(taken) > 1 else [(edit, 1) for edit in taken]
        # An edit that needs more letters than these says nothing about the words that lack them.
        counts = {e: n for e, n in counted if len(e.prefix) + len(e.suffix) <= len(letters)}
        total = sum(counts.values()) + _TRUST_IN_SHORTER
        shares = {edit: share * _TRUST_IN_SHORTER / total for edit, share in shorter.items()}
        for edit, count in counts.items():
            shares[edit] = shares.get(edit, 0) + count / total
        return {edit: share for edit, share in shares.items() if share >= LEAST_SHARE}
