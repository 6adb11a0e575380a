"""Times from a column of text. A time without a zone is taken as UTC."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.readers.cells import Rows, first, matching, row_at, without

_TIME = pa.timestamp("us")
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_CLOCK = (
    r"(?:(?:t|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?)?)?$"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY, _MONTH, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>\d\d?)", r"(?P<month>[a-z]{3,9})\.?"
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_DATES = (
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}\. ?{_MONTH}\. ?{_ANY_YEAR}",
    rf"{_WEEKDAY}{_DAY}\.?[- /]{_NAME},?[- /]{_ANY_YEAR}",
    rf"{_WEEKDAY}{_NAME} {_DAY},? {_YEAR}",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
)
_SECOND, _DAY_LENGTH = 1_000_000, 86_400_000_000
_COUNTS = (  # digits before the point, microseconds in one unit, and the count on 1 January 1970
    ("[3-6]\\d{4}", _DAY_LENGTH, 25_569),  # a spreadsheet's day number
    (r"\d{9,10}", _SECOND, 0),
    (r"\d{12,13}", 1000, 0),
    (r"\d{15,16}", 1, 0),
    (r"\d{18,19}", 0.001, 0),
)

Refuse = Callable[[pa.Array, str, str], None]


def to_times(column: pa.ChunkedArray, rows: Rows, *, file: Path | str, time_format: str | None = None) -> pa.Array:
    """Microseconds in UTC, without a zone. `time_format` is a strptime pattern, tried before the usual spellings."""
    written = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column

    def refuse(where: pa.Array, cause: str, fix: str) -> None:
        if (at := first(where)) is not None:
            raise InputError(f"time {quoted(written[at].as_py())} {cause}.", fix, file=file, row=row_at(rows, at))

    if time_format:
        # A spreadsheet's own date cells arrive as ISO, whatever the pattern of the text around them.
        times = _by_format(written, time_format, file)
        times = pc.coalesce(times, _by_pattern(pc.utf8_lower(without(written, times.is_valid())), _DATES[0]))
        cause, fix = f"does not fit time_format {quoted(time_format)}", "Correct the one or the other."
    else:
        for kind in (_TIME, pa.timestamp("us", "UTC")):
            with suppress(pa.ArrowInvalid):
                written[:100].cast(kind)  # failing is slow, so try a few first
                return written.cast(kind).cast(_TIME)
        times = _by_spelling(pc.replace_substring(pc.utf8_lower(written), "\u202f", " "), refuse)
        cause, fix = "cannot be read", "Write it like 2026-02-03 14:30, or set `time_format` to a strptime pattern."
    refuse(pc.and_(written.is_valid(), times.is_null()), cause, fix)
    return times


def _by_format(text: pa.Array, time_format: str, file: Path | str) -> pa.Array:
    import pandas as pd

    try:
        times = pd.to_datetime(text.to_pandas(), format=time_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        cause = f"time_format {quoted(time_format)} is not a strptime pattern ({error})."
        raise InputError(cause, 'Write it like "%d/%m/%Y %H:%M".', file=file) from None
    return pa.array(times).cast(_TIME, safe=False)


def _by_spelling(text: pa.Array, refuse: Refuse) -> pa.Array:
    times = _by_count(text)
    for date in (*_DATES, _slashed_date(text, refuse)):
        times = pc.coalesce(times, _by_pattern(without(text, times.is_valid()), date))
    return times


def _slashed_date(text: pa.Array, refuse: Refuse) -> str:
    """Whether 03/02/2026 has the day first is decided by the values that can be read only one way."""
    above_12, year = r"(?:1[3-9]|2\d|3[01])", r"(?:/\d\d|-\d{4})"
    day_first, month_first = (
        matching(text, rf"^{above_12}[-/]\d\d?{year}"),
        matching(text, rf"^\d\d?[-/]{above_12}{year}"),
    )
    fix = 'Set `time_format`, such as "%d/%m/%Y" or "%m/%d/%Y", or write dates like 2026-02-03.'
    if first(day_first) is not None:
        refuse(month_first, "has the month first, but other rows have the day first", "Write dates like 2026-02-03.")
    elif first(month_first) is None:
        alike = matching(text, "^(?:" + "|".join(f"0?{n}[-/]0?{n}" for n in range(1, 13)) + ")[-/]")
        refuse(
            pc.and_not(matching(text, rf"^\d\d?[-/]\d\d?{year}"), alike), "could have the day or the month first", fix
        )
    refuse(matching(text, r"^\d\d?-\d\d?-\d\d(?:\D|$)"), "could have the year first or last", fix)
    order = (_MONTH, _DAY) if first(day_first) is None else (_DAY, _MONTH)
    return "[-/]".join((*order, _ANY_YEAR))


def _by_count(text: pa.Array) -> pa.Array:
    times = pa.nulls(len(text), _TIME)
    for digits, unit, start in _COUNTS:
        fits = matching(text, rf"^{digits}(?:\.\d+)?$")
        if first(fits) is not None:
            counts = without(text, pc.invert(fits)).cast(pa.float64())
            micros = pc.multiply(pc.subtract(counts, start), unit)
            rounded = pc.round(micros, -3 if unit == _DAY_LENGTH else 0)
            times = pc.coalesce(times, rounded.cast(pa.int64(), safe=False).cast(_TIME))
    return times


def _by_pattern(text: pa.Array, date: str) -> pa.Array:
    """Null where the text has another form, or names a day or hour that does not exist."""
    if first(matching(text, f"^{date}{_CLOCK}")) is None:
        return pa.nulls(len(text), _TIME)
    parts = pc.extract_regex(text, f"^{date}{_CLOCK}")
    words = {field.name: pc.fill_null(part, "") for field, part in zip(parts.type, parts.flatten(), strict=True)}

    def number(name: str) -> NDArray[np.int64]:
        return np.asarray(pc.ascii_lpad(words[name], 1, "0").cast(pa.int64()))

    def is_word(name: str, word: str) -> NDArray[np.bool_]:
        return np.asarray(pc.equal(words[name], word))

    months = words["month"].dictionary_encode()
    month = np.array([_month(word) for word in months.dictionary.to_pylist()])[np.asarray(months.indices)]
    year, day, hour, minute, second = map(number, ("year", "day", "hour", "minute", "second"))
    year = year + np.where(year < 69, 2000, np.where(year < 100, 1900, 0))
    month_start = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    date_only = month_start.astype("datetime64[D]") + (day - 1)
    twelve_hour = ~is_word("half", "")
    real = (month >= 1) & (month <= 12) & (date_only.astype("datetime64[M]") == month_start)
    real &= (hour <= np.where(twelve_hour, 12, 23)) & (minute < 60) & (second < 61) & (number("zone_hour") < 24)

    hour = np.where(twelve_hour, hour % 12 + 12 * is_word("half", "p"), hour)
    zone = (number("zone_hour") * 60 + number("zone_minute")) * np.where(is_word("sign", "-"), -1, 1)
    words["fraction"] = pc.ascii_rpad(pc.utf8_slice_codeunits(words["fraction"], 0, 6), 6, "0")
    micros = ((hour * 60 + minute - zone) * 60 + second) * _SECOND + number("fraction")
    return pa.array(date_only.astype("datetime64[us]") + micros, _TIME, mask=~real)


def _month(word: str) -> int:
    """0 if it is none."""
    if not word.isalpha():
        return int(word or 0)
    return next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(word)), 0)
