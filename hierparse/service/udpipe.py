"""`/models` and `/process`, as UDPipe's REST API has them."""

import io
import itertools
import json
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, BinaryIO

from hierparse.annotation.options import PLAIN
from hierparse.errors import HierparseError
from hierparse.files.reading import lines_of
from hierparse.reading.formats import Reading
from hierparse.service import udpipe_formats as formats
from hierparse.service.batches import Client
from hierparse.service.models import STEP_COLUMNS, Offer, Offers
from hierparse.treebank.conll import as_conllu, parse_conll
from hierparse.treebank.documents import UNNAMED
from hierparse.treebank.sentence import Sentence

_DATA = "data"
# `_` is what scripts add to get past a cache.
_PARAMETERS = (_DATA, "model", "tokenizer", "input", "tagger", "parser", "output", "_")
_TOKENIZER_OPTIONS = ("presegmented", "ranges", "normalized_spaces")
# Each format, with its options.
_INPUTS = {"conllu": ["v2"], "horizontal": [], "vertical": []}
_OUTPUTS = {
    "conllu": ["v2"],
    "horizontal": ["paragraphs"],
    "vertical": ["paragraphs"],
    "plaintext": ["normalized_spaces"],
}
_WRITERS = {
    "conllu": lambda sentences, _: as_conllu(sentences),
    "horizontal": formats.write_horizontal,
    "vertical": formats.write_vertical,
    "plaintext": formats.write_plain_text,
}


def list_models(offers: Offers) -> dict[str, Any]:
    listed = {offer.id: offer.served.steps for offer in offers.listed}
    return {"models": listed, "default_model": offers.listed[0].id}


def process(offers: Offers, parameters: Mapping[str, str], client: Client, answer: BinaryIO) -> str:
    """Writes the answer, and returns its media type."""
    _require_known("parameter", parameters, _PARAMETERS)
    if _DATA not in parameters:
        raise HierparseError("the parameter 'data' is missing")
    text = unicodedata.normalize("NFC", parameters[_DATA])
    offer = offers.choose(parameters.get("model"), sample=text)
    output, has_option = _format("output", parameters.get("output"), _OUTPUTS)
    steps = [step for step in STEP_COLUMNS if parameters.get(step, "none") != "none"]
    for step in steps:
        _options(step, parameters[step], ())
    for step in {*steps, *parameters.keys() & {"tokenizer"}}:
        if step not in offer.served.steps:
            raise HierparseError(f"the model {offer.id!r} has no {step}")
    if "tokenizer" in parameters:
        sentences = _tokenize(offer, text, parameters["tokenizer"], client)
    else:
        sentences = _read(offer, text, parameters.get("input"))
    result = _WRITERS[output](_annotate(offer, sentences, steps, client), has_option)
    answer.write(f'{{"model":{json.dumps(offer.id)},"acknowledgements":[],"result":"'.encode())
    answer.writelines(json.dumps(part, ensure_ascii=False)[1:-1].encode() for part in result)
    answer.write(b'"}')
    return "application/json"


def _tokenize(offer: Offer, text: str, given: str, client: Client) -> Iterator[Sentence]:
    options = _options("tokenizer", given, _TOKENIZER_OPTIONS)
    reading = Reading(
        offsets="ranges" in options or "normalized_spaces" not in options,
        choice=offer.served.languages.choice(offer.language),
    )
    kind = "sentences" if "presegmented" in options else "text"
    passages = reading.read_lines(lines_of(text), _DATA, kind, UNNAMED)
    sentences: Iterator[Sentence] = offer.served.split(client, passages)
    if "presegmented" in options:
        sentences = formats.with_paragraphs(sentences)
    if "normalized_spaces" not in options:
        sentences = formats.with_exact_spaces(sentences, text)
    return sentences if "ranges" in options else (replace(s, offsets=()) for s in sentences)


def _read(offer: Offer, text: str, given: str | None) -> Iterator[Sentence]:
    name, _ = _format("input", given, _INPUTS)
    if "\x00" in text:
        raise HierparseError("the data is not text: it holds a NUL")
    lines = enumerate(io.StringIO(text.removeprefix("\ufeff"), newline=None), start=1)
    bare = ((number, line.removesuffix("\n")) for number, line in lines)
    read = {"horizontal": formats.read_horizontal, "vertical": formats.read_vertical}.get(name)
    sentences = read(bare, _DATA) if read else parse_conll(bare, _DATA)
    return offer.served.languages.choice(offer.language).mark_all(sentences, _DATA)


def _annotate(
    offer: Offer, sentences: Iterable[Sentence], steps: list[str], client: Client
) -> Iterable[Sentence]:
    """The models fill all columns at once, so one step alone takes its own from the result."""
    if len(steps) != 1:
        return offer.served.annotate(client, sentences, PLAIN) if steps else sentences

    def with_its_columns(given: Sentence, annotated: Sentence) -> Sentence:
        columns = STEP_COLUMNS[steps[0]] & offer.served.parser.columns(given.language)
        kept = given.without_remarks() if "head" in columns else given
        return kept.with_columns({column: annotated.column(column) for column in columns})

    originals, copies = itertools.tee(sentences)
    return map(with_its_columns, originals, offer.served.annotate(client, copies, PLAIN))


def _format(role: str, given: str | None, known: Mapping[str, list[str]]) -> tuple[str, bool]:
    """The format's name, and whether it was given its option."""
    name, _, options = (given or "conllu").partition("=")
    _require_known(f"{role} format", [name], known)
    return name, bool(_options(name, options, known[name]))


def _options(owner: str, given: str, known: Collection[str]) -> set[str]:
    options = {option.strip().removesuffix("=") for option in given.split(";")} - {""}
    _require_known(f"{owner} option", options, known)
    return options


def _require_known(what: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            others = ", ".join(name for name in known if name != "_") or "none"
            raise HierparseError(f"hierparse lacks the {what} {name[:80]!r}; it has {others}")
