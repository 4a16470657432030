"""Builds CoNLL-U sentences from the tokens of one passage after another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hierparse.errors import FaultHandler, InputError, stop
from hierparse.languages.choice import NO_LANGUAGE, LanguageChoice
from hierparse.text.normalization import JOINED_LINES, Origins, Passage
from hierparse.text.offsets import Span
from hierparse.text.tokens import Token
from hierparse.tokenization.corrections.sentence_ends import THRESHOLD, best_cut
from hierparse.treebank.documents import Document
from hierparse.treebank.layout import BLANK, Cells, Row
from hierparse.treebank.sentence import (
    ANY_LANGUAGE,
    MAX_SENTENCE_WORDS,
    MAX_WORD_CHARACTERS,
    Sentence,
)

_UNANNOTATED = (BLANK,) * 7  # from LEMMA to DEPS
# What a tokenizer must give for a sentence to end with a line that is too short to be wrapped.
_THRESHOLD_AFTER_SHORT_LINE = 0.02
# Stands for a sentence's number while that is not known. No input holds this character.
UNNUMBERED = "\x00"


class SentenceBuilder:
    """Holds the unfinished sentence of a document. Unless it `splits`, a paragraph is one.

    If it `leaves_unnumbered`, its sentences must later go through `numbered`, in their order.
    """

    leaves_unnumbered = False

    def __init__(
        self,
        source: str,
        origins: Origins,
        document: Document,
        sentences_done: int,
        on_fault: FaultHandler,
        offsets: bool,
        splits: bool,
        language: str | None = ANY_LANGUAGE,
        choice: LanguageChoice = NO_LANGUAGE,
    ) -> None:
        self.language, self._own_language, self._choice = language or ANY_LANGUAGE, language, choice
        self._source, self._origins, self.on_fault = source, origins, on_fault
        self._document, self._count = document, sentences_done
        self._offsets, self._splits = offsets, splits
        self._text = ""  # what no sentence has taken yet
        self._place = 0  # of that text in the whole
        self._tokens: list[Token] = []
        self._opens_paragraph = False

    def add(self, passage: Passage, tokens: list[Token]) -> Iterator[Sentence]:
        """The sentences that end in this passage. `tokens` are those of its text with context."""
        self._append(passage, tokens)
        first = 0
        for end in self._ends(passage.closes_paragraph):
            yield self._sentence(self._tokens[first:end])
            first = end
        taken = self._tokens[first - 1].end if first else 0
        if passage.closes_paragraph:
            taken = len(self._text) - 1
        self._text, self._tokens = self._text[taken:-1], _shifted(self._tokens[first:], -taken)
        self._origins.forget_before(self._place + taken)

    def detached(self, paragraphs: Sequence[Passage]) -> "SentenceBuilder":
        """A builder for these whole paragraphs alone, which can be sent to another process."""
        start, end = paragraphs[0].place, paragraphs[-1].place + paragraphs[-1].stop
        choice = replace(self._choice, tell=None, by_name=None)
        options = stop, self._offsets, self._splits, self._own_language, choice
        own = SentenceBuilder(
            self._source, self._origins.part(start, end), self._document, 0, *options
        )
        own.leaves_unnumbered = True
        return own

    def forget_before(self, place: int) -> None:
        self._origins.forget_before(place)

    def numbered(self, sentence: Sentence) -> Sentence:
        """The document's next sentence, with its number filled in."""
        self._count += 1
        for tree in sentence, *sentence.alternatives:
            number = str(self._count)
            tree.comments[:2] = (line.replace(UNNUMBERED, number) for line in tree.comments[:2])
        if self._count == 1 and self._document.label:
            sentence.comments[:0] = self._document.header()
        return sentence

    def _append(self, passage: Passage, tokens: list[Token]) -> None:
        """A token belongs to the passage in which it ends."""
        self._opens_paragraph |= passage.opens_paragraph and self._splits
        shift = len(self._text) - passage.start
        self._place = passage.place - shift
        # One character more shows whether a space follows the last token.
        self._text += passage.own_text + (passage.text[passage.stop : passage.stop + 1] or " ")
        own = _shifted([t for t in tokens if passage.start < t.end <= passage.stop], shift)
        # The first token begins where the last one ended, even if its context did not reach so far.
        start = self._tokens[-1].end if self._tokens else 0
        start += self._text.startswith(" ", start)
        if own and own[0].start != start:
            own[0] = Token(start, own[0].end, own[0].sentence_end)
        elif not own and (end := len(self._text[:-1].rstrip(" "))) - start > MAX_WORD_CHARACTERS:
            own = [Token(start, end, 1.0)]  # refused before it grows on
        if line_ends := self._origins.short_line_ends:
            for number, token in enumerate(own):
                is_likely = token.sentence_end > _THRESHOLD_AFTER_SHORT_LINE
                if is_likely and self._place + token.end in line_ends:
                    own[number] = token._replace(sentence_end=1.0)
        self._tokens += own

    def _ends(self, closes_paragraph: bool) -> Iterator[int]:
        """The number of tokens up to the end of each finished sentence."""
        tokens = self._tokens
        first = words = 0
        for count, token in enumerate(tokens if self._splits else (), start=1):
            words += len(token.words) or 1
            while words > MAX_SENTENCE_WORDS:
                first += best_cut(self._text, tokens[first:count])
                words = sum(len(kept.words) or 1 for kept in tokens[first:count])
                yield first
            if token.sentence_end > THRESHOLD and first < count:
                first, words = count, 0
                yield count
        if closes_paragraph and first < len(tokens):
            yield len(tokens)

    def _sentence(self, tokens: list[Token]) -> Sentence:
        joined = self._text[tokens[0].start : tokens[-1].end]
        text = joined.replace(JOINED_LINES, "")
        self._count += not self.leaves_unnumbered
        number = UNNUMBERED if self.leaves_unnumbered else self._count
        comments = [*self._document.comments(number, self._opens_paragraph), f"# text = {text}"]
        self._opens_paragraph = False
        rows, line = self._rows(tokens), self._origins.line(self._place + tokens[0].start)
        if text != joined:
            rows = [[cell.replace(JOINED_LINES, "") for cell in row] for row in rows]
        sentence = Sentence(
            Cells.of(rows),
            comments,
            self._source,
            line,
            row_per_line=False,
            offsets=self._spans(tokens) if self._offsets else (),
            spellings=self._spellings(tokens) if text != joined else {},
            document=self._document,
        )
        if cause := _fault(sentence, text):
            self.on_fault(InputError(self._source, line, cause))
            return replace(sentence, is_passed_over=True)
        return self._choice.mark(sentence, self._own_language)

    def _rows(self, tokens: list[Token]) -> list[Row]:
        text = self._text
        rows: list[Row] = []
        count = 0
        for start, end, _, words, _ in tokens:
            form = text[start:end]
            misc = BLANK if text[end] == " " else "SpaceAfter=No"
            if _is_multiword(form, words):
                rows += token_rows(count + 1, form, words, misc)
                count += len(words)
            else:
                count += 1
                rows.append([str(count), form, *_UNANNOTATED, misc])
        return rows

    def _spans(self, tokens: list[Token]) -> list[Span]:
        """For each word, where its token stands in the input."""
        spans = []
        for start, end, _, words, _ in tokens:
            last = end - (self._text[end - 1] == JOINED_LINES)
            span = self._origins.span(self._place + start, self._place + last)
            spans += [span] * (len(words) if _is_multiword(self._text[start:end], words) else 1)
        return spans

    def _spellings(self, tokens: list[Token]) -> dict[int, str]:
        spellings: dict[int, str] = {}
        position = 0
        for start, end, _, words, given in tokens:
            count = len(words) if _is_multiword(self._text[start:end], words) else 1
            if len(given) == count:
                spellings.update(enumerate(given, position))
            position += count
        return spellings


def token_rows(first: int, form: str, words: tuple[str, ...], misc: str) -> list[Row]:
    """The row of a token that starts at the word `first`, and then those of its `words`."""
    number = f"{first}-{first + len(words) - 1}" if words else str(first)
    of_words = ([str(k), word, *_UNANNOTATED, BLANK] for k, word in enumerate(words, first))
    return [[number, form, *_UNANNOTATED, misc], *of_words]


def _is_multiword(form: str, words: tuple[str, ...]) -> bool:
    return bool(words) and " " not in form  # CoNLL-U allows no space in a multiword token


def _shifted(tokens: list[Token], shift: int) -> list[Token]:
    if not shift:
        return tokens
    return [
        Token(start + shift, end + shift, ends, words, spellings)
        for start, end, ends, words, spellings in tokens
    ]


def _fault(sentence: Sentence, text: str) -> str | None:
    if len(sentence) > MAX_SENTENCE_WORDS:
        return f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words"
    if len(text) > MAX_WORD_CHARACTERS:
        for number, form in enumerate(sentence.column("form"), start=1):
            if len(form) > MAX_WORD_CHARACTERS:
                return f"word {number} is over the limit of {MAX_WORD_CHARACTERS:,} characters"
    return None
