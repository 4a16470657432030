"""A sentence that keeps every line it was read from."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from conllu.models import TokenList
from conllu.parser import DEFAULT_FIELDS

from hierparse.errors import InputError
from hierparse.text.offsets import Span
from hierparse.treebank import remarks, token_lists
from hierparse.treebank.documents import UNNAMED, Document
from hierparse.treebank.layout import BLANK, STANDARD, WIDTH, Cells, Layout, Row

COLUMNS: dict[str, int] = {name: index for index, name in enumerate(DEFAULT_FIELDS)}
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
TAG_COLUMNS = ("upos", "xpos", "feats")

ANY_LANGUAGE = ""

MAX_SENTENCE_WORDS = 2_000
MAX_WORD_CHARACTERS = 20_000

# A file that lacks any of these gets them all, so that its sentences keep one layout.
_ANNOTATION_COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel")
_NOT_IN_A_COLUMN = re.compile("[\t\n\r\x00\ud800-\udfff]")


class Ranking(NamedTuple):
    """Where a tree stands among the k best of its sentence."""

    rank: int
    log_probability: float


@dataclass(frozen=True)
class Sentence:
    """Comment lines and ten-column rows, as written. `line` is where the first row stood.

    Rows are in the standard order whatever the file's `layout`. For CoNLL-U Plus, `extras` holds
    each row's other columns. `offsets` and `confidences` are empty, or have an entry for each word.
    They and the `ranking` become text only when the sentence is written.
    """

    cells: Cells
    comments: list[str] = field(default_factory=list)
    source: str = field(default="<input>", compare=False)
    line: int = field(default=1, compare=False)
    row_per_line: bool = field(default=True, compare=False)
    alternatives: tuple["Sentence", ...] = ()  # the next best trees, which are written after it
    layout: Layout = STANDARD
    extras: Sequence[Row] = ()
    unannotated: tuple[str, ...] = field(default=(), compare=False)  # columns that its file lacks
    offsets: Sequence[Span] = ()  # of each word's token in the input text
    confidences: Sequence[float] = ()  # of each word's head and relation
    tag_confidences: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by column
    ranking: Ranking | None = None
    # By position, how models read the words of raw text that were hyphenated across a line.
    spellings: Mapping[int, str] = field(default_factory=dict, compare=False)
    # While a model annotates it, all its words as that model reads them, if in another spelling.
    usual_forms: Sequence[str] = field(default=(), compare=False)
    # Its ISO code, which may go on with a treebank's name, as in `en_gum`.
    language: str = field(default=ANY_LANGUAGE, compare=False)
    # Comments name it only on its first sentence.
    document: Document | None = field(default=None, compare=False)
    # After a fault that did not stop the run. It is written out, and no model is given it.
    is_passed_over: bool = field(default=False, compare=False)
    # Its forms are given tokens, some of which a tokenizer may yet expand into several words.
    has_given_tokens: bool = field(default=False, compare=False)

    @classmethod
    def from_rows(
        cls,
        rows: Sequence[Row],
        comments: list[str],
        source: str,
        line: int,
        layout: Layout = STANDARD,
        row_per_line: bool = True,
    ) -> "Sentence":
        """The rows have the columns of `layout`."""
        if layout.is_standard:
            return cls(Cells.of(rows), comments, source, line, row_per_line)
        parts = list(map(layout.split, rows))
        cells, extras = Cells.of([row for row, _ in parts]), [extra for _, extra in parts]
        return cls(cells, comments, source, line, row_per_line, layout=layout, extras=extras)

    @classmethod
    def from_words(
        cls,
        words: Sequence[str],
        columns: Mapping[str, Sequence[str]] | None = None,
        comments: Sequence[str] = (),
        source: str = "<input>",
        line: int = 1,
    ) -> "Sentence":
        """A sentence of these words, blank but for `columns`, such as `{"upos": [...]}`."""
        given = {"form": words, **(columns or {})}
        for name, values in given.items():
            if cause := column_fault("words" if name == "form" else name, values, words):
                raise InputError(source, line, cause)
        cells = Cells.blank({COLUMNS[name]: values for name, values in given.items()})
        return cls(cells, list(comments), source, line, row_per_line=False)

    @classmethod
    def unread(cls, lines: list[str], layout: Layout = STANDARD) -> "Sentence":
        """Lines to write out as they are. It has no words, so models leave it alone."""
        return cls(Cells([]), lines, layout=layout)

    @classmethod
    def from_token_list(cls, tokens: TokenList, source: str, line: int) -> "Sentence":
        """Words that do not count from 1, as in a filtered list, are renumbered."""
        layout = token_lists.layout_of(tokens)
        cells = [token_lists.to_cells(token, layout) for token in tokens]
        ids = [token["id"] for token in cells]
        if BLANK in ids or len(set(ids)) < len(ids):
            raise InputError(source, line, "every token needs an id of its own")
        lines = [list(token.values()) for token in token_lists.renumber(cells)]
        comments = layout.restate(token_lists.to_comments(tokens.metadata))
        sentence = cls.from_rows(lines, comments, source, line, layout, row_per_line=False)
        forms = sentence.column("form")
        if cause := column_fault("words", forms, forms):
            raise InputError(source, line, cause)
        return replace(sentence, document=getattr(tokens, "document", None))

    @cached_property
    def rows(self) -> list[Row]:
        return self.cells.rows()

    @cached_property
    def words(self) -> list[Row]:
        """The rows of syntactic words: neither multiword ranges nor empty nodes."""
        return self.cells.word_rows()

    def __len__(self) -> int:
        return len(self.cells.words) // WIDTH

    def column(self, name: str) -> list[str]:
        return self.cells.column(COLUMNS[name])

    @property
    def has_enhanced_graph(self) -> bool:
        return _has_enhanced_graph(self.cells)

    def comment(self, key: str) -> str:
        """The value of the comment with this key, or nothing."""
        return dict(map(remarks.split_comment, self.comments)).get(key, "")

    def line_of(self, word: int) -> int:
        """The line of the word with this zero-based position."""
        return self.line + (self.rows.index(self.words[word]) if self.row_per_line else 0)

    def error(self, cause: str, word: int = 0) -> InputError:
        return InputError(self.source, self.line_of(word), cause)

    def with_columns(self, columns: Mapping[str, Sequence[str]]) -> "Sentence":
        """A copy with these columns replaced.

        New heads make an enhanced graph stale, so where there is one, each word's DEPS becomes its
        new basic arc. Empty nodes keep theirs, which leaves the graph connected. Columns that
        the file lacks are added after its own.
        """
        cells = self.cells.with_columns({COLUMNS[name]: new for name, new in columns.items()})
        if "head" in columns and _has_enhanced_graph(cells):
            arcs = zip(cells.column(HEAD), cells.column(DEPREL), strict=True)
            cells = cells.with_columns({DEPS: list(map(":".join, arcs))})
        if self.layout.is_standard:
            return replace(self, cells=cells, alternatives=())
        layout = self.layout.including([*_ANNOTATION_COLUMNS, *columns])
        comments = layout.restate(self.comments)
        return replace(self, cells=cells, alternatives=(), layout=layout, comments=comments)

    def without_remarks(self) -> "Sentence":
        """Drops what an earlier parse said about its tree, which a new tree makes stale."""
        sentence, comments = self, remarks.without_scores(self.comments)
        if comments != self.comments or self.confidences or self.ranking:
            sentence = replace(
                self, comments=comments, confidences=(), tag_confidences={}, ranking=None
            )
        if remarks.CONFIDENCE[:-1] not in "".join(misc := self.column("misc")):
            return sentence
        return sentence.with_columns({"misc": list(map(remarks.without_confidence, misc))})

    def ranked(self, ranking: Ranking) -> "Sentence":
        comments = remarks.comments_for_rank(self.comments, ranking.rank, self.line)
        return replace(self, comments=comments, ranking=ranking)

    def with_numbers_as_text(self) -> "Sentence":
        """A copy that has the offsets, confidences and ranking in MISC and in comments."""
        if not (self.offsets or self.confidences or self.ranking):
            return self
        sentence = replace(self, offsets=(), confidences=(), tag_confidences={}, ranking=None)
        values = {}
        if self.offsets:
            rows = remarks.with_token_ranges(self.rows, self.offsets)
            sentence = replace(sentence, cells=Cells.of(rows))
        if self.confidences:
            misc = sentence.column("misc")
            misc = remarks.with_confidences(misc, remarks.CONFIDENCE, self.confidences)
            for column, its in self.tag_confidences.items():
                misc = remarks.with_confidences(misc, remarks.TAG_CONFIDENCES[column], its)
            sentence = sentence.with_columns({"misc": misc})
            values["confidence"] = f"{sum(self.confidences) / len(self):.4f}"
        if self.ranking:
            values["rank"] = str(self.ranking.rank)
            values["score"] = f"{self.ranking.log_probability:.4f}"
        comments = remarks.with_comments(sentence.comments, values)
        return replace(sentence, comments=comments, alternatives=self.alternatives)

    def lines(self) -> list[str]:
        written = self.with_numbers_as_text()
        rows = written.cells.rows()
        if written.extras:
            rows = list(map(written.layout.join, rows, written.extras))
        return [*written.comments, *map("\t".join, rows)]

    def to_conllu(self) -> str:
        text = "\n".join(self.lines()) + "\n\n"
        return text + "".join(map(Sentence.to_conllu, self.alternatives))

    def to_json(self) -> str:
        """AllenNLP calls this to write a batch, as in `evaluate --predictions-output-file`."""
        return self.to_conllu()

    def to_token_list(self) -> TokenList:
        """The sentence with its fields parsed as the `conllu` package parses them."""
        written = self.with_numbers_as_text()
        rows = written.cells.rows()
        if written.extras:
            rows = [[*row, *extra] for row, extra in zip(rows, written.extras, strict=True)]
        return token_lists.to_token_list(rows, written.comments, written.layout)


def in_documents(sentences: Iterable[Sentence], whole: Document = UNNAMED) -> Iterator[Sentence]:
    """A sentence without a document gets that of the last `# newdoc`, or else `whole`."""
    current, count = whole, 0
    for sentence in sentences:
        if sentence.document is not None:
            yield sentence
            continue
        if declared := Document.declared_by(
            sentence.comments, f"{whole.id}:{count + 1}".lstrip(":")
        ):
            current, count = declared, count + 1
        yield replace(sentence, document=current)


def with_alternatives(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields each sentence, and then its next best trees."""
    return (tree for best in sentences for tree in (best, *best.alternatives))


def _has_enhanced_graph(cells: Cells) -> bool:
    return ":" in "".join([*cells.column(DEPS), *(row[DEPS] for _, row in cells.others)])


def column_fault(name: str, values: Sequence[str], words: Sequence[str]) -> str | None:
    if not isinstance(values, list | tuple) or not all(isinstance(v, str) for v in values):
        return f"{name} must be a list of strings"
    if len(values) != len(words):
        return f"there are {len(words)} words but {len(values)} values of {name}"
    if len(values) > MAX_SENTENCE_WORDS:
        return f"the sentence is over the limit of {MAX_SENTENCE_WORDS:,} words"
    joined = "".join(values)
    if all(values) and len(joined) <= MAX_WORD_CHARACTERS and not _NOT_IN_A_COLUMN.search(joined):
        return None
    for number, value in enumerate(values, start=1):
        if len(value) > MAX_WORD_CHARACTERS:
            return f"word {number} is over the limit of {MAX_WORD_CHARACTERS:,} characters"
        if not value or _NOT_IN_A_COLUMN.search(value):
            return f"item {number} of {name} is empty, or holds a tab, line break or non-character"
    return None
