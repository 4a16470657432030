"""Chooses the sentences that the teacher annotates, and cuts them into parts."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from tqdm import tqdm

from hierparse.errors import HierparseError, stop
from hierparse.text.addresses import personal_spans
from hierparse.text.typography import plain
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.layout import STANDARD
from hierparse.treebank.running_text import running_text
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import in_batches

# Longer ones are mostly lists and tables.
MAX_SENTENCE_WORDS = 100
LEAST_SENTENCES = 20
_MARKS = ".,;:!?()[]'\""  # the span of an address may take these in
_PART_WORDS, _HELD_OUT_WORDS, _HELD_OUT_SHARE = 20_000, 10_000, 0.1


class Part(NamedTuple):
    """Sentences as CoNLL-U, which takes a quarter of their room as objects."""

    conllu: str
    words: int

    def sentences(self, language: str) -> list[Sentence]:
        parsed = parse_conll(enumerate(self.conllu.split("\n"), 1), "<text>", stop)
        return [replace(sentence, language=language) for sentence in parsed]


@dataclass(frozen=True)
class Sample:
    """Distinct sentences in a shuffled order, which does not depend on the order of the files."""

    held_out: Part
    parts: list[Part]

    @classmethod
    def of(cls, sentences: Iterable[Sentence], max_words: int) -> "Sample":
        found = dict(_keyed(_up_to(sentences, max_words)))
        if len(found) < LEAST_SENTENCES:
            raise HierparseError(
                f"the text has {len(found)} distinct sentences of up to {MAX_SENTENCE_WORDS} "
                f"words, and the limit is at least {LEAST_SENTENCES}. A good student takes a "
                "million words"
            )
        shuffled = [found[key] for key in sorted(found)]
        size = min(_HELD_OUT_WORDS, round(_HELD_OUT_SHARE * sum(map(_words, shuffled))))
        held_out = next(in_batches(shuffled, _words, size))
        parts = in_batches(shuffled[len(held_out) :], _words, _PART_WORDS)
        return cls(_joined(held_out), list(map(_joined, parts)))

    @property
    def words(self) -> int:
        return sum(map(_words, self.parts))

    def digest(self) -> str:
        digest = hashlib.sha256()
        for part in self.held_out, *self.parts:
            digest.update(part.conllu.encode())
        return digest.hexdigest()


def _up_to(sentences: Iterable[Sentence], max_words: int) -> Iterator[Sentence]:
    words = 0
    with tqdm(desc="Reading", unit=" words", unit_scale=True, leave=False, disable=None) as bar:
        for sentence in sentences:
            if words >= max_words:
                logging.getLogger("hierparse").warning(
                    f"Only the first {words:,} words are read, up to {sentence.source}:"
                    f"{sentence.line}. The teacher has no time for more."
                )
                return
            words += len(sentence)
            bar.update(len(sentence))
            yield sentence


def _keyed(sentences: Iterable[Sentence]) -> Iterator[tuple[bytes, Part]]:
    for sentence in sentences:
        if not 0 < len(sentence) <= MAX_SENTENCE_WORDS or sentence.is_passed_over:
            continue
        text = sentence.comment("text")
        if not _has_split_address(sentence, plain(text or running_text([sentence]))):
            comments = [f"# text = {text}"] if text else []
            bare = replace(sentence, comments=comments, layout=STANDARD, extras=())
            key = hashlib.blake2b("\t".join(sentence.column("form")).encode(), digest_size=12)
            yield key.digest(), Part(bare.to_conllu(), len(sentence))


def _has_split_address(sentence: Sentence, text: str) -> bool:
    """A model stores no word that is an address, but it would not know the parts of one."""
    addresses = [text[start:end].strip(_MARKS) for start, end in personal_spans(text)]
    forms = list(map(plain, sentence.column("form"))) if addresses else []
    return any(all(address not in form for form in forms) for address in addresses)


def _words(part: Part) -> int:
    return part.words


def _joined(parts: list[Part]) -> Part:
    return Part("".join(part.conllu for part in parts), sum(map(_words, parts)))
