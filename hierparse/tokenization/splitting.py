"""From lines of raw text to sentences, with the tokenising done in batches by any workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from operator import itemgetter
from typing import NamedTuple, TypeVar

from hierparse.errors import FaultHandler, stop
from hierparse.files import NumberedLines
from hierparse.languages.choice import NO_LANGUAGE, LanguageChoice
from hierparse.text.normalization import (
    PASSAGE_CHARACTERS,
    Origins,
    Passage,
    cut_passages,
    normalize,
)
from hierparse.text.tokens import Token, Tokenizer
from hierparse.tokenization.given_tokens import GivenTokens
from hierparse.tokenization.sentences import SentenceBuilder
from hierparse.treebank.documents import UNNAMED, Document
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import in_batches, looking_ahead

# Starts tokenising texts, given the language of each and the texts.
Submit = Callable[[Sequence[str], Sequence[str]], Future[list[list[Token]]]]

# What a sentence that waits behind raw text adds to the size of a batch.
_SENTENCE_CHARACTERS = 20


class RawPassage(NamedTuple):
    """A passage that awaits its tokens, and the builder of its input's sentences."""

    passage: Passage
    builder: SentenceBuilder | GivenTokens


Unsplit = Sentence | RawPassage
# What passes through among raw text: a sentence that is tokenised already, or a boundary.
Ready = TypeVar("Ready")


class DonePart(NamedTuple):
    """How much of a file is done: whole `documents`, and a part of the next one.

    Raw text goes by its characters other than white space. `in_file` counts all sentences.
    """

    documents: int = 0
    sentences: int = 0
    characters: int = 0
    in_file: int = 0


NOTHING_DONE = DonePart()


def raw_passages(
    lines: NumberedLines,
    source: str,
    document: Document = UNNAMED,
    on_fault: FaultHandler = stop,
    offsets: bool = False,
    line_is_sentence: bool = False,
    done: DonePart = NOTHING_DONE,
    choice: LanguageChoice = NO_LANGUAGE,
    origins: Origins | None = None,
    line: int | None = None,
) -> Iterator[RawPassage]:
    """A document's passages after the part that is `done`. `line` is its start in a table."""
    origins, skipped_characters = origins or Origins(), done.characters
    language, lines = choice.of_document(lines, itemgetter(1), source, line, on_fault)
    options = on_fault, offsets, not line_is_sentence, language, choice
    builder = SentenceBuilder(source, origins, document, done.sentences, *options)
    for passage in cut_passages(normalize(lines, source, origins, line_is_sentence)):
        if skipped_characters:
            if passage.characters <= skipped_characters:
                skipped_characters -= passage.characters
                origins.forget_before(passage.place + passage.stop)
                continue
            passage, skipped_characters = passage.without_first(skipped_characters), 0
        yield RawPassage(passage, builder)


def split_passages(
    items: Iterable[RawPassage | Ready], submit: Submit, ahead: int = 0
) -> Iterator[Sentence | Ready]:
    """Replaces passages by their sentences, in order, while `ahead` more batches are tokenised."""

    def size_of(item: RawPassage | Ready) -> int:
        return len(item.passage.text) if isinstance(item, RawPassage) else _SENTENCE_CHARACTERS

    def tokenize(batch: list[RawPassage | Ready]) -> Future[list[list[Token]]] | None:
        raw = [item for item in batch if isinstance(item, RawPassage)]
        texts = [item.passage.text for item in raw]
        return submit([item.builder.language for item in raw], texts) if raw else None

    batches = in_batches(items, size_of, PASSAGE_CHARACTERS, lambda i: isinstance(i, RawPassage))
    for batch, future in looking_ahead(batches, tokenize, ahead):
        tokens = iter(future.result() if future else ())
        for item in batch:
            if isinstance(item, RawPassage):
                yield from item.builder.add(item.passage, next(tokens))
            else:
                yield item


def one_sentence(
    text: str, tokenizer: Tokenizer, source: str, line: int, offsets: bool = False
) -> Sentence:
    """The whole text as a sentence, whatever stops and line breaks it has."""
    done = DonePart(sentences=line - 1)
    passages = raw_passages(
        [(line, text)], source, offsets=offsets, line_is_sentence=True, done=done
    )
    for passage, builder in passages:
        for sentence in builder.add(passage, *tokenizer.tokenize([passage.text])):
            return sentence
    return Sentence.from_words([], None, [f"# sent_id = {line}", "# text = "], source, line)
