"""CSV and its relatives.

Arrow reads a regular file fast, but it forgives broken quoting by joining rows. So Arrow's result counts only when the
quoting is sound, and anything irregular goes row by row through the strict reader, which can name the row at fault.
"""

import csv
import re
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

import requal.compute as pc
from requal.errors import InputError
from requal.readers.cells import ROW, bytes_array, tidy
from requal.readers.grids import Grid, tabulate
from requal.readers.gzip_files import unpacked
from requal.readers.limits import CELL_CHARACTERS, LINE_LENGTH
from requal.readers.names import HEAD_ROWS, filled, header_index
from requal.readers.text_files import line_blocks, lines, open_text

_SEPARATORS = ",\t;|"
_BLOCK = 1 << 20


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]
    header_row: int
    header_lines: int
    """Lines up to the end of the header, which differ from rows when a cell has a line break."""


def open_delimited(path: Path, encoding: str) -> Grid:
    layout = _layout(path, encoding)
    return Grid(layout.header, partial(_read, path, encoding, layout))


def _read(path: Path, encoding: str, layout: _Layout, places: Collection[int]) -> list[pa.Table]:
    with suppress(pa.ArrowInvalid, UnicodeError), ThreadPoolExecutor(1) as pool:
        sound = pool.submit(_quoting_is_sound, path, encoding, layout.separator)
        parts = list(_read_fast(path, encoding, layout, places)) if layout.separator.isascii() else []
        if parts and sound.result():
            return parts
    with open_text(path, encoding) as file:
        return list(tabulate(_rows(islice(lines(file, path), layout.header_lines, None), layout, path), places))


def _layout(path: Path, encoding: str) -> _Layout:
    csv.field_size_limit(max(csv.field_size_limit(), CELL_CHARACTERS))
    with open_text(path, encoding) as file:
        head = (file.read(_BLOCK // 4) + file.readline(LINE_LENGTH)).encode().splitlines(keepends=True)
    text = [line.decode() for line in head]
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', text[0], re.IGNORECASE) if text else None
    skipped = 1 if declared else 0  # a spreadsheet does not show this line, so it is not a row
    fits = []
    for separator in declared[1] if declared else _SEPARATORS:
        reader = csv.reader(text[skipped:], delimiter=separator, skipinitialspace=separator != " ")
        try:
            seen = [(cells, reader.line_num) for cells in islice(reader, HEAD_ROWS)]
        except csv.Error as error:
            raise _broken(error, path, None) from None
        rows = [cells for cells, _ in seen]
        if (index := header_index(rows)) is not None:
            layout = _Layout(separator, rows[index], index + 1, seen[index][1] + skipped)
            fits.append((_fit(rows, index), layout))
    if not fits:
        raise InputError("the file is empty.", "It needs a header and at least one row.", file=path)
    return max(fits, key=lambda fit: fit[0])[1]


def _fit(rows: list[list[str]], index: int) -> tuple[bool, float, int]:
    """How well a separator explains the rows: higher is better."""
    width = len(rows[index])
    alike = sum(len(cells) == width for cells in rows[index:] if filled(cells))
    splits = width > 1 and (index == 0 or alike > 1)
    return (splits, alike / sum(1 for cells in rows if filled(cells)), width)


def _quoting_is_sound(path: Path, encoding: str, separator: str) -> bool:
    mark = rf"\x{{{ord(separator):x}}}"
    inside = '"(?:[^"]|"")*'
    cell = rf'(?:{inside}"| *(?:[^" {mark}\r\n][^{mark}\r\n]*)?)'
    whole = rf"\A(?:{cell}[{mark}\r\n])*"
    open_quote = b""
    for text in line_blocks(path, encoding):
        if b'"' in text:
            block = bytes_array([open_quote + text])
            if pc.match_substring_regex(block, rf"{whole}{cell}\z")[0].as_py():
                open_quote = b""
            elif pc.match_substring_regex(block, rf"{whole}{inside}\z")[0].as_py():
                open_quote = b'"'
            else:
                return False
    return not open_quote


def _read_fast(path: Path, encoding: str, layout: _Layout, places: Collection[int]) -> Iterator[pa.Table]:
    numbered = [str(place) for place in range(len(layout.header))]
    batches = pyarrow.csv.open_csv(
        pa.OSFile(str(unpacked(path))),
        pyarrow.csv.ReadOptions(
            skip_rows=layout.header_lines, column_names=numbered, encoding=encoding, block_size=_BLOCK
        ),
        pyarrow.csv.ParseOptions(delimiter=layout.separator, newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(numbered, pa.string())),
    )
    row = layout.header_row + 1
    for batch in batches:
        columns = {str(place): tidy(batch.column(place)) for place in places}
        table = pa.table({**columns, ROW: pa.arange(row, row + len(batch))})
        row += len(batch)
        if all(column.null_count for column in columns.values()):
            table = table.filter(reduce(pc.or_, (tidy(column).is_valid() for column in batch.columns)))
        yield table


def _rows(text: Iterator[str], layout: _Layout, path: Path) -> Iterator[tuple[int, list[str]]]:
    width = len(layout.header)
    named = max(place for place, name in enumerate(layout.header, 1) if name.strip())
    row = layout.header_row
    reader = csv.reader(text, delimiter=layout.separator, strict=True, skipinitialspace=layout.separator != " ")
    try:
        for row, cells in enumerate(reader, layout.header_row + 1):
            if not any(map(str.strip, cells)):
                continue
            if len(cells) < named or (len(cells) > width and filled(cells[named:])):
                if [cell.strip() for cell in cells] == ["```"]:
                    raise InputError("this row is a Markdown fence.", "Remove both fences.", file=path, row=row)
                raise InputError(
                    f"this row has {len(cells)} cell{'s' * (len(cells) != 1)}, but the header has {named}.",
                    "Give it a cell for each column, and put double quotes around text that holds "
                    f"{layout.separator!r} or a line break. Remove the row if it is not data.",
                    file=path,
                    row=row,
                )
            yield row, cells
    except csv.Error as error:
        raise _broken(error, path, row + 1) from None


def _broken(error: csv.Error, path: Path, row: int | None) -> InputError:
    if "field limit" in str(error):
        cause = f"a cell has over {CELL_CHARACTERS:,} characters, or its opening quote is never closed."
        return InputError(cause, "Shorten it, or close the quote.", file=path, row=row)
    return InputError(
        "a cell opens with a double quote that is not closed where the cell ends.",
        'Put quotes around the whole cell, and double each quote inside it: "a ""quoted"" word".',
        file=path,
        row=row,
    )
