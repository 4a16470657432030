"""Text that is tokenised already: a sentence a line, with spaces between its words."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace

from hierparse.errors import FaultHandler, InputError, stop
from hierparse.files import NumberedLines
from hierparse.treebank.documents import UNNAMED, Document
from hierparse.treebank.layout import Cells
from hierparse.treebank.sentence import FORM, Sentence, column_fault

_TOKEN = re.compile(r"[^ \t]+")
# A form may hold other white space, but neither at its edges nor twice in a row.
_FORM = re.compile(r"\S+(?:[^\S \t]+\S+)*")
_REPEATED_SPACE = re.compile(r"(?<=\s)\s+")


def split_tokens(line: str) -> list[str]:
    """Split at spaces and tabs only: a no-break space belongs to its word."""
    return [] if line.isspace() else _TOKEN.findall(line)


def token_line(words: Iterable[str]) -> str:
    """A space within a word becomes a no-break space, which `split_tokens` keeps."""
    return " ".join(word.replace(" ", "\u00a0") for word in words) + "\n"


def parse_tokens(
    lines: NumberedLines,
    source: str,
    document: Document = UNNAMED,
    on_fault: FaultHandler = stop,
    offsets: bool = False,
) -> Iterator[Sentence]:
    """A sentence for each line that is not blank. For `offsets`, lines must have their endings."""
    numbers = itertools.count(1)
    offset = 0
    for number, line in lines:
        if matches := list(_FORM.finditer(line, int(line.startswith("\ufeff")))):
            words = [_REPEATED_SPACE.sub("", unicodedata.normalize("NFC", m[0])) for m in matches]
            spans = [(offset + match.start(), offset + match.end()) for match in matches]
            comments = [*document.comments(next(numbers)), f"# text = {' '.join(words)}"]
            sentence = Sentence(
                Cells.blank({FORM: words}),
                comments,
                source,
                number,
                row_per_line=False,
                offsets=spans if offsets else (),
                document=document,
                has_given_tokens=True,
            )
            if cause := column_fault("words", words, words):
                on_fault(InputError(source, number, cause))
                sentence = replace(sentence, is_passed_over=True)
            yield sentence
        offset += len(line)
