"""`/parse`: documents in, and their words out, as `static/openapi.json` describes."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import jsonschema

from hierparse.annotation.options import Options
from hierparse.errors import HierparseError
from hierparse.files.reading import lines_of
from hierparse.inference.streaming import Item
from hierparse.reading.formats import Reading
from hierparse.reading.rows import RowReader
from hierparse.service.answers import require_room
from hierparse.service.batches import Client
from hierparse.service.models import Offers
from hierparse.treebank.documents import Document
from hierparse.treebank.remarks import split_comment
from hierparse.treebank.sentence import COLUMNS, Sentence
from hierparse.treebank.streams import Boundary, joined, separated
from hierparse.writing.outputs import write_page, write_to
from hierparse.writing.page import MAX_WORDS
from hierparse.writing.word_table import CONFIDENCES, columns_of

STATIC = Path(__file__).with_name("static")

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "conllu": "text/plain; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_OF_WORD = (*COLUMNS, "start", "end", *CONFIDENCES)
_REQUEST = jsonschema.Draft202012Validator(
    json.loads((STATIC / "openapi.json").read_bytes())["components"]["schemas"]["Request"]
)


def parse_documents(offers: Offers, body: bytes, client: Client, answer: BinaryIO) -> str:
    """Writes the answer, and returns its media type."""
    request = _read_request(body)
    given, output = request["documents"], request.get("output", "json")
    sample = given[0]["text"] if given else ""
    offer = offers.choose(request.get("model"), request.get("language"), sample)
    model = offer.served
    reading = Reading(offsets=True, choice=model.languages.choice(offer.language))
    passages = (
        reading.read_lines(lines_of(entry["text"]), f"document {number}", "text", document)
        for number, (entry, document) in enumerate(_as_documents(given), start=1)
    )
    options = Options(confidence=request.get("confidence", "parser" in model.steps))
    split: Iterable[Sentence | Boundary] = model.split(client, joined(passages))
    if output in ("jsonl", "xlsx"):
        split = with_room_for_metadata(split)
    elif output == "html":
        split = within_a_page(split)
    annotated = model.annotate(client, split, options)
    sentences = (item for item in annotated if isinstance(item, Sentence))
    if output == "json":
        answer.writelines(map(str.encode, _as_json(offer.id, given, separated(annotated))))
    elif output == "html":
        write_page(answer, sentences, "Parses", with_tables=True)
    else:
        write_to(answer, sentences, output, "")
    return MEDIA_TYPES[output]


def _read_request(body: bytes) -> dict[str, Any]:
    try:
        request: dict[str, Any] = json.loads(body, parse_constant=lambda _: None)
        fault = next(_REQUEST.iter_errors(request), None)
    except (ValueError, RecursionError):
        raise HierparseError("the body is not JSON; /openapi.json describes it") from None
    if fault:
        cause = fault.message if len(fault.message) < 200 else f"...{fault.message[-100:]}"
        raise HierparseError(f"{fault.json_path[:100]}: {cause}")
    return request


def _as_documents(given: list[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], Document]]:
    with closing(RowReader("text", "id")) as rows:
        for entry in given:
            yield entry, rows.document(entry.get("id"), entry.get("metadata", {}))


def with_room_for_metadata(items: Iterable[Item]) -> Iterator[Item]:
    """A table repeats a document's metadata for each word. That is counted before it is done."""
    size = 0
    for item in items:
        if isinstance(item, Sentence) and item.document:
            each = sum(len(key) + len(value) for key, value in item.document.metadata.items())
            require_room(size := size + len(item) * each)
        yield item


def within_a_page(items: Iterable[Item]) -> list[Item]:
    """Counts all the words before any is parsed."""
    held, words = [], 0
    for item in items:
        require_page_room(words := words + (len(item) if isinstance(item, Sentence) else 0))
        held.append(item)
    return held


def require_page_room(words: int) -> None:
    if words > MAX_WORDS:
        raise HierparseError(
            f"a page holds up to {MAX_WORDS:,} words, and the text has more. "
            "Parse it in parts, or use the command hierparse parse."
        )


def _as_json(
    model: str, given: list[dict[str, Any]], documents: Iterable[Iterable[Sentence]]
) -> Iterator[str]:
    """A sentence at a time, as the words of a long text would fill the memory as dictionaries."""
    yield f'{{"model": {json.dumps(model)}, "documents": ['
    for place, (entry, sentences) in enumerate(zip(given, documents, strict=True)):
        about = {"id": entry.get("id", str(place + 1)), "metadata": entry.get("metadata", {})}
        yield ", " * bool(place) + json.dumps(about).removesuffix("}") + ', "sentences": ['
        for number, sentence in enumerate(sentences):
            yield ", " * bool(number) + json.dumps(_sentence(sentence))
        yield "]}"
    yield "]}"


def _sentence(sentence: Sentence) -> dict[str, Any]:
    columns = columns_of(replace(sentence, document=None), 1)
    comments = dict(map(split_comment, sentence.comments))
    names = [name for name in _OF_WORD if name in columns]
    rows = zip(*(columns[name] for name in names), strict=True)
    return {
        "id": comments["sent_id"],
        "text": comments["text"],
        "language": sentence.language or None,
        "words": [dict(zip(names, row, strict=True)) for row in rows],
    }
