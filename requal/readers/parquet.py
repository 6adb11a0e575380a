"""Parquet files. The fields of a struct are columns too, by dotted path."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import requal.compute as pc
from requal.errors import InputError
from requal.readers.cells import ROW, column_text
from requal.readers.grids import Grid
from requal.readers.gzip_files import unpacked
from requal.readers.records import JsonRecord

Field = tuple[str, ...]
_BATCH = 16_384
_BATCH_BYTES = 1 << 26
_RECORDS = 256


def open_parquet(path: Path) -> Grid:
    with _opened(path) as file:
        fields = list(_fields(file.schema_arrow))
    return Grid([".".join(field) for field in fields], partial(_read, path, fields))


def parquet_records(path: Path) -> Iterator[tuple[int, JsonRecord]]:
    """Whole rows, a few at a time, with lists and structs as Python's own and times as text."""
    row = 1
    with _opened(path) as file:
        for batch in file.iter_batches(_RECORDS):
            columns = [column_text(column) if pa.types.is_temporal(column.type) else column for column in batch.columns]
            yield from enumerate(pa.table(columns, names=batch.schema.names).to_pylist(maps_as_pydicts="lossy"), row)
            row += len(batch)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(unpacked(path), pre_buffer=False, buffer_size=1 << 20) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"this is not readable Parquet ({error}).", "Export it again.", file=path) from None


def _fields(schema: Iterable[pa.Field], above: Field = ()) -> Iterator[Field]:
    for field in schema:
        yield (*above, field.name)
        if pa.types.is_struct(field.type):
            yield from _fields(field.type, (*above, field.name))


def _read(path: Path, fields: list[Field], places: Collection[int]) -> list[pa.Table]:
    parts = []
    row = 1
    with _opened(path) as file:
        size = _batch_size(file)
        for batch in file.iter_batches(size, columns=[".".join(fields[place]) for place in places]):
            columns = {str(place): column_text(_column(batch, fields[place])) for place in places}
            parts.append(pa.table({**columns, ROW: pa.arange(row, row + len(batch))}))
            row += len(batch)
        if not places or not any(_any_valid(part.columns[:-1]).false_count for part in parts):
            return parts
        # A row that is blank in the asked columns stays unless it is blank in all the others too.
        masks = (_any_valid(map(_filled, batch.columns)) for batch in file.iter_batches(size))
        return [pa.concat_tables(parts, promote_options="permissive").filter(pa.chunked_array(masks))]


def _batch_size(file: pq.ParquetFile) -> int:
    """Fewer rows where they are long, as Arrow cannot put 2 GB of nested text in one batch."""
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    row_bytes = max((group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0)
    return min(_BATCH, _BATCH_BYTES // (row_bytes + 1) + 1)


def _column(batch: pa.RecordBatch, field: Field) -> pa.Array:
    column = batch.column(field[0])
    for name in field[1:]:
        column = pc.struct_field(column, column.type.get_field_index(name))
    return column


def _any_valid(columns: Iterable[pa.Array]) -> pa.Array:
    mask = reduce(pc.or_, (column.is_valid() for column in columns))
    return mask.combine_chunks() if isinstance(mask, pa.ChunkedArray) else mask


def _filled(column: pa.Array) -> pa.Array:
    """Null where a cell is blank, without the cost of making text of what need not be."""
    is_text = column.type in (pa.string(), pa.large_string())
    return column_text(column) if is_text or pa.types.is_floating(column.type) else column
