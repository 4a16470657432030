"""From lines of raw text to sentences, with the tokenising done in batches by any workers."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from hierparse.errors import FaultHandler, InputError, stop
from hierparse.files import NumberedLines
from hierparse.tokenization.contract import Token, Tokenizer
from hierparse.tokenization.normalization import Origins, normalize
from hierparse.tokenization.passages import PASSAGE_CHARACTERS, Passage, cut_passages
from hierparse.tokenization.sentences import SentenceBuilder
from hierparse.treebank.sentence import Sentence

# Starts tokenising these texts.
Submit = Callable[[Sequence[str]], Future[list[list[Token]]]]

# What a sentence that waits behind raw text adds to the size of a batch.
_SENTENCE_CHARACTERS = 20


class RawPassage(NamedTuple):
    """A passage that awaits its tokens, and the builder of its input's sentences."""

    passage: Passage
    builder: SentenceBuilder


Unsplit = Sentence | RawPassage


def raw_passages(
    lines: NumberedLines,
    source: str,
    ids: Iterator[int] | None = None,
    on_fault: FaultHandler = stop,
    offsets: bool = False,
    line_is_sentence: bool = False,
    skipped_characters: int = 0,
) -> Iterator[RawPassage]:
    """The passages of one input, after its first `skipped_characters` other than white space."""
    origins, ids = Origins(), ids or itertools.count(1)
    builder = SentenceBuilder(source, origins, ids, on_fault, offsets, not line_is_sentence)
    for passage in cut_passages(normalize(lines, source, origins, line_is_sentence)):
        if skipped_characters:
            characters = len(passage.own_text.replace(" ", ""))
            if characters <= skipped_characters:
                skipped_characters -= characters
                origins.forget_before(passage.place + passage.stop)
                continue
            passage, skipped_characters = passage.without_first(skipped_characters), 0
        yield RawPassage(passage, builder)


def split_passages(items: Iterable[Unsplit], submit: Submit, ahead: int = 0) -> Iterator[Sentence]:
    """Replaces passages by their sentences, in order, while `ahead` more batches are tokenised.

    All sentences before a fault in reading come out before it is raised.
    """
    pending: deque[tuple[list[Unsplit], Future[list[list[Token]]] | None]] = deque()

    def collect(keep: int) -> Iterator[Sentence]:
        while len(pending) > keep:
            batch, future = pending.popleft()
            tokens = iter(future.result() if future else ())
            for item in batch:
                if isinstance(item, RawPassage):
                    yield from item.builder.add(item.passage, next(tokens))
                else:
                    yield item

    faults: list[InputError] = []
    try:
        for batch in _batches(items, faults.append):
            texts = [item.passage.text for item in batch if isinstance(item, RawPassage)]
            pending.append((batch, submit(texts) if texts else None))
            is_tokenizing = any(future for _, future in pending)
            yield from collect(keep=ahead if is_tokenizing else 0)
        yield from collect(keep=0)
    finally:
        for _, future in pending:
            if future:
                future.cancel()
    for fault in faults:
        raise fault


def in_this_thread(load_tokenizer: Callable[[], Tokenizer]) -> Submit:
    """The tokenizer is loaded only if there is raw text."""

    def submit(texts: Sequence[str]) -> Future[list[list[Token]]]:
        future: Future[list[list[Token]]] = Future()
        future.set_result(load_tokenizer().tokenize(texts))
        return future

    return submit


def _batches(items: Iterable[Unsplit], on_fatal: FaultHandler) -> Iterator[list[Unsplit]]:
    """A batch begins with a passage, or else is a single sentence, which need not wait."""
    batch: list[Unsplit] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += len(item.passage.text) if isinstance(item, RawPassage) else _SENTENCE_CHARACTERS
            if size >= PASSAGE_CHARACTERS or isinstance(batch[0], Sentence):
                yield batch
                batch, size = [], 0
    except InputError as fault:
        on_fatal(fault)
    if batch:
        yield batch
