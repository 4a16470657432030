"""Reads the words of a corpus that is tokenised already, such as a biLM's training text."""

from collections.abc import Iterator

from hierparse import files
from hierparse.errors import InputError
from hierparse.files import PathLike
from hierparse.reading.file_kinds import format_by_content, format_by_ending
from hierparse.treebank.conll import parse_conll
from hierparse.treebank.token_lines import split_tokens

_NOT_A_CORPUS = (
    "a corpus must be CoNLL-U or have a tokenised sentence a line; "
    "`hierparse parse --output-format tokens` writes one"
)


def read_corpus(pattern: PathLike) -> Iterator[list[str]]:
    """Each sentence's words, from CoNLL-U or from lines of tokens, which may be of any length."""
    for path in files.expand(pattern):
        source = files.source_name(path)
        start, lines = files.with_start(files.read_lines(path))
        try:
            kind = format_by_ending(path) or format_by_content(source, start)
        except InputError as error:
            raise InputError(source, error.line, _NOT_A_CORPUS) from error
        if kind == "conllu":
            yield from (sentence.column("form") for sentence in parse_conll(lines, source))
        elif kind == "text":
            yield from filter(None, (split_tokens(line) for _, line in lines))
        else:
            raise InputError(source, None, _NOT_A_CORPUS)
