"""The table of words as Parquet, in memory that does not grow with the table."""

import pickle
import tempfile
from collections.abc import Iterable
from typing import BinaryIO

from hierparse import files
from hierparse.errors import needing_extra
from hierparse.treebank.streams import in_batches
from hierparse.writing.word_table import NUMBERS, Header, Words, joined_columns

with needing_extra("parquet", "writing Parquet"):
    import pyarrow
    from pyarrow import parquet

_TYPES = {int: pyarrow.int64(), float: pyarrow.float64(), str: pyarrow.string()}
_GROUP_WORDS = 50_000


def write_parquet(stream: BinaryIO, sentences: Iterable[Words]) -> None:
    """The schema needs every document's metadata, so the words wait in a temporary file."""
    header, groups = Header(), 0
    with tempfile.TemporaryFile() as spool:
        for batch in in_batches(sentences, lambda words: len(words.columns["id"]), _GROUP_WORDS):
            columns = joined_columns(batch, header).items()
            arrays = {n: pyarrow.array(its, _TYPES[NUMBERS.get(n, str)]) for n, its in columns}
            parquet.write_table(pyarrow.table(arrays), packed := pyarrow.BufferOutputStream())
            with files.naming(tempfile.gettempdir()):
                pickle.dump(packed.getvalue(), spool)
            groups += 1
        spool.seek(0)
        schema = pyarrow.schema([(name, _TYPES[kind]) for name, kind in header.types.items()])
        with parquet.ParquetWriter(stream, schema) as writer:
            for _ in range(groups):
                group = parquet.ParquetFile(pickle.load(spool)).read(use_threads=False)
                for name in set(schema.names).difference(group.column_names):
                    group = group.append_column(name, pyarrow.nulls(len(group)))
                writer.write_table(group.select(schema.names).cast(schema))
