"""Offsets, confidence and rank as text: the attributes in MISC and the comments that hold them."""

import math
import re
from collections.abc import Mapping, Sequence

from hierparse.text.offsets import Span
from hierparse.treebank.layout import BLANK, Row

CONFIDENCE = "Confidence="
# By column, the attribute that says how likely the word's value is to be right.
TAG_CONFIDENCES = {column: f"Confidence{column.title()}=" for column in ("upos", "feats", "lemma")}
_CONFIDENCES = (CONFIDENCE, *TAG_CONFIDENCES.values())
_NUMBER = re.compile(r"-?(\d+(\.\d+)?(e-?\d+)?|inf)")
_TOKEN_RANGE = re.compile(r"(?<![^|])TokenRange=(\d{1,15}):(\d{1,15})(?![^|])")
# Comments that start something, hold for the whole file, or must be unique in it.
_ONLY_ON_THE_FIRST_TREE = ("newdoc", "meta::", "newpar", "global.", "parallel_id")


def with_token_ranges(rows: Sequence[Row], offsets: Sequence[Span]) -> list[Row]:
    """`offsets` has a span for each word. A multiword token has it on its own row."""
    written: list[Row] = []
    last_word = 0
    for *cells, misc in rows:
        first, _, last = cells[0].partition("-")
        if first.isdigit() and int(first) > last_word:
            start, end = offsets[int(first) - 1]
            misc, last_word = (
                with_attribute(misc, "TokenRange=", f"{start}:{end}"),
                int(last or first),
            )
        written.append([*cells, misc])
    return written


def with_confidences(misc: Sequence[str], name: str, confidences: Sequence[float]) -> list[str]:
    pairs = zip(misc, confidences, strict=True)
    return [with_attribute(its, name, f"{confidence:.4f}") for its, confidence in pairs]


def without_confidence(misc: str) -> str:
    """Other tools use the name too, so a value other than a number stays."""
    return "|".join(a for a in misc.split("|") if not _is_confidence(a)) or BLANK


def token_range(misc: str) -> Span | None:
    match = _TOKEN_RANGE.search(misc)
    return (int(match[1]), int(match[2])) if match else None


def confidence(misc: str, name: str = CONFIDENCE) -> float | None:
    found = (a for a in misc.split("|") if a.startswith(name) and _is_confidence(a))
    return next(filter(math.isfinite, (float(a.removeprefix(name)) for a in found)), None)


def without_numbers(misc: str) -> str:
    """MISC without the entries that `token_range` and `confidence` read."""
    if misc == BLANK:
        return misc
    kept = (a for a in misc.split("|") if not _is_confidence(a) and not _TOKEN_RANGE.match(a))
    return "|".join(kept) or BLANK


def with_comments(comments: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """A comment with the same key is replaced in its place."""
    new = {key: f"# {key} = {value}" for key, value in values.items()}
    return [*(new.pop(split_comment(comment)[0], comment) for comment in comments), *new.values()]


def without_scores(comments: list[str]) -> list[str]:
    """Values other than numbers stay, as does a rank without a score or a score without a rank."""
    joined = "".join(comments)
    if "confidence" not in joined and "rank" not in joined:
        return comments
    numeric = {key for key, value in map(split_comment, comments) if _NUMBER.fullmatch(value)}
    ranking = {"rank", "score"}
    stale = numeric & {"confidence"} | (ranking if ranking <= numeric else set())
    return [comment for comment in comments if split_comment(comment)[0] not in stale]


def comments_for_rank(comments: Sequence[str], rank: int, line: int) -> list[str]:
    """Each of a sentence's trees has a `sent_id` of its own."""
    name = dict(map(split_comment, comments)).get("sent_id") or f"line{line}"
    if rank > 1:
        comments = [
            c for c in comments if not split_comment(c)[0].startswith(_ONLY_ON_THE_FIRST_TREE)
        ]
    return with_comments(comments, {"sent_id": f"{name}-{rank}"})


def split_comment(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return key.strip(), value.strip()


def with_attribute(misc: str, name: str, value: str) -> str:
    others = [] if misc == BLANK else [a for a in misc.split("|") if not a.startswith(name)]
    return "|".join([*others, name + value])


def _is_confidence(attribute: str) -> bool:
    return attribute.startswith(_CONFIDENCES) and bool(
        _NUMBER.fullmatch(attribute.partition("=")[2])
    )
