"""Reads a file of any supported format as sentences, or as text that awaits its tokenizer."""

import io
import itertools
import logging
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hierparse import files
from hierparse.errors import FaultHandler, HierparseError, InputError, LeftOut, list_lines, stop
from hierparse.files import NumberedLines
from hierparse.files.inputs import Input
from hierparse.languages.choice import NO_LANGUAGE, LanguageChoice
from hierparse.reading.file_kinds import INPUT_FORMATS, format_by_content, format_by_ending
from hierparse.reading.json_rows import MAX_ARRAY_CHARACTERS
from hierparse.reading.rows import Text, texts_of_table
from hierparse.reading.tables import TABLE_FORMATS, read_rows
from hierparse.text.normalization import Origins, has_visible
from hierparse.tokenization.splitting import NOTHING_DONE, DonePart, Unsplit, raw_passages
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.documents import Document, opens_document
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.token_lines import parse_tokens

_REST_IS_LEFT_OUT = "the rest of the file is left out"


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
    language_column: str | None = None

    def check(self, inputs: Sequence[Input]) -> None:
        """Refuses what the names already show, before any work is done."""
        if self.input_format not in (None, *INPUT_FORMATS):
            cause = f"the input format {self.input_format!r} is not one of {INPUT_FORMATS}"
            raise HierparseError(cause)
        files.require_encoding(self.encoding or "utf-8")
        kinds = set()
        for path, _ in inputs:
            try:
                kinds.add(self._format_of(path))
            except InputError as fault:
                if len(inputs) == 1:
                    raise
                if self.on_fault is stop:
                    cause = f"{fault.cause}. --keep-going leaves this one out"
                    raise InputError(path, None, cause) from None
        has_table = kinds.intersection(TABLE_FORMATS)
        if (
            (self.text_column or self.id_column or self.language_column)
            and inputs
            and not has_table
        ):
            cause = "columns are for a table; if this is one, add --input-format csv, tsv or jsonl"
            raise InputError(files.source_name(inputs[0].path), None, cause)

    def read_files(self, inputs: Sequence[Input]) -> Iterator[Unsplit]:
        """A CoNLL-U file gets a `# newdoc` if it would seem part of the document before it."""
        is_in_document = False
        for given in inputs:
            for place, item in enumerate(self.read_file(given, len(inputs) == 1)):
                opens = not isinstance(item, Sentence) or any(map(opens_document, item.comments))
                if isinstance(item, Sentence) and is_in_document and not place and not opens:
                    header = Document.of_file(given.name).header()
                    item = replace(item, comments=[*header, *item.comments])
                is_in_document |= opens
                yield item

    def read_file(
        self, given: Input, is_only_input: bool, done: DonePart = NOTHING_DONE
    ) -> Iterator[Unsplit]:
        """What follows the part that is `done`. Among others, a bad file goes to `on_fault`."""
        if is_only_input or self.on_fault is stop:
            yield from self._read_file(given, self._lines_of(given.path, is_only_input), done)
            return
        outcome = "the file is left out"
        try:
            lines = self._up_to_a_fault(self._lines_of(given.path, is_only_input))
            for item in self._read_file(given, lines, done):
                outcome = _REST_IS_LEFT_OUT
                yield item
        except InputError as fault:
            self.on_fault(LeftOut.for_fault(fault, outcome))

    def _lines_of(self, path: str, is_only_input: bool) -> NumberedLines:
        kind, encoding = self._format_of(path), self.encoding or "utf-8"
        is_table = kind in TABLE_FORMATS
        # The option holds for all inputs, and would garble the others.
        by_option = ", or name its encoding, as in --encoding cp1252"
        return files.read_lines(
            path,
            keep_marks=self.offsets and not is_table,
            keep_endings=self.offsets or is_table or kind == "markdown",
            encoding=encoding,
            remedy=by_option if is_only_input else f", as with `iconv -f cp1252 -t {encoding}`",
            max_characters=MAX_ARRAY_CHARACTERS if kind == "jsonl" else files.MAX_LINE_CHARACTERS,
        )

    def _up_to_a_fault(self, lines: NumberedLines) -> NumberedLines:
        """Ends at a line that cannot be read, so that all before it still come out."""
        try:
            yield from lines
        except InputError as fault:
            self.on_fault(LeftOut.for_fault(fault, _REST_IS_LEFT_OUT))

    def _read_file(self, given: Input, lines: NumberedLines, done: DonePart) -> Iterator[Unsplit]:
        source, document = files.source_name(given.path), Document.of_file(given.name)
        kind = self._format_of(given.path)
        if kind is None:
            start, lines = files.with_start(lines)
            kind = format_by_content(source, list(_bare(start)))
        if kind in TABLE_FORMATS:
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
            marked = self.choice.mark_all(sentences, source, self.on_fault)
            return itertools.islice(marked, done.in_file, None)
        if kind == "tokens":
            sentences = parse_tokens(lines, source, document, self.on_fault, self.offsets)
            marked = self.choice.mark_all(sentences, source, self.on_fault, line)
            return itertools.islice(marked, done.sentences, None)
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
        rows = read_rows(lines, source, kind, self.text_column)
        columns = self.text_column, self.id_column, self.language_column
        texts = texts_of_table(rows, source, table, *columns, kind == "jsonl", self.on_fault)
        written, blank = 0, array("q")
        for text in texts:
            name = text.language or ("" if self.language_column else None)
            choice = self.choice.of_row(name, text.text, source, text.line, self.on_fault)
            reading = self if choice is self.choice else replace(self, choice=choice)
            try:
                items = list(reading.read_text(text, source))
            except InputError as fault:
                self.on_fault(LeftOut.for_fault(fault))
                continue
            # CoNLL-U has no place for a document without a sentence.
            if not any(isinstance(i, Sentence) or has_visible(i.passage.text) for i in items):
                blank.append(text.line)
                continue
            if written >= done.documents:
                is_begun = written == done.documents and done.sentences
                yield from reading.read_text(text, source, done) if is_begun else items
            written += 1
        if blank:
            logging.getLogger("hierparse").warning(
                f"{source}: left out rows without text: {len(blank):,} ({list_lines(blank)})"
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
