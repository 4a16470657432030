"""Settles the language of each document, given what the user names and what the models know."""

import itertools
import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

from hierparse.errors import FaultHandler, HierparseError, InputError, UnknownLanguage, stop
from hierparse.languages.catalogue import word_lists
from hierparse.languages.detection import Detector, letter_languages, may_be_in
from hierparse.languages.names import (
    AUTO,
    UNSPECIFIED,
    code_of_treebank,
    language_code,
    language_name,
    require_language,
)
from hierparse.record import Record
from hierparse.treebank.documents import opens_document
from hierparse.treebank.remarks import with_comments
from hierparse.treebank.sentence import ANY_LANGUAGE, Sentence

Item = TypeVar("Item")

SAMPLE_CHARACTERS = 10_000

_DOUBT, _CERTAINTY = 0.002, 0.99
# What a table has in the place of a language that nobody knew.
_NOT_NAMED = ("", "na", "n/a", "null", "none", "und", "unknown", "zxx", UNSPECIFIED, AUTO)
_MISTAKEN_FOR = {"en": ["pcm"]}  # text-speak looks like Naija


@dataclass(frozen=True)
class LanguageChoice:
    """`named` is the language of all documents, unless `tell` gives it from a document's start.

    With `is_recorded`, each `# newdoc` is a document too, and sentences get their language as a
    comment. `among` has the languages that `tell` is limited to, and `by_name` gives the choice
    for a row that names a language. Unless the language `is_parsed`, its text is only passed on.
    """

    named: str = ANY_LANGUAGE
    tell: Callable[[str], str] | None = None
    is_recorded: bool = False
    among: tuple[str, ...] = ()
    by_name: Callable[[str], "LanguageChoice"] | None = field(default=None, compare=False)
    is_parsed: bool = True

    def of_row(
        self, name: str | None, text: str, source: str, line: int | None, on_fault: FaultHandler
    ) -> "LanguageChoice":
        """The choice for a row, which may `name` its language. None means that rows name none.

        Where rows differ in their languages, one that no model parses does not stop the others.
        """
        if self.by_name is None or (name is None and not self.is_recorded):
            return self
        try:
            if name is not None and name.lower() not in _NOT_NAMED:
                choice = self.by_name(name)
            else:
                choice = self if self.named or self.is_recorded else self.by_name(AUTO)
            language = choice.tell(text[:SAMPLE_CHARACTERS]) if choice.tell else choice.named
            return LanguageChoice(language, is_recorded=True)
        except UnknownLanguage as error:
            try:
                on_fault(InputError(source, line, str(error)))
            except InputError as fault:
                logging.getLogger("hierparse").warning(f"{fault} ({fault.outcome})")
            return LanguageChoice(error.language, is_recorded=True, is_parsed=False)

    def of_document(
        self,
        items: Iterable[Item],
        text_of: Callable[[Item], str],
        source: str,
        line: int | None,
        on_fault: FaultHandler = stop,
    ) -> tuple[str | None, Iterable[Item]]:
        """Returns the document's language, or None if no model parses it, and all of its items."""
        if self.tell is None:
            return self.named if self.is_parsed else None, items
        sample, items = _peek(items, text_of)
        try:
            return self.tell(sample), items
        except InputError:
            raise
        except HierparseError as error:
            on_fault(InputError(source, line, str(error)))
            return None, items

    def mark(self, sentence: Sentence, language: str | None) -> Sentence:
        if language is None:
            comments = with_comments(
                sentence.comments, {"language": self.named} if self.named else {}
            )
            return replace(sentence, comments=comments, is_passed_over=True)
        if self.is_recorded and len(sentence):
            comments = with_comments(sentence.comments, {"language": language or UNSPECIFIED})
            return replace(sentence, language=language, comments=comments)
        return replace(sentence, language=language) if language and len(sentence) else sentence

    def mark_all(
        self,
        sentences: Iterable[Sentence],
        source: str,
        on_fault: FaultHandler = stop,
        line: int | None = None,
    ) -> Iterator[Sentence]:
        """The sentences of one input. `line` is where that starts in a table."""

        def start_of_document(sentence: Sentence) -> int | None:
            nonlocal line
            if self.is_recorded and any(map(opens_document, sentence.comments)):
                line = sentence.line
            return line

        for start, group in itertools.groupby(sentences, start_of_document):
            language, document = self.of_document(group, text_of, source, start, on_fault)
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
    """The languages of some models that run in order. `default` serves a call that names none."""

    def __init__(self, records: Sequence[Record] = (), default: str | None = None) -> None:
        self._records, self.default = records, default
        self._announced: set[str] = set()

    def records_for(self, language: str) -> Sequence[Record]:
        """The records of the models that parse this language."""
        return self._records

    def own_language(self, language: str = ANY_LANGUAGE) -> str | None:
        """If the model for this language is known to have just one, that one."""
        named = (record.about.get("language") for record in self.records_for(language))
        name = next(filter(None, named), None)
        return name and (language_code(str(name)) or str(name))

    def has_several(self) -> bool:
        return self._multilingual is not None

    def trained(self) -> list[str]:
        """The languages and treebanks that the models are known to have learned."""
        own = self.own_language()
        return list(self._multilingual.languages) if self._multilingual else [own] if own else []

    def by_transfer(self) -> Sequence[str] | None:
        """The other languages that the models parse, or None if they do not say."""
        return self._multilingual.about.get("transfer") if self._multilingual else ()

    def words(self) -> dict[str, Collection[str]]:
        """The training words of each of the `trained` languages, the most frequent first."""
        return {
            name: next(filter(None, (r.of_language(name).words for r in self._records)), ())
            for name in self.trained()
        }

    def choice(self, language: str | None, tokenizer: str = "model") -> LanguageChoice:
        """`language` is one language, `auto`, or several with commas between them."""
        name = language or self.default
        if name is None:
            choice = self._choice_without_a_name(tokenizer)
        elif name.lower() == AUTO:
            choice = LanguageChoice(tell=partial(self.detect, tokenizer), is_recorded=True)
        elif len(names := name.strip(" ,").split(",")) > 1:
            among = tuple(self.resolve(each.strip(), tokenizer) for each in names)
            choice = LanguageChoice(ANY_LANGUAGE, partial(self._detect_among, among), True, among)
        else:
            choice = LanguageChoice(self.resolve(name.strip(" ,") or name, tokenizer))
        return replace(choice, by_name=partial(self.choice, tokenizer=tokenizer))

    def _choice_without_a_name(self, tokenizer: str) -> LanguageChoice:
        return self.choice(AUTO, tokenizer) if self.has_several() else NO_LANGUAGE

    def resolve(self, name: str, tokenizer: str = "model") -> str:
        """The treebank or the code that the models are given for a language, if they parse it."""
        if self.has_several():
            return self._among_several(name)
        own, code = self.own_language(), language_code(name) or name
        if own and tokenizer != "rules" and require_language(name) not in (own, UNSPECIFIED):
            raise UnknownLanguage(
                f"this model is of {language_name(own)}, not {language_name(code)}; "
                "without a model named, the language chooses one",
                code,
            )
        return code

    def detect(self, tokenizer: str, sample: str) -> str:
        if not self.has_several() and (own := self.own_language()):
            is_detectable = own in letter_languages().values()  # or nothing can contradict it
            return self.resolve(is_detectable and self.other_than(own, sample) or own, tokenizer)
        if (found := self.detector.detect(sample)) is None:
            self._announce(
                UNSPECIFIED,
                "The language of a document cannot be told. Such documents are marked with "
                f"`# language = {UNSPECIFIED}`.",
            )
        return self.resolve(found, tokenizer) if found else ANY_LANGUAGE

    def _detect_among(self, among: Sequence[str], sample: str) -> str:
        listed = {code_of_treebank(name): name for name in reversed(among)}
        likely = self.detector.probabilities(sample)
        first = code_of_treebank(best := next(iter(likely)))
        if first not in listed and likely[best] > _CERTAINTY:
            self._announce(
                f"not {first}",
                f"A document looks like {language_name(first)}, which is not among the languages "
                "that you named. Such documents are parsed in the nearest of those.",
            )
        return next(filter(None, map(listed.get, map(code_of_treebank, likely))), among[0])

    def other_than(self, language: str, sample: str) -> str | None:
        """The language of a text that is clearly not in this one."""
        known = next(filter(None, (record.words for record in self.records_for(language))), ())
        if may_be_in(language, known, sample):
            return None
        likely = self.detector.probabilities(sample)
        alike = (language, *_MISTAKEN_FOR.get(language, ()))
        return None if sum(likely.get(code, 0) for code in alike) > _DOUBT else next(iter(likely))

    @cached_property
    def detector(self) -> Detector:
        """The bundled lists of words stand for the languages that a single model is not of."""
        others = {} if self.has_several() else word_lists()
        own = {name: its for name, its in self.words().items() if its or name not in others}
        return Detector({**others, **own}, self.by_transfer() or ())

    @property
    def _multilingual(self) -> Record | None:
        return next((record for record in self._records if record.languages), None)

    def _among_several(self, name: str) -> str:
        if name in (trained := self.trained()):
            return name
        code = require_language(name)
        if treebank := next((its for its in trained if language_code(its) == code), None):
            return treebank
        if (others := self.by_transfer()) is not None and code not in (*others, UNSPECIFIED):
            raise UnknownLanguage(
                f"the model has no treebank of {language_name(code)}, and its encoder does not "
                "know it. `hierparse languages` lists those that it parses, and "
                "finetune.jsonnet teaches it another",
                code,
            )
        self._announce(
            code,
            f"The model has no treebank of {language_name(code)}, so it parses that by "
            "transfer from other languages, and less well.",
        )
        return code

    def _announce(self, language: str, message: str) -> None:
        if language not in self._announced:
            self._announced.add(language)
            logging.getLogger("hierparse").warning(message)
