"""What a sentence belongs to, and the comments that say so."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from hierparse.treebank.remarks import split_comment

NEWDOC, META = "newdoc", "meta::"

# As programs write one. A leading zero or a plus marks a code, such as `007`.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,18})(\.[0-9]+)?(e[-+][0-9]{2})?")
_CONTROL = re.compile("[\x00-\x1f\x7f]")
# A `sent_id` has no space or slash, and the other three keep two labels from coming out the same.
_NOT_IN_A_LABEL = re.compile(r"[\s\x00-\x1f\x7f/:~%]")


@dataclass(frozen=True)
class Document:
    """`label` starts the ids of its sentences. Without one, no comment names the document.

    `strings` names the metadata that are known to be text, even if they look like numbers.
    """

    id: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    label: str = ""
    strings: frozenset[str] = field(default=frozenset(), compare=False)

    @classmethod
    def of_file(cls, name: str) -> "Document":
        """The name may have folders."""
        return cls(one_line(name), label=one_line(label_of(*name.split("/"))))

    @classmethod
    def declared_by(cls, comments: Sequence[str], fallback_id: str) -> "Document | None":
        if not any(map(opens_document, comments)):
            return None
        values = dict(map(split_comment, comments))
        metadata = {k.removeprefix(META): v for k, v in values.items() if k.startswith(META)}
        return cls(values.get(f"{NEWDOC} id") or fallback_id, metadata)

    def comments(self, number: int | str, is_first_of_paragraph: bool = False) -> list[str]:
        """The comments of the document's sentence with this number, which counts from 1."""
        comments = list(self.header()) if self.label and number == 1 else []
        if is_first_of_paragraph:
            comments.append("# newpar")
        return [*comments, f"# sent_id = {self.label}{self.label and '-'}{number}"]

    def type_of(self, key: str) -> type:
        """Whether this entry of the metadata is an `int`, a `float` or a `str`."""
        if key in self.strings or not is_number(value := self.metadata[key]):
            return str
        return int if value.lstrip("-").isdigit() else float

    def header(self) -> Iterator[str]:
        yield f"# {NEWDOC} id = {self.id}"
        yield from (f"# {META}{key} = {value}" for key, value in self.metadata.items() if value)


UNNAMED = Document()


def is_number(text: str) -> bool:
    """Whether it is written as a number that 64 bits can hold."""
    found = _NUMBER.fullmatch(text)
    return found is not None and int(found[1]) < 2**63


def opens_document(comment: str) -> bool:
    return NEWDOC in comment and split_comment(comment)[0] in (NEWDOC, f"{NEWDOC} id")


def opens_paragraph(comments: Sequence[str]) -> bool:
    return any(comment.startswith(("# newpar", "# newdoc")) for comment in comments)


def out_of_context(comments: Sequence[str]) -> list[str]:
    """Drops the comments that would claim later sentences for a document or a paragraph."""
    return [c for c in comments if not split_comment(c)[0].startswith((NEWDOC, "newpar", META))]


def one_line(value: str) -> str:
    """The value as a comment can hold it."""
    if not value.isprintable():
        value = _CONTROL.sub(" ", value).encode(errors="backslashreplace").decode()
    return unicodedata.normalize("NFC", " ".join(value.split()))


def label_of(*parts: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        return "%7E" if match[0] == "~" else quote(match[0], safe="")

    return ":".join(_NOT_IN_A_LABEL.sub(escaped, part) for part in parts)
