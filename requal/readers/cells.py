"""Turning values of any type into the text that a CSV of the same data would hold."""

import datetime as dt
import json
import math
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import accumulate

import pyarrow as pa
import pyarrow.compute as pc

ROW = "__row__"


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
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if isinstance(value, dt.datetime | dt.date | dt.time):
        return value.isoformat()
    return format(value, "f") if isinstance(value, Decimal) else str(value)


# pa.array and pa.scalar import pandas, which takes longer than reading most files. These two build from buffers.
def text_array(texts: Sequence[str | None]) -> pa.Array:
    """None becomes the empty text, which `tidy` makes null. Half of a surrogate pair becomes a question mark."""
    encoded = [text.encode("utf-8", "replace") if text else b"" for text in texts]
    offsets = array("i", accumulate(map(len, encoded), initial=0))
    return pa.Array.from_buffers(pa.string(), len(encoded), [None, *map(pa.py_buffer, (offsets, b"".join(encoded)))])


def integer_array(numbers: Iterable[int]) -> pa.Array:
    values = array("q", numbers)
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def tidy(column: pa.Array) -> pa.Array:
    """Without outer whitespace, and null where nothing is left."""
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.binary_length(trimmed).cast(pa.bool_()), trimmed, pa.nulls(1, pa.string())[0])
