"""`/parse`: documents in, and their words out, as `static/openapi.json` describes."""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import jsonschema

from hierparse.annotation.options import Options
from hierparse.errors import HierparseError
from hierparse.files.reading import lines_of
from hierparse.reading.formats import Reading
from hierparse.reading.rows import RowReader
from hierparse.service.batches import Client
from hierparse.service.models import Offers
from hierparse.treebank.documents import Document
from hierparse.treebank.remarks import split_comment
from hierparse.treebank.sentence import COLUMNS, Sentence
from hierparse.treebank.streams import joined, separated
from hierparse.writing.outputs import write_page, write_to
from hierparse.writing.word_table import columns_of

STATIC = Path(__file__).with_name("static")

_MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "conllu": "text/plain; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_OF_WORD = (*COLUMNS, "start", "end", "confidence")
_REQUEST = jsonschema.Draft202012Validator(
    json.loads((STATIC / "openapi.json").read_bytes())["components"]["schemas"]["Request"]
)


def parse_documents(offers: Offers, body: bytes, client: Client) -> tuple[bytes, str]:
    """The answer and its media type."""
    request = _read_request(body)
    given, output = request["documents"], request.get("output", "json")
    sample = given[0]["text"] if given else ""
    offer = offers.choose(request.get("model"), request.get("language"), sample)
    model, documents = offer.served, list(_as_documents(given))
    reading = Reading(offsets=True, choice=model.languages.choice(offer.language))
    passages = (
        reading.read_lines(lines_of(entry["text"]), f"document {number}", "text", document)
        for number, (entry, document) in enumerate(zip(given, documents, strict=True), start=1)
    )
    options = Options(confidence=request.get("confidence", "parser" in model.steps))
    annotated = model.annotate(client, model.split(client, joined(passages)), options)
    if output == "json":
        parts = map(_as_json, given, documents, separated(annotated))
        answer = f'{{"model": {json.dumps(offer.id)}, "documents": [{", ".join(parts)}]}}'
        return answer.encode(), _MEDIA_TYPES[output]
    sentences, stream = (item for item in annotated if isinstance(item, Sentence)), io.BytesIO()
    if output == "html":
        write_page(stream, sentences, "Parses", with_tables=True)
    else:
        write_to(stream, sentences, output, "")
    return stream.getvalue(), _MEDIA_TYPES[output]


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


def _as_documents(given: list[dict[str, Any]]) -> Iterator[Document]:
    with closing(RowReader("text", "id")) as rows:
        for entry in given:
            yield rows.document(entry.get("id"), entry.get("metadata", {}))


def _as_json(given: dict[str, Any], document: Document, sentences: Iterable[Sentence]) -> str:
    """A sentence at a time, as the words of a long text would fill the memory as dictionaries."""
    about = {"id": given.get("id", document.id), "metadata": given.get("metadata", {})}
    written = ", ".join(json.dumps(_sentence(sentence)) for sentence in sentences)
    return f'{json.dumps(about).removesuffix("}")}, "sentences": [{written}]}}'


def _sentence(sentence: Sentence) -> dict[str, Any]:
    columns, comments = columns_of(sentence, 1), dict(map(split_comment, sentence.comments))
    names = [name for name in _OF_WORD if name in columns]
    rows = zip(*(columns[name] for name in names), strict=True)
    return {
        "id": comments["sent_id"],
        "text": comments["text"],
        "language": sentence.language or None,
        "words": [dict(zip(names, row, strict=True)) for row in rows],
    }
