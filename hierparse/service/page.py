"""What the service's own page asks for. It keeps its parse, so the service need keep nothing."""

import gzip
import io
import json
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from hierparse.annotation.options import Options
from hierparse.encoder.download import assets_folder
from hierparse.errors import HierparseError
from hierparse.files.reading import lines_of
from hierparse.languages.choice import SAMPLE_CHARACTERS, Languages
from hierparse.languages.detection import letter_languages
from hierparse.languages.names import AUTO, code_of_treebank, language_name
from hierparse.reading.formats import Reading
from hierparse.service.batches import Client
from hierparse.service.bodies import MAX_BODY_BYTES
from hierparse.service.documents import (
    MEDIA_TYPES,
    require_page_room,
    with_room_for_metadata,
    within_a_page,
)
from hierparse.service.models import Offers, Served
from hierparse.treebank.conll import as_conllu, parse_conll
from hierparse.treebank.documents import Document
from hierparse.treebank.sentence import Sentence
from hierparse.writing.outputs import write_to
from hierparse.writing.page import DOUBTFUL, render_parses
from hierparse.writing.templating import template

# Of the parse that comes back for a workbook. A full page of English has 3 MB, or 16 MB unpacked.
MAX_COMPRESSED_BYTES, _MAX_CONLLU_BYTES = 8 << 20, 48 << 20

_TEXT = "text"


@dataclass
class _Parsing:
    """A parse that is under way. Its `words` are known once the text is split."""

    model: Served
    language: str = ""
    words: int = 0
    done: int = 0
    began: float = field(default_factory=time.time)

    def counting(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            self.done += len(sentence)
            yield sentence


class PageRequests:
    def __init__(self, offers: Offers) -> None:
        self._offers = offers
        self._under_way: dict[str, _Parsing] = {}  # by a ticket that the page makes up

    def index(self) -> str:
        page = template("index.html", __package__)
        return page.render(
            choices=self._offers.choices, max_bytes=MAX_BODY_BYTES, doubtful=DOUBTFUL
        )

    def parse(self, asked: Mapping[str, str], body: bytes, client: Client, answer: BinaryIO) -> str:
        """Writes the trees, their CoNLL-U and their language, and returns the media type."""
        text, ticket = body.decode(errors="surrogateescape"), asked.get("ticket", "")
        require_page_room(len(text.split()))
        offer = self._offers.choose(asked.get("model"), asked.get("language"), text)
        model = offer.served
        reading = Reading(offsets=True, choice=model.languages.choice(offer.language))
        kind = "sentences" if "lines" in asked else "text"
        self._under_way[ticket] = parsing = _Parsing(model)
        try:
            passages = reading.read_lines(lines_of(text), _TEXT, kind, Document.of_file(_TEXT))
            if not (split := within_a_page(model.split(client, passages))):
                raise HierparseError("the text has no words")
            parsing.language, parsing.words = split[0].language, sum(map(len, split))
            options = Options(confidence="parser" in model.steps)
            sentences = list(parsing.counting(model.annotate(client, split, options)))
        finally:
            self._under_way.pop(ticket, None)
        language = parsing.language
        other = offer.language != AUTO and _other_language(model.languages, language, text)
        result = {
            "html": "".join(render_parses(sentences, "", with_tables=True)),
            "conllu": "".join(as_conllu(sentences)),
            "language": language and language_name(language),
            "looks_like": other and language_name(other),
        }
        answer.write(json.dumps(result, ensure_ascii=False).encode())
        return MEDIA_TYPES["json"]

    def progress(self, ticket: str) -> dict[str, Any]:
        if (parsing := self._under_way.get(ticket)) is None:
            return {}
        if parsing.language and parsing.language in parsing.model.loading:
            name = language_name(parsing.language)
            return {"loading": name, "downloaded": _downloaded_since(parsing.began)}
        return {"words": parsing.words, "done": parsing.done}


def write_workbook(compressed_conllu: bytes, answer: BinaryIO) -> str:
    sentences = within_a_page(parse_conll(enumerate(_lines_in(compressed_conllu), 1), _TEXT))
    write_to(answer, with_room_for_metadata(sentences), "xlsx", "")
    return MEDIA_TYPES["xlsx"]


def _lines_in(compressed: bytes) -> Iterator[str]:
    room = _MAX_CONLLU_BYTES
    try:
        with gzip.open(io.BytesIO(compressed)) as stream:
            while line := stream.readline(room + 1):
                if (room := room - len(line)) < 0:
                    raise HierparseError(f"the parse is over {_MAX_CONLLU_BYTES >> 20} MiB")
                yield line.decode().removesuffix("\n")
    except (OSError, EOFError, zlib.error, UnicodeError):
        raise HierparseError("the body is not UTF-8 text that gzip has compressed") from None


def _other_language(languages: Languages, named: str, text: str) -> str | None:
    """The text's language, if that is clearly not the one that the user chose."""
    code = code_of_treebank(named)
    if code not in letter_languages().values():
        return None  # the detector could never agree
    other = languages.other_than(named, text[:SAMPLE_CHARACTERS])
    return other if other and code_of_treebank(other) != code else None


def _downloaded_since(moment: float) -> int:
    """The bytes of an encoder that is arriving. An older part is left from a broken download."""
    with suppress(OSError):  # a part goes when it is complete
        parts = [path.stat() for path in assets_folder().glob("*.download/*.part")]
        return sum(part.st_size for part in parts if part.st_mtime >= moment)
    return 0
