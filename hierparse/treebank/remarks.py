"""What a parser says about its own tree, in MISC and in comments."""

import dataclasses
import re
from collections.abc import Mapping, Sequence

from hierparse.treebank.sentence import BLANK, Sentence

_CONFIDENCE = "Confidence="
_NUMBER = re.compile(r"-?(\d+(\.\d+)?(e-?\d+)?|inf)")
# Comments that start something, hold for the whole file, or must be unique in it.
_ONLY_ON_THE_FIRST_TREE = ("newdoc", "newpar", "global.", "parallel_id")


def without_remarks(sentence: Sentence) -> Sentence:
    """Drop what an earlier parse said about its tree, which a new tree makes stale.

    Other tools use these names too, so values other than numbers stay, as does a rank without a
    score or a score without a rank.
    """
    if stale := _stale_keys(sentence.comments):
        comments = [comment for comment in sentence.comments if _parse(comment)[0] not in stale]
        sentence = dataclasses.replace(sentence, comments=comments)
    old = sentence.column("misc")
    if _CONFIDENCE not in "".join(old):
        return sentence
    kept = ([a for a in misc.split("|") if not _is_confidence(a)] for misc in old)
    return sentence.with_columns({"misc": ["|".join(attributes) or BLANK for attributes in kept]})


def _stale_keys(comments: Sequence[str]) -> set[str]:
    joined = "".join(comments)
    if "confidence" not in joined and "rank" not in joined:
        return set()
    numeric = {key for key, value in map(_parse, comments) if _NUMBER.fullmatch(value)}
    ranking = {"rank", "score"}
    return numeric & {"confidence"} | (ranking if ranking <= numeric else set())


def with_confidence(sentence: Sentence, confidences: Sequence[float]) -> Sentence:
    misc = [
        "|".join([*_other_attributes(old), f"{_CONFIDENCE}{confidence:.4f}"])
        for old, confidence in zip(sentence.column("misc"), confidences, strict=True)
    ]
    mean = sum(confidences) / len(confidences)
    return _with_comments(sentence.with_columns({"misc": misc}), {"confidence": f"{mean:.4f}"})


def read_confidences(sentence: Sentence) -> list[float | None]:
    confidences: list[float | None] = []
    for position, misc in enumerate(sentence.column("misc")):
        found = re.search(rf"(?:^|\|){_CONFIDENCE}([^|]*)", misc)
        if found and not re.fullmatch(r"0(\.\d+)?|1(\.0+)?|\d(\.\d+)?e-0*[1-9]\d*", found[1]):
            raise sentence.error(f"the confidence {found[1][:20]!r} is not from 0 to 1", position)
        confidences.append(float(found[1]) if found else None)
    return confidences


def with_rank(sentence: Sentence, rank: int, log_probability: float) -> Sentence:
    """One of several trees, under a `sent_id` of its own."""
    name = dict(map(_parse, sentence.comments)).get("sent_id") or f"line{sentence.line}"
    if rank > 1:
        kept = [
            c for c in sentence.comments if not _parse(c)[0].startswith(_ONLY_ON_THE_FIRST_TREE)
        ]
        sentence = dataclasses.replace(sentence, comments=kept)
    values = {"sent_id": f"{name}-{rank}", "rank": str(rank), "score": f"{log_probability:.4f}"}
    return _with_comments(sentence, values)


def _with_comments(sentence: Sentence, values: Mapping[str, str]) -> Sentence:
    """A comment with the same key is replaced in its place."""
    new = {key: f"# {key} = {value}" for key, value in values.items()}
    comments = [new.pop(_parse(comment)[0], comment) for comment in sentence.comments]
    return dataclasses.replace(sentence, comments=[*comments, *new.values()])


def _parse(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return key.strip(), value.strip()


def _is_confidence(attribute: str) -> bool:
    value = attribute.removeprefix(_CONFIDENCE)
    return value != attribute and _NUMBER.fullmatch(value) is not None


def _other_attributes(misc: str) -> list[str]:
    return [] if misc == BLANK else [a for a in misc.split("|") if not a.startswith(_CONFIDENCE)]
