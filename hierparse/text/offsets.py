"""The map from places in a changed text back to places in the text that it was made from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Span = tuple[int, int]
# The start and the end of a stretch of text, and what takes its place.
Replacement = tuple[int, int, str]


class OffsetMap:
    """Marks pair a place with its origin, in order. After a mark, both texts advance together.

    Where text was dropped, a place has one mark before the gap and one after it.
    """

    def __init__(self) -> None:
        self.places: list[int] = []
        self._origins: list[int] = []

    def mark(self, place: int, origin: int) -> None:
        self.places.append(place)
        self._origins.append(origin)

    def start(self, place: int) -> int:
        """The origin of something that starts here, which lies after any gap."""
        return self._from_mark(bisect_right(self.places, place) - 1, place)

    def end(self, place: int) -> int:
        """The origin of something that ends here, which lies before any gap."""
        number = bisect_left(self.places, place)
        is_marked = number < len(self.places) and self.places[number] == place
        return self._from_mark(number - (not is_marked), place)

    def span(self, start: int, end: int) -> Span:
        return self.start(start), self.end(end)

    def place_of(self, origin: int) -> int:
        """The other way round, for a character that was kept or begins a replaced stretch."""
        number = bisect_right(self._origins, origin) - 1
        return self.places[number] + origin - self._origins[number]

    def part(self, start: int, end: int) -> tuple["OffsetMap", slice]:
        """A copy for the places from `start` to `end`, and which of the marks it has."""
        marks = slice(max(bisect_right(self.places, start) - 1, 0), bisect_right(self.places, end))
        part = OffsetMap()
        part.places, part._origins = self.places[marks], self._origins[marks]
        return part, marks

    def forget_before(self, place: int) -> int:
        """Returns how many marks it has dropped."""
        count = max(bisect_right(self.places, place) - 1, 0)
        del self.places[:count], self._origins[:count]
        return count

    def _from_mark(self, number: int, place: int) -> int:
        origin = self._origins[number] + place - self.places[number]
        # A replacement may be longer than what it replaced.
        return min(origin, self._origins[number + 1]) if number + 1 < len(self.places) else origin


def replaced(text: str, replacements: Iterable[Replacement]) -> tuple[str, OffsetMap]:
    """The text with these replacements, which are in order, and the map back from it."""
    pieces: list[str] = []
    offsets, place, done = OffsetMap(), 0, 0
    offsets.mark(0, 0)
    for start, end, new in replacements:
        pieces += text[done:start], new
        offsets.mark(place := place + start - done, start)
        offsets.mark(place := place + len(new), done := end)
    return "".join([*pieces, text[done:]]), offsets
