"""Numbers from a column of text, with a decimal point or a decimal comma."""

from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.readers.cells import Rows, first, integer_array, matching, row_at, without

MISSING = r"(?i)^(?:na|n/a|#n/a|nan|null|none|-)$"
FORMULA_ERROR = r"(?i)^(?:#[^ #]{2,20}[!?]|#[nн][/.]?[aдdvb]|#getting_data|err:\d{3}|#{3,})$"
"""What a spreadsheet shows for a formula that failed, in its several languages: #DIV/0!, #N/A, #WERT!, Err:502."""
_GAP = r" '\x{2019}\x{a0}\x{202f}\x{2009}"


def _form(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GAP}]\d{{3}})+)"
    return rf"^[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?$"


def looks_numeric(column: pa.Array) -> pa.Array:
    """Where a cell has a digit, and nothing that a number could not have."""
    return matching(column, rf"^[-+\x{{2212}}]?[.,]?\d[\d.,{_GAP}]*(?:[eE][-+]?\d+)?[{_GAP}]*%?$")


def to_numbers(column: pa.ChunkedArray, rows: Rows, *, file: Path | str, name: str) -> pa.Array:
    """Null where blank or marked as missing. A percentage is divided by 100."""
    written = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column

    def refuse(where: pa.Array, cause: str, fix: str) -> None:
        if (at := first(where)) is not None:
            raise InputError(f"{name} {quoted(written[at].as_py())} {cause}.", fix, file=file, row=row_at(rows, at))

    try:
        numbers = written.cast(pa.float64())
        if first(pc.invert(pc.is_finite(numbers))) is None:
            return numbers
    except pa.ArrowInvalid:
        pass
    text = pc.replace_substring(without(written, matching(written, MISSING)), "\u2212", "-")
    percent = pc.ends_with(text, "%")
    text = pc.utf8_rtrim_whitespace(pc.replace_substring_regex(text, "%$", ""))
    point, comma = matching(text, _form(".", ",")), matching(text, _form(",", "."))
    refuse(pc.invert(pc.or_(point, comma)), "is not a number", "Write it like 0.75, or leave it blank.")

    # 1,234 could be either. The other values decide, if they all use the same decimal mark.
    uses_point, uses_comma = (first(pc.and_not(a, b)) is not None for a, b in ((point, comma), (comma, point)))
    if uses_point == uses_comma and first(pc.match_substring(text, ",")) is not None:
        unclear = pc.and_(pc.and_(point, comma), matching(text, "[.,]"))
        refuse(unclear, "could have a decimal mark or a thousands mark", "Write it like 1234 or 1.2340.")
    text = pc.if_else(
        comma if uses_comma and not uses_point else pc.invert(point),
        pc.replace_substring(pc.replace_substring(text, ".", ""), ",", "."),
        pc.replace_substring(text, ",", ""),
    )
    if first(matching(text, f"[{_GAP}]")) is not None:
        text = pc.replace_substring_regex(text, f"[{_GAP}]", "")
    numbers = text.cast(pa.float64())
    refuse(pc.is_inf(numbers), "is too large", "Correct it, or leave it blank.")
    return pc.if_else(percent, pc.divide(numbers, integer_array([100])[0]), numbers)
