"""The words of a treebank, with their lemmas and tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from hierparse import migrations
from hierparse.annotation.codecs.lemmas.spelling import Spelling
from hierparse.text.addresses import is_address
from hierparse.text.normalization import lower
from hierparse.text.typography import plain
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import DEPREL, HEAD, ID, Sentence

_MAX_CHARACTERS = 64
# The `details` of an example from another treebank or an inflection table. Its conventions may
# differ, so it is evidence for a lemma, and never settles one.
BORROWED = "*"


class Example(NamedTuple):
    """`details` are the word's XPOS and FEATS. A stored example may lack its tags."""

    form: str
    lemma: str
    upos: str = ""
    details: str = ""

    @property
    def is_regular(self) -> bool:
        """Whether its lemma only undoes inflection, so that other words can learn from it."""
        return "Typo=Yes" not in self.details and "Abbr=Yes" not in self.details


def details_of(xpos: str, feats: str) -> str:
    return f"{xpos} {feats}"


def without_xpos(details: str) -> str:
    return details_of(BLANK, details.partition(" ")[2])


def examples_in(sentence: Sentence) -> Iterator[Example]:
    """The parts of a word that was split by mistake are no words, and have its whole lemma."""
    parts = (word for word in sentence.words if word[DEPREL] == "goeswith")
    split = {word[place] for word in parts for place in (ID, HEAD)}
    for number, form, lemma, upos, xpos, feats, *_, misc in sentence.words:
        if "CorrectForm=" in misc and "Typo=Yes" not in feats:
            feats += "|Typo=Yes"
        if lemma != BLANK and number not in split and not is_fixed(form) and not is_address(lemma):
            yield Example(plain(form), lemma, upos, details_of(xpos, feats))


def is_fixed(form: str) -> bool:
    """Whether a word is its own lemma, whatever its tags."""
    return len(form) > _MAX_CHARACTERS or is_address(form)


def not_overruled(old: Sequence[str], new: Iterable[str]) -> list[str]:
    """The old labels, less those of words to which the new ones give only other lemmas."""

    def lemmas_by_word(labels: Iterable[str]) -> dict[tuple[str, str], set[str]]:
        lemmas = defaultdict(set)
        for example in (Example(*label.split("\t")) for label in labels):
            lemmas[lower(example.form), example.upos].add(example.lemma)
        return lemmas

    before, after = lemmas_by_word(old), lemmas_by_word(new)
    overruled = {word for word, lemmas in after.items() if lemmas.isdisjoint(before[word])}
    return [label for label in old if overruled.isdisjoint(lemmas_by_word([label]))]


class LemmaExamples:
    """Each of the `labels` is an `Example`, with tabs between its fields."""

    def __init__(self, labels: Iterable[str], respellings: Mapping[str, str]) -> None:
        examples = [Example(*fields) for fields in migrations.lemma_examples(labels)]
        self.all = [example for example in examples if example.details != BORROWED]
        self._borrowed = [example for example in examples if example.details == BORROWED]
        self.spelling = Spelling(respellings)
        self.word = self.spelling.word
        self.has_tags = any(example.upos for example in self.all)
        self.has_xpos = any(not example.details.startswith(f"{BLANK} ") for example in self.all)
        self._by_word = defaultdict(list)
        for example in self.all:
            self._by_word[self.word(example.form)].append(example)

    def has_tagged(self, form: str) -> bool:
        return self.has_tags and self.word(form) in self._by_word

    def most_like(self, form: str, upos: str, details: str) -> list[Example]:
        """The examples with this word and UPOS, if possible with its case and details too."""
        if not self.has_tags or not (alike := self._by_word.get(self.word(form))):
            return []
        alike = [e for e in alike if upos in (e.upos, BLANK)] or [e for e in alike if not e.upos]
        if len(alike) < 2:
            return alike
        same = [e for e in alike if details in (e.details, without_xpos(e.details))]
        alike = [e for e in alike if e.is_regular or e in same] or alike
        alike = [e for e in alike if e.form == form] or alike
        return [e for e in alike if e in same] or alike

    @cached_property
    def lower_case(self) -> list[Example]:
        """The examples in lower case, with each form respelled by `word`."""
        return [
            Example(word, self.spelling.lemma(lemma), upos, details)
            for word, examples in self._by_word.items()
            for _, lemma, upos, details in examples
            if word
        ]

    @cached_property
    def borrowed(self) -> list[Example]:
        """The `BORROWED` examples, spelled as those of `lower_case` are."""
        return [
            Example(word, self.spelling.lemma(lemma), upos)
            for form, lemma, upos, _ in self._borrowed
            if (word := self.word(form))
        ]

    @cached_property
    def tagged_lemmas(self) -> set[tuple[str, str]]:
        return {(example.lemma, example.upos) for example in (*self.all, *self._borrowed)}

    @cached_property
    def capitalised_upos(self) -> set[str]:
        """The UPOS whose lemmas mostly begin with a capital, as German nouns do."""
        lead: Counter[str] = Counter()
        for example in self.all:
            lead[example.upos] += 1 if example.lemma[:1].isupper() else -1
        return set(+lead)
