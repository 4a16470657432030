"""Finds the parses of a run's inputs that lie among those inputs."""

import logging
import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from hierparse import files
from hierparse.errors import InputError
from hierparse.files.inputs import Input, ending
from hierparse.treebank.documents import Document

_SENTENCE_ID = re.compile(r"# sent_id = (\S+)-\d")


def without_earlier_outputs(inputs: Sequence[Input]) -> list[Input]:
    """Such a file would repeat the sentences of a text, and their ids, in the new output."""
    parsed = {given for given in inputs if ending(given.path) == "conllu"}
    labels = {Document.of_file(given.name).label for given in inputs if given not in parsed}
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


def _has_sentences_of(path: str, labels: Collection[str]) -> bool:
    with suppress(InputError):  # which is reported when the file's turn comes
        for _, line in files.read_lines(path) if os.path.isfile(path) else ():
            if found := _SENTENCE_ID.match(line):
                table = found[1].rpartition(":")[0]
                if found[1] in labels or table in labels:
                    return True
    return False
