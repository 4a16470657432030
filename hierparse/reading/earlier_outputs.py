"""Finds the parses of a run's inputs that lie among those inputs."""

import logging
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from hierparse import files
from hierparse.errors import InputError
from hierparse.files.inputs import Input, ending, without_endings
from hierparse.treebank.documents import Document

_SENTENCE_ID = re.compile(r"# sent_id = (\S+)-\d")


def without_earlier_outputs(inputs: Sequence[Input]) -> list[Input]:
    """Such a file would repeat the sentences of a text, and their ids, in the new output."""
    parsed = {given for given in inputs if ending(given.path) == "conllu"}
    labels = {label for given in inputs if given not in parsed for label in _labels_of(given)}
    kept = []
    for given in inputs:
        if labels and given in parsed and _has_sentences_of(given.path, labels):
            logging.getLogger("hierparse").warning(
                f"{given.path}: left out, as it is an earlier parse of these inputs. "
                "Name it alone to parse it again."
            )
        else:
            kept.append(given)
    return kept


def _labels_of(given: Input) -> Iterator[str]:
    """What began this input's sentence ids in a run on it, or on any folder above it."""
    for name in (given.name, without_endings(given.name)):
        parts = name.split("/")
        yield from (Document.of_file("/".join(parts[k:])).label for k in range(len(parts)))


def _has_sentences_of(path: str, labels: Collection[str]) -> bool:
    with suppress(InputError):  # which is reported when the file's turn comes
        for _, line in files.read_lines(path) if os.path.isfile(path) else ():
            if found := _SENTENCE_ID.match(line):
                table = found[1].rpartition(":")[0]
                if found[1] in labels or table in labels:
                    return True
    return False
