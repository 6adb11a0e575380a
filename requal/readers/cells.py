"""Turning values of any type into the text that a CSV of the same data would hold."""

import datetime as dt
import json
import math
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import TypeAlias

import pyarrow as pa

import requal.compute as pc

ROW = "__row__"
Rows: TypeAlias = "pa.ChunkedArray | Sequence[int]"
"""The ROW of each value in a column."""
STRING_BYTES = 2**31 - 2
"""The most that one array of Arrow's usual string type can hold."""


def as_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)
    if isinstance(value, list | tuple | dict):
        return _as_json(value)
    if isinstance(value, dt.datetime | dt.date | dt.time):
        return value.isoformat()
    return format(value, "f") if isinstance(value, Decimal) else str(value)


_as_json = json.JSONEncoder(ensure_ascii=False, default=as_text).encode


# pa.array and pa.scalar import pandas, which takes longer than reading most files. These build from buffers instead.
def bytes_array(values: Sequence[bytes]) -> pa.Array:
    data = b"".join(values)
    code, kind = ("q", pa.large_binary()) if len(data) > STRING_BYTES else ("i", pa.binary())
    offsets = array(code, accumulate(map(len, values), initial=0))
    return pa.Array.from_buffers(kind, len(values), [None, *map(pa.py_buffer, (offsets, data))])


def text_array(values: Iterable[object]) -> pa.Array:
    """Each value as tidy text. Half of a surrogate pair, which UTF-8 cannot hold, becomes a question mark."""
    texts = [value if type(value) is str else "" if value is None else as_text(value) or "" for value in values]
    encoded = bytes_array([text.encode("utf-8", "replace") for text in texts])
    return tidy(encoded.view(pa.string() if encoded.type == pa.binary() else pa.large_string()))


def text_column(chunks: Sequence[pa.Array]) -> pa.ChunkedArray:
    """Chunks of text as one column, with offsets wide enough for the chunks to be combined, sorted or picked from."""
    size = sum(pc.sum(pc.binary_length(chunk)).as_py() or 0 for chunk in chunks)
    kind = pa.large_string() if size > STRING_BYTES else pa.string()
    return pa.chunked_array([chunk.cast(kind) for chunk in chunks], kind)


def integer_array(numbers: Iterable[int]) -> pa.Array:
    values = array("q", numbers)
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def tidy(column: pa.Array) -> pa.Array:
    """Without outer whitespace, and null where nothing is left."""
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.binary_length(trimmed).cast(pa.bool_()), trimmed, pa.nulls(1, column.type)[0])


def column_text(column: pa.Array) -> pa.Array:
    """A column of any type as tidy text, spelt as `as_text` would."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return column_text(column.dictionary).cast(pa.large_string()).take(column.indices)
    if pa.types.is_nested(kind):
        return text_array(column.to_pylist(maps_as_pydicts="lossy"))
    if isinstance(kind, pa.BaseExtensionType) or pa.types.is_duration(kind) or pa.types.is_decimal(kind):
        return text_array(column.to_pylist())
    text = tidy(column.cast(pa.large_string() if column.nbytes > STRING_BYTES else pa.string()))
    if pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        return pc.replace_substring_regex(pc.replace_substring(text, " ", "T"), r"\.0+($|[Z+-])", r"\1")
    if pa.types.is_floating(kind) and pc.any(pc.match_substring_regex(text, r"[en]|0\.0000|^-0$")).as_py():
        # Arrow spells NaN and very large or small numbers in its own way.
        return text_array(value and float(value) for value in text.to_pylist())
    return text


def is_blank(value: object) -> bool:
    return not (as_text(value) or "").strip()


def matching(column: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(column, pattern)


def without(column: pa.Array, mask: pa.Array) -> pa.Array:
    """Null where `mask` holds."""
    return pc.if_else(mask, pa.nulls(1, column.type)[0], column)


def first(mask: pa.Array) -> int | None:
    return int(pc.indices_nonzero(mask)[0].as_py()) if pc.any(mask).as_py() else None


def row_at(rows: Rows, index: int) -> int:
    row = rows[index]
    return int(row.as_py() if isinstance(row, pa.Scalar) else row)
