"""Finding, reading and writing files."""

from hierparse.files.downloads import local_path
from hierparse.files.locations import (
    STANDARD_STREAM,
    PathLike,
    expand,
    file_name,
    is_url,
    named_as,
    refuse_overwriting,
    short_names,
    source_name,
)
from hierparse.files.packed import is_zip, open_bytes, unpacked_file, unzipped
from hierparse.files.reading import (
    MAX_LINE_CHARACTERS,
    NumberedLines,
    is_utf8,
    read_lines,
    require_encoding,
    with_start,
)
from hierparse.files.writing import claim, create_like, naming, open_output, replacing
