"""Columns of labels and recorded verdicts, from people's words to the outcomes of a scale."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from requal.errors import InputError, quoted
from requal.readers.tables import ROW
from requal.scale import ERROR, Scale, normal


def as_number(word: str) -> float | None:
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def verdict_of(word: str, scale: Scale, values: Mapping[str, str]) -> str | None:
    """As a label is read, but a judge may also err, and may give a level between two of the scale's."""
    if outcome := scale.read(word, values):
        return outcome
    word = {normal(theirs): ours for theirs, ours in values.items()}.get(normal(word), word)
    if normal(word) == ERROR:
        return ERROR
    number = as_number(word)
    if scale.design != "ordinal" or number is None:
        return None
    levels = [int(level) for level in scale.decisions]
    if not levels[0] <= number <= levels[-1]:
        return ERROR
    return str(min(reversed(levels), key=lambda level: abs(level - number)))


def mapped(column: pa.ChunkedArray, read: Callable[[str], object], kind: pa.DataType) -> pa.Array:
    """`read` applied to each cell, but called once for each distinct word."""
    words = column.combine_chunks().dictionary_encode()
    return pa.array([read(word) for word in words.dictionary.to_pylist()], kind).take(words.indices)


def read_words(
    table: pa.Table, name: str, read: Callable[[str], str | None], scale: Scale, *, file: Path, column: str, how: str
) -> pa.Array:
    """The outcomes in `table[name]`, with blanks left null. `how` says how to map an unknown word."""

    def known(word: str) -> str:
        if outcome := read(word):
            return outcome
        row = table[ROW][pc.index(table[name], word).as_py()].as_py()
        allowed = ", ".join(scale.decisions)
        cause = f"{quoted(word)} in column {quoted(column)} is not a known label."
        raise InputError(cause, f"Change it to one of {allowed} or abstain{how}.", file=file, row=row)

    return mapped(table[name], known, pa.string())


def constant(text: str, length: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), length), [text])


def filled_out(table: pa.Table, names: tuple[str, ...]) -> pa.Table:
    """With a column of nulls for each name that it lacks."""
    blank = pa.nulls(len(table), pa.string())
    for name in (name for name in names if name not in table.column_names):
        table = table.append_column(name, blank)
    return table
