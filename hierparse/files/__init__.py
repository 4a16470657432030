"""Finding, reading and writing files."""

from hierparse.files.locations import (
    STANDARD_STREAM,
    PathLike,
    expand,
    local_path,
    refuse_overwriting,
    short_names,
    source_name,
)
from hierparse.files.reading import MAX_LINE_CHARACTERS, NumberedLines, read_lines
from hierparse.files.writing import claim, open_output, replacing

__all__ = [
    "MAX_LINE_CHARACTERS",
    "STANDARD_STREAM",
    "NumberedLines",
    "PathLike",
    "claim",
    "expand",
    "local_path",
    "open_output",
    "read_lines",
    "refuse_overwriting",
    "replacing",
    "short_names",
    "source_name",
]
