import datetime as dt
import random

import pyarrow as pa
import pytest

from requal.errors import InputError
from requal.readers.values import to_numbers, to_times


def numbers(*texts):
    rows = pa.chunked_array([range(2, len(texts) + 2)])
    return to_numbers(pa.chunked_array([texts], pa.string()), rows, file="a.csv", name="score").to_pylist()


def times(*texts, time_format=None):
    column = pa.chunked_array([texts], pa.string())
    read = to_times(column, range(2, len(texts) + 2), file="a.csv", time_format=time_format)
    return [time and time.isoformat(" ") for time in read.to_pylist()]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["0.5", None, "1e-3", "1.234"], [0.5, None, 0.001, 1.234]),
        (["0,5", "1,234", "1.234,5", "1.000"], [0.5, 1.234, 1234.5, 1000]),
        (["0.5", "1,234", "1,234.5"], [0.5, 1234, 1234.5]),
        (["0,125", "1 234,5", "+2", "\u22123"], [0.125, 1234.5, 2, -3]),
        (["75%", "12.5 %", "NA", "nan", "1.234"], [0.75, 0.125, None, None, 1.234]),
        ([None], [None]),
    ],
)
def test_numbers(texts, expected):
    assert numbers(*texts) == expected


@pytest.mark.parametrize("bad", ["1,234", "high", "inf", "1e999", "1.2.3", "1,2,3", "1 2"])
def test_unclear_numbers_are_refused(bad):
    with pytest.raises(InputError, match=f'row 3: score "{bad}"'):
        numbers("1", bad)


@pytest.mark.parametrize(
    "text",
    [
        "2026-02-03T14:30:00",
        "2026-02-03T14:30:00Z",
        "2026-02-03 16:30+02:00",
        "2026-02-03 14:30:00.000000000 UTC",
        "2026/2/3 2:30 PM",
        "03.02.2026 14:30",
        "3 Feb 2026 14:30",
        "3rd February 2026 at 2:30 p.m.",
        "February 3, 2026, 14:30",
        "Tue, 03 Feb 2026 09:30:00 -0500",
        "03-Feb-26 14:30",
        "1770129000",
        "1770129000000",
        "46056.6041666667",
    ],
)
def test_times(text):
    assert times(text, None) == ["2026-02-03 14:30:00", None]
    assert times(text, "1 May 2026") == ["2026-02-03 14:30:00", "2026-05-01 00:00:00"]


def test_day_or_month_first():
    assert times("03/02/2026", "25/02/2026")[0] == "2026-02-03 00:00:00"
    assert times("03/02/2026", "02/25/2026")[0] == "2026-03-02 00:00:00"
    assert times("03/03/2026") == ["2026-03-03 00:00:00"]
    assert times("03/02/2026", "2026-02-03", time_format="%d/%m/%Y") == ["2026-02-03 00:00:00"] * 2
    with pytest.raises(InputError, match=r"row 3.*month first, but"):
        times("25/02/2026", "02/25/2026")
    with pytest.raises(InputError, match=r"row 2.*does not fit"):
        times("25/02/2026", time_format="%m/%d/%Y")
    with pytest.raises(InputError, match="not a strptime pattern"):
        times("25/02/2026", time_format="%Q")


@pytest.mark.parametrize(
    "bad", ["03/02/2026", "26-02-03", "2026-02-30", "31 Foo 2026", "2026-02-03 25:00", "2026-02-03 14:30 CST", "7"]
)
def test_unclear_times_are_refused(bad):
    with pytest.raises(InputError, match=f'row 3: time "{bad}"'):
        times("2026-01-01", bad)


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M:%S", "%m/%d/%y %I:%M:%S %p", "%a %b %d, %Y %H:%M:%S%z"])
def test_any_time_reads_back(form):
    rng = random.Random(0)
    moments = [dt.datetime.fromtimestamp(rng.randrange(2 * 10**9), dt.UTC) for _ in range(2000)]
    assert times(*(moment.strftime(form) for moment in moments)) == [f"{moment:%F %T}" for moment in moments]
