"""Reads a file of any supported format as sentences, or as text that awaits its tokenizer."""

import io
import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from hierparse import files
from hierparse.errors import FaultHandler, HierparseError, InputError, stop
from hierparse.files import NumberedLines
from hierparse.files.inputs import Input
from hierparse.languages.choice import NO_LANGUAGE, LanguageChoice
from hierparse.reading.file_kinds import INPUT_FORMATS, format_by_content, format_by_ending
from hierparse.reading.rows import Text, texts_of_table
from hierparse.reading.tables import TABLE_FORMATS, read_rows
from hierparse.text.normalization import Origins, has_visible
from hierparse.tokenization.splitting import NOTHING_DONE, DonePart, Unsplit, raw_passages
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.documents import Document, opens_document
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.token_lines import parse_tokens


@dataclass(frozen=True)
class Reading:
    """How input is read. With a `text_column`, a format of text is that of a table's cells."""

    input_format: str | None = None
    on_fault: FaultHandler = stop
    offsets: bool = False
    choice: LanguageChoice = NO_LANGUAGE
    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None

    def check(self, inputs: Sequence[Input]) -> None:
        """Refuses what the names already show, before any work is done."""
        if self.input_format not in (None, *INPUT_FORMATS):
            cause = f"the input format {self.input_format!r} is not one of {INPUT_FORMATS}"
            raise HierparseError(cause)
        files.require_encoding(self.encoding or "utf-8")
        has_table = set(TABLE_FORMATS) & {self._format_of(path) for path, _ in inputs}
        if (self.text_column or self.id_column) and inputs and not has_table:
            cause = "columns are for a table; if this is one, add --input-format csv, tsv or jsonl"
            raise InputError(files.source_name(inputs[0].path), None, cause)

    def read_files(self, inputs: Iterable[Input]) -> Iterator[Unsplit]:
        """A CoNLL-U file gets a `# newdoc` if it would seem part of the document before it."""
        is_in_document = False
        for given in inputs:
            for place, item in enumerate(self.read_file(given)):
                opens = not isinstance(item, Sentence) or any(map(opens_document, item.comments))
                if isinstance(item, Sentence) and is_in_document and not place and not opens:
                    header = Document.of_file(given.name).header()
                    item = replace(item, comments=[*header, *item.comments])
                is_in_document |= opens
                yield item

    def read_file(self, given: Input, done: DonePart = NOTHING_DONE) -> Iterator[Unsplit]:
        """What follows the part that is `done`."""
        source, document = files.source_name(given.path), Document.of_file(given.name)
        kind = self._format_of(given.path)
        is_table = kind in TABLE_FORMATS
        lines: NumberedLines = files.read_lines(
            given.path,
            keep_marks=self.offsets and not is_table,
            keep_endings=self.offsets or is_table or kind == "markdown",
            encoding=self.encoding or "utf-8",
        )
        if kind is None:
            start, lines = files.with_start(lines)
            kind = format_by_content(source, list(_bare(start)))
        if is_table:
            return self._read_table(lines, source, kind, document, done)
        return self.read_lines(lines, source, kind, document, done)

    def read_text(
        self, text: Text, source: str, done: DonePart = NOTHING_DONE
    ) -> Iterator[Unsplit]:
        """A row's faults are all on its first line."""
        lines = zip(itertools.repeat(text.line), io.StringIO(text.text, newline=""), strict=False)
        is_of_cells = self.input_format not in (None, *TABLE_FORMATS)
        kind = self.input_format if is_of_cells else "text"
        return self.read_lines(lines, source, kind, text.document, done, text.line)

    def read_lines(
        self,
        lines: NumberedLines,
        source: str,
        kind: str | None,
        document: Document,
        done: DonePart = NOTHING_DONE,
        line: int | None = None,
    ) -> Iterator[Unsplit]:
        """Reads the lines of one document, or of CoNLL-U. `line` is where they start in a table."""
        if kind == "conllu":
            bare = _bare(lines) if self.offsets else lines
            sentences = parse_conll(bare, source, self.on_fault, replace(document, label=""))
            return itertools.islice(self.choice.mark_all(sentences, source), done.in_file, None)
        if kind == "tokens":
            sentences = parse_tokens(lines, source, document, self.on_fault, self.offsets)
            return itertools.islice(self.choice.mark_all(sentences, source), done.sentences, None)
        origins = Origins()
        if kind == "markdown":
            from hierparse.reading.markdown import Prose  # slow to import

            prose = Prose(lines, source)
            lines, origins = prose.lines(), Origins(prose.offsets)
        options = self.on_fault, self.offsets, kind == "sentences", done, self.choice
        return raw_passages(lines, source, document, *options, origins, line)

    def _read_table(
        self, lines: NumberedLines, source: str, kind: str, table: Document, done: DonePart
    ) -> Iterator[Unsplit]:
        rows = read_rows(lines, source, kind, self.text_column, self.on_fault)
        texts = texts_of_table(rows, source, table, self.text_column, self.id_column, self.on_fault)
        written = blank = 0
        for text in texts:
            try:  # a row that is refused whole, as for its language, can be passed over
                items = list(self.read_text(text, source))
            except InputError as fault:
                self.on_fault(fault)
                continue
            # CoNLL-U has no place for a document without a sentence.
            if not any(isinstance(i, Sentence) or has_visible(i.passage.text) for i in items):
                blank += 1
                continue
            if written >= done.documents:
                is_begun = written == done.documents and done.sentences
                yield from self.read_text(text, source, done) if is_begun else items
            written += 1
        if blank:
            logging.getLogger("hierparse").warning(
                f"{source}: left out rows without text: {blank:,}"
            )

    def _format_of(self, path: str) -> str | None:
        """Returns None if only the content can tell the format."""
        if self.input_format is None:
            return format_by_ending(path)
        is_of_cells = self.text_column and self.input_format not in ("conllu", *TABLE_FORMATS)
        if is_of_cells and (by_ending := format_by_ending(path)) in TABLE_FORMATS:
            return by_ending
        return self.input_format


def _bare(lines: NumberedLines) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n").removeprefix("\ufeff")) for number, line in lines)
