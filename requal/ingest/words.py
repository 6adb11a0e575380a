"""Columns of labels and recorded verdicts, from people's words to the outcomes of a scale."""

import logging
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.readers.cells import first, matching, without
from requal.readers.numbers import FORMULA_ERROR
from requal.readers.tables import ROW
from requal.scale import ERROR, NOT_ASKED, Scale, normal, own_word
from requal.wording import counted


@dataclass(frozen=True)
class WaysOut:
    """What to tell a user whose column holds something unknown. Options and keys differ from command to command."""

    word: str
    """How to map a word. It continues a sentence."""
    rating: str
    score: str = ""


def as_number(word: str) -> float | None:
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def label_of(word: str, scale: Scale, values: Mapping[str, str]) -> str | None:
    """A word of the scale, or a rating between two of its levels, such as the mean of several people's."""
    if (outcome := scale.read(word, values)) or scale.design != "ordinal":
        return outcome
    rating = as_number(own_word(word, values))
    return None if rating is None else scale.nearest_level(rating)


def verdict_of(word: str, scale: Scale, values: Mapping[str, str]) -> str | None:
    """As a label is read, but a judge may also err: in so many words, by a failed formula, or off the scale.

    It may also not have been asked.
    """
    if outcome := label_of(word, scale, values):
        return outcome
    word = own_word(word, values) if not re.match(FORMULA_ERROR, word) else ERROR
    if normal(word) == NOT_ASKED:
        return NOT_ASKED
    is_off_scale = scale.design == "ordinal" and as_number(word) is not None
    return ERROR if is_off_scale or normal(word) in (ERROR, "nan") else None


def read_labels(
    table: pa.Table, name: str, scale: Scale, values: Mapping[str, str], *, file: Path, column: str, ways: WaysOut
) -> pa.Array:
    """The labels in `table[name]`. A blank is null, and so is a failed formula, such as a mean of no ratings."""
    words = table[name].combine_chunks()
    unknown = mapped(table[name], lambda word: label_of(word, scale, values) is None, pa.bool_())
    failed = pc.and_(unknown, matching(words, FORMULA_ERROR))
    labels = _outcomes(
        without(words, failed), table[ROW], lambda word: label_of(word, scale, values), scale, file, column, ways
    )
    if (at := first(failed)) is not None:
        cells = f"{counted(pc.sum(failed).as_py(), 'row')} where column {quoted(column)} holds a formula's error"
        example = f"{quoted(words[at].as_py())} on row {table[ROW][at].as_py()}"
        logging.getLogger("requal").warning("%s: taken as unlabelled, %s, such as %s.", file.name, cells, example)
    return labels


def read_verdicts(
    table: pa.Table, name: str, scale: Scale, values: Mapping[str, str], *, file: Path, column: str, ways: WaysOut
) -> pa.Array:
    """The verdicts in `table[name]`, with blanks left null."""
    return _outcomes(table[name], table[ROW], lambda word: verdict_of(word, scale, values), scale, file, column, ways)


def _outcomes(
    words: pa.Array,
    rows: pa.ChunkedArray,
    read: Callable[[str], str | None],
    scale: Scale,
    file: Path,
    column: str,
    ways: WaysOut,
) -> pa.Array:
    def known(word: str) -> str:
        if outcome := read(word):
            return outcome
        cause = f"{quoted(word)} in column {quoted(column)} is not a known label."
        raise InputError(cause, _way_out(word, scale, ways), file=file, row=rows[pc.index(words, word).as_py()].as_py())

    return mapped(words, known, pa.string())


def _way_out(word: str, scale: Scale, ways: WaysOut) -> str:
    change = f"one of {', '.join(scale.decisions)} or abstain{ways.word}."
    number = as_number(word.removesuffix("%"))
    if number is None or scale.design in ("ordinal", "pairwise"):
        return f"Change it to {change}"
    is_share = word.endswith("%") or 0 <= number <= 1
    if is_share and ways.score:
        return f"If the column holds scores from 0 to 1, {ways.score}. If not, change it to {change}"
    return f"If the column holds ratings, {ways.rating}. If not, change it to {change}"


def mapped(column: pa.ChunkedArray | pa.Array, read: Callable[[str], object], kind: pa.DataType) -> pa.Array:
    """`read` applied to each cell, but called once for each distinct word."""
    words = (column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column).dictionary_encode()
    return pa.array([read(word) for word in words.dictionary.to_pylist()], kind).take(words.indices)


def constant(text: str, length: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), length), [text])


def filled_out(table: pa.Table, names: tuple[str, ...]) -> pa.Table:
    """With a column of nulls for each name that it lacks."""
    blank = pa.nulls(len(table), pa.string())
    for name in (name for name in names if name not in table.column_names):
        table = table.append_column(name, blank)
    return table
