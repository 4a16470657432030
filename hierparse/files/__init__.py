"""Finding, reading and writing files."""

from hierparse.files.locations import (
    STANDARD_STREAM,
    PathLike,
    expand,
    is_url,
    local_path,
    named_as,
    refuse_overwriting,
    short_names,
    source_name,
)
from hierparse.files.packed import (
    extract_archive,
    is_zip,
    open_archive,
    open_bytes,
    unpacked_file,
    unzipped,
)
from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines, is_utf8, read_lines
from hierparse.files.writing import claim, open_output, replacing

__all__ = [
    "MAX_LINE_CHARACTERS",
    "STANDARD_STREAM",
    "NumberedLines",
    "PathLike",
    "claim",
    "expand",
    "extract_archive",
    "is_url",
    "is_utf8",
    "is_zip",
    "local_path",
    "named_as",
    "open_archive",
    "open_bytes",
    "open_output",
    "read_lines",
    "refuse_overwriting",
    "replacing",
    "short_names",
    "source_name",
    "unpacked_file",
    "unzipped",
]
