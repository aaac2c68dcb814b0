"""Corpora in Parquet, read and written a group of rows at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from emendo.errors import InputError, first_line
from emendo.formats.examples import Example, from_record

_GROUP = 20_000
_TEXT = pa.string()
_SCHEMA = pa.schema({"id": _TEXT, "source": _TEXT, "targets": pa.list_(_TEXT), "m2": _TEXT})


def read_parquet(path: Path) -> Iterator[Example]:
    with path.open("rb") as file:
        try:
            batches = pq.ParquetFile(file, pre_buffer=False).iter_batches(2000, use_threads=False)
            records = (record for batch in batches for record in batch.to_pylist())
            for number, record in enumerate(records, 1):
                yield from_record(record, str(path), number)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"{path}: cut off, or not Parquet: {first_line(error)}") from error


@contextmanager
def parquet_writer(path: Path) -> Iterator[Callable[[Example], None]]:
    group: list[Example] = []

    def flush() -> None:
        columns = {name: [getattr(example, name) for example in group] for name in _SCHEMA.names}
        writer.write_table(pa.table(columns, _SCHEMA))
        group.clear()

    def write(example: Example) -> None:
        group.append(example)
        if len(group) == _GROUP:
            flush()

    with path.open("wb") as file, pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        yield write
        if group:
            flush()
