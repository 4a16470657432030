"""Writes sentences as CoNLL-U, as lines of tokens, as a table of words, or as a page of trees."""

import itertools
import json
import logging
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, BinaryIO

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.files.inputs import ending, without_endings
from hierparse.treebank.conll import as_conllu, write_treebank
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.token_lines import token_line
from hierparse.writing.word_table import NUMBERS, Columns, Header, Words, words_of

OUTPUT_FORMATS = ("conllu", "tokens", "xlsx", "jsonl", "parquet", "html")

_BY_ENDING = {name: name for name in ("xlsx", "jsonl", "parquet", "html")}
_BY_ENDING |= {"ndjson": "jsonl", "pq": "parquet", "htm": "html"}
_BINARY = {"xlsx": "a workbook", "parquet": "Parquet"}
# Whoever names one of these does not expect CoNLL-U in it.
_NOT_WRITTEN = """
    csv tsv tab json xls xlsm xlsb ods feather arrow pkl pickle rds rdata sav dta db sqlite
    doc docx odt rtf pdf epub ppt pptx tex md markdown xml tei xhtml yaml yml
    svg png jpg jpeg gif eps zip tar tgz 7z rar zst lz4
""".split()


class TooLarge(HierparseError):
    """The format cannot hold the sentences. `sentences` still yields every one of them."""

    def __init__(self, cause: str, sentences: Iterator[Sentence]) -> None:
        super().__init__(cause)
        self.sentences = sentences


def output_format_of(path: PathLike, named: str | None = None) -> str:
    endings = ending(path), Path(path).suffix[1:].lower()
    if named is None and (unknown := set(endings).intersection(_NOT_WRITTEN)):
        cause = (
            f"hierparse writes no .{min(unknown)}. A table is written as .xlsx for people or as "
            ".parquet or .jsonl for programs, trees as .html, and CoNLL-U as .conllu or .conllu.gz"
        )
        raise InputError(path, None, cause)
    return named or _BY_ENDING.get(ending(path), "conllu")


def write_sentences(
    sentences: Iterable[Sentence], path: PathLike, output_format: str, keep_work: bool = False
) -> None:
    """With `keep_work`, sentences that are too many for the format go to a new CoNLL-U file."""
    if output_format == "conllu":
        write_treebank(sentences, path)
        return
    title = "Parses" if path == files.STANDARD_STREAM else Path(path).name.partition(".")[0]
    try:
        with files.open_output(path) as stream:
            if output_format in _BINARY and stream.isatty():
                cause = f"{_BINARY[output_format]} is not for a terminal; name a file with -o"
                raise HierparseError(cause)
            write_to(stream.buffer, sentences, output_format, title)
    except TooLarge as error:
        advice = "write .conllu or .jsonl, or convert fewer documents at a time"
        if keep_work:
            kept = _unused_path(path)
            logging.getLogger("hierparse").warning(f"{error}, so the parse goes on into {kept}.")
            write_treebank(error.sentences, kept)
            advice = f"the whole parse is in {kept}, which `hierparse convert` turns into .jsonl"
        raise InputError(path, None, f"not written, as {error}; {advice}") from None


def write_to(
    stream: BinaryIO, sentences: Iterable[Sentence], output_format: str, title: str
) -> None:
    if output_format == "conllu":
        stream.writelines(map(str.encode, as_conllu(sentences)))
        return
    sentences = _warning_of_unread(sentences)
    if output_format == "tokens":
        stream.writelines(token_line(s.column("form")).encode() for s in sentences if len(s))
    elif output_format == "jsonl":
        stream.writelines(_json_lines(words_of(sentences)))
    elif output_format == "parquet":
        from hierparse.writing.parquet import write_parquet  # slow to import

        write_parquet(stream, words_of(sentences))
    elif output_format == "xlsx":
        stream.write(_workbook(sentences))
    else:
        write_page(stream, sentences, title)


def write_page(
    stream: BinaryIO, sentences: Iterable[Sentence], title: str, with_tables: bool = False
) -> None:
    from hierparse.writing.page import MAX_WORDS, render_parses  # slow to import

    held, words, rest = [], 0, iter(sentences)
    for sentence in rest:
        held.append(sentence)
        if (words := words + len(sentence) * (1 + len(sentence.alternatives))) > MAX_WORDS:
            raise TooLarge(f"a page holds up to {MAX_WORDS:,} words", itertools.chain(held, rest))
    stream.writelines(map(str.encode, render_parses(held, title, with_tables)))


def _warning_of_unread(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    count = 0
    for sentence in sentences:
        count += not len(sentence)
        yield sentence
    if count:
        logging.getLogger("hierparse").warning(
            f"Sentences that could not be read have a place only in CoNLL-U: {count:,} left out."
        )


def _json_lines(sentences: Iterable[Words]) -> Iterator[bytes]:
    for columns, metadata in sentences:
        columns |= {name: list(map(kind, columns[name])) for name, kind in metadata.items()}
        for row in zip(*columns.values(), strict=True):
            word = dict(zip(columns, row, strict=True))
            yield (json.dumps(word, ensure_ascii=False) + "\n").encode()


def _workbook(sentences: Iterator[Sentence]) -> bytes:
    """The header needs every document's metadata, so the sentences wait in a temporary file."""
    from hierparse.writing import workbook  # slow to import

    spool, header, words, trees = tempfile.TemporaryFile(), Header(), 0, 1  # noqa: SIM115
    for sentence in sentences:
        tables = list(words_of([sentence], first_number=trees))
        with files.naming(tempfile.gettempdir()):
            pickle.dump((sentence, [columns for columns, _ in tables]), spool)
        for table in tables:
            header.add(table)
            words, trees = words + len((columns := table.columns)["id"]), trees + 1
            texts = itertools.chain(columns, *(columns[n] for n in columns if n not in NUMBERS))
            longest = max(map(len, filter(None, texts)))
            for size, limit, what in [
                (words, workbook.MAX_WORDS, "words"),
                (header.width, workbook.MAX_COLUMNS, "columns"),
                (longest, workbook.MAX_CELL_CHARACTERS, "characters in a cell"),
            ]:
                if size > limit:
                    whole = itertools.chain((held for held, _ in _unspooled(spool)), sentences)
                    raise TooLarge(f"a workbook holds up to {limit:,} {what}", whole)
    with files.naming(tempfile.gettempdir()):
        rows = itertools.chain.from_iterable(its for _, its in _unspooled(spool))
        return workbook.as_workbook(list(header.types), rows, words)


def _unspooled(spool: IO[Any]) -> Iterator[tuple[Sentence, list[Columns]]]:
    with spool:
        size = spool.tell()
        spool.seek(0)
        while spool.tell() < size:
            yield pickle.load(spool)


def _unused_path(output: PathLike) -> Path:
    """A free name beside the output, or in the working folder if the output is a stream."""
    is_stream = output == files.STANDARD_STREAM or str(output).startswith("/dev/")
    stem = "parsed" if is_stream else Path(without_endings(str(output))).with_suffix("")
    numbered = (f"{stem} ({count})" for count in itertools.count(2))
    paths = (Path(f"{name}.conllu") for name in itertools.chain([stem], numbered))
    return next(path for path in paths if not path.exists())
