"""What to know about a treebank before training on it."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hierparse import files
from hierparse.errors import InputError
from hierparse.evaluation.attributes import projective_ceiling, treebank_attributes
from hierparse.evaluation.label_slips import find_slips
from hierparse.evaluation.metrics import LABEL_COLUMNS, universal_relation
from hierparse.files import PathLike
from hierparse.treebank.conll import parse_block, row_faults, split_blocks
from hierparse.treebank.layout import BLANK
from hierparse.treebank.remarks import split_comment
from hierparse.treebank.sentence import DEPREL, HEAD, Sentence
from hierparse.treebank.trees import has_heads, tree_faults


def check(patterns: Sequence[PathLike], partial: bool = False) -> dict[str, Any]:
    """Check the splits of one treebank. Figures cover the sentences with sound trees.

    The training file is the one with `train` in its name, or else the first. With `partial`, a
    word may lack its head or its relation.
    """
    paths = list(dict.fromkeys(path for pattern in patterns for path in files.expand(pattern)))
    train_path = next((path for path in paths if "train" in Path(path).name), paths[0])
    paths.sort(key=lambda path: path != train_path)
    splits: dict[str, list[Sentence]] = {}
    faults: list[InputError] = []
    read: list[Sentence] = []
    for path in paths:
        sentences, found = _read_leniently(path)
        read += sentences
        splits[path], of_trees = _with_sound_trees(sentences, partial)
        faults += found + of_trees
    slips = find_slips(read)
    faults += [*slips.faults, *_repeated_ids(read)]
    order = {files.source_name(path): number for number, path in enumerate(paths)}
    faults.sort(key=lambda fault: (order.get(fault.source, 0), fault.line or 0))
    train = splits[train_path]

    summaries = {}
    for position, (path, sentences) in enumerate(splits.items()):
        summaries[path] = {
            "sentences": len(sentences),
            "words": sum(map(len, sentences)),
            "projective_ceiling": projective_ceiling(sentences),
            "new_labels": _new_labels(sentences, train),
            "shared": _shared(sentences, [s for other in paths[:position] for s in splits[other]]),
        }
    held_out = [sentence for path in paths[1:] for sentence in splits[path]]
    return {
        "train": train_path,
        "faults": [{"file": f.source, "line": f.line, "cause": f.cause} for f in faults],
        "notes": slips.notes,
        "files": summaries,
        "attributes": treebank_attributes(train, held_out) if train else {},
    }


def _read_leniently(path: str) -> tuple[list[Sentence], list[InputError]]:
    source = files.source_name(path)
    sentences: list[Sentence] = []
    faults: list[InputError] = []
    try:
        for block in split_blocks(files.read_lines(path), source):
            try:
                sentences.append(parse_block(block, source))
            except InputError as first:
                faults += [first, *(f for f in row_faults(block, source) if f.line != first.line)]
    except InputError as fatal:
        faults.append(fatal)
    if not sentences and not faults:
        faults.append(InputError(source, None, "the file has no sentences"))
    return sentences, faults


def _with_sound_trees(
    sentences: list[Sentence], partial: bool
) -> tuple[list[Sentence], list[InputError]]:
    if not any(map(has_heads, sentences)):  # a file for a tagger has no trees at all
        return sentences, []
    faults = [[*tree_faults(s, partial=partial), *_relation_faults(s, partial)] for s in sentences]
    sound = [sentence for sentence, found in zip(sentences, faults, strict=True) if not found]
    return sound, list(itertools.chain.from_iterable(faults))


def _repeated_ids(sentences: Sequence[Sentence]) -> Iterator[InputError]:
    """Ids count as repeated only within a file, since many treebanks count from 1 in each."""
    first: dict[tuple[str, str], int] = {}
    for sentence in sentences:
        lines = enumerate(
            map(split_comment, sentence.comments), sentence.line - len(sentence.comments)
        )
        for line, (key, name) in lines:
            if key == "sent_id" and first.setdefault((sentence.source, name), line) != line:
                cause = f"the sent_id {name!r} is also at line {first[sentence.source, name]}"
                yield InputError(sentence.source, line, cause)


def _relation_faults(sentence: Sentence, partial: bool) -> list[InputError]:
    faults = []
    for position, word in enumerate(sentence.words):
        if word[HEAD] != BLANK and word[DEPREL] == BLANK and not partial:
            faults.append(sentence.error("the word has a head but no relation", position))
        elif word[HEAD] not in ("0", BLANK) and universal_relation(word[DEPREL]).lower() == "root":
            faults.append(
                sentence.error("the root relation on a word whose head is not 0", position)
            )
    return faults


def _new_labels(sentences: list[Sentence], train: list[Sentence]) -> list[dict[str, Any]]:
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for column in LABEL_COLUMNS:
        known = {label for sentence in train for label in sentence.column(column)} | {BLANK}
        for sentence in sentences:
            for position, label in enumerate(sentence.column(column)):
                if label not in known:
                    first = {"column": column, "label": label, "line": sentence.line_of(position)}
                    found.setdefault((column, label), first | {"count": 0})["count"] += 1
    return list(found.values())


def _shared(sentences: list[Sentence], earlier: list[Sentence]) -> list[dict[str, Any]]:
    first = {tuple(sentence.column("form")): sentence for sentence in reversed(earlier)}
    return [
        {"line": s.line, "words": len(s), "other_file": other.source, "other_line": other.line}
        for s in sentences
        if (other := first.get(tuple(s.column("form")))) is not None
    ]
