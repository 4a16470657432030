"""Settles the language of each document, given what the user names and what the models know."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from hierparse.errors import HierparseError, InputError
from hierparse.languages import (
    AUTO,
    UNSPECIFIED,
    code_of_treebank,
    language_code,
    language_name,
    require_language,
)
from hierparse.record import Record
from hierparse.tokenization.identification import best_language, likely_languages, untold_language
from hierparse.treebank.documents import opens_document
from hierparse.treebank.remarks import with_comments
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

Item = TypeVar("Item")

SAMPLE_CHARACTERS = 10_000


@dataclass(frozen=True)
class LanguageChoice:
    """`named` is the language of all documents, unless there is a way to `tell` it.

    That takes the start of a document. With `is_recorded`, each `# newdoc` is
    a document too, and sentences get the language as a comment.
    """

    named: str = ANY_LANGUAGE
    tell: Callable[[str], str] | None = None
    is_recorded: bool = False

    def of_document(
        self, items: Iterable[Item], text_of: Callable[[Item], str], source: str, line: int | None
    ) -> tuple[str, Iterable[Item]]:
        """Its language, and all of its items."""
        if self.tell is None:
            return self.named, items
        sample, items = _peek(items, text_of)
        try:
            return self.tell(sample), items
        except InputError:
            raise
        except HierparseError as error:
            raise InputError(source, line, str(error)) from error

    def mark(self, sentence: Sentence, language: str) -> Sentence:
        if not language or not len(sentence):
            return sentence
        if self.is_recorded:
            comments = with_comments(sentence.comments, {"language": language})
            return replace(sentence, language=language, comments=comments)
        return replace(sentence, language=language)

    def mark_all(self, sentences: Iterable[Sentence], source: str) -> Iterator[Sentence]:
        """The sentences of one input."""
        line = None

        def start_of_document(sentence: Sentence) -> int | None:
            nonlocal line
            if self.is_recorded and any(map(opens_document, sentence.comments)):
                line = sentence.line
            return line

        for start, group in itertools.groupby(sentences, start_of_document):
            language, document = self.of_document(group, text_of, source, start)
            yield from (self.mark(sentence, language) for sentence in document)


NO_LANGUAGE = LanguageChoice()


def text_of(sentence: Sentence) -> str:
    return " ".join(sentence.column("form"))


def _peek(items: Iterable[Item], text_of: Callable[[Item], str]) -> tuple[str, Iterator[Item]]:
    """A fault in reading is put off until the items before it have come out."""
    rest, start, size = iter(items), [], 0
    try:
        while size < SAMPLE_CHARACTERS:
            start.append(next(rest))
            size += len(text_of(start[-1])) + 1
    except StopIteration:
        pass
    except InputError as fault:
        rest = _raising(fault)
    return " ".join(map(text_of, start))[:SAMPLE_CHARACTERS], itertools.chain(start, rest)


def _raising(fault: InputError) -> Iterator[Item]:
    yield from ()
    raise fault


class Languages:
    """Those of some models that run in order. `default` stands where a call names none."""

    def __init__(self, records: Sequence[Record] = (), default: str | None = None) -> None:
        self._records, self.default = records, default
        self._announced: set[str] = set()

    def records_for(self, language: str) -> Sequence[Record]:
        """Of the models that parse it."""
        return self._records

    def own_language(self, language: str = ANY_LANGUAGE) -> str | None:
        """That which the model for this language is known to be of, if it has just one."""
        named = (record.about.get("language") for record in self.records_for(language))
        name = next(filter(None, named), None)
        return name and (language_code(str(name)) or str(name))

    def trained(self) -> list[str]:
        """The languages and treebanks that the models are known to have learned."""
        record, own = self.multilingual(), self.own_language()
        return list(record.languages) if record else [own] if own else []

    def by_transfer(self) -> Sequence[str]:
        record = self.multilingual()
        return record.about.get("transfer", ()) if record else ()

    def choice(self, language: str | None, tokenizer: str = "model") -> LanguageChoice:
        name = language or self.default
        if name is None and not self.multilingual():
            return NO_LANGUAGE
        if name is None or name.lower() == AUTO:
            return LanguageChoice(tell=partial(self.detect, tokenizer), is_recorded=True)
        return LanguageChoice(self.settle(name, tokenizer))

    def settle(self, name: str, tokenizer: str = "model") -> str:
        """The treebank or the code that the models are given for a language, if they parse it."""
        if record := self.multilingual():
            return self.among(record, name)
        own, code = self.own_language(), language_code(name) or name
        if own and tokenizer != "rules" and require_language(name) not in (own, UNSPECIFIED):
            raise HierparseError(
                f"this model is of {language_name(own)}, not {language_name(code)}; "
                "without a model named, the language chooses one"
            )
        return code

    def multilingual(self) -> Record | None:
        return next((record for record in self._records if record.languages), None)

    def detect(self, tokenizer: str, sample: str) -> str:
        if record := self.multilingual():
            return self.settle(untold_in(record, sample) or likeliest_in(record, sample), tokenizer)
        own = self.own_language()
        if own and own not in likely_languages(""):
            return own  # nothing can contradict it
        return self.settle(best_language(sample, [own or ""]), tokenizer)

    def among(self, record: Record, name: str) -> str:
        if name in record.languages:
            return name
        code = require_language(name)
        for treebank in record.languages:
            if language_code(treebank) == code:
                return treebank
        if "transfer" in record.about and code not in (*record.about["transfer"], UNSPECIFIED):
            raise HierparseError(
                f"the model has no treebank of {language_name(code)}, and its encoder does not "
                "know it. `hierparse languages` lists those that it parses, and "
                "finetune.jsonnet teaches it another"
            )
        if code not in self._announced:
            self._announced.add(code)
            logging.getLogger("hierparse").warning(
                f"The model has no treebank of {language_name(code)}, so it parses that by "
                "transfer from other languages, and less well."
            )
        return code


def likeliest_in(record: Record, sample: str) -> str:
    """For a model of several languages."""
    usual = set(map(code_of_treebank, record.languages))
    return best_language(sample, usual, record.about.get("transfer", ()))


def untold_in(record: Record, sample: str) -> str | None:
    return untold_language(sample, record.languages, lambda name: record.of_language(name).words)
