"""The table contracts, which share one Great Expectations context."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest

from requal.errors import InputError
from requal.ingest.contracts import enforce

SOUND = {"file": "items.csv", "no_cluster": False, "missing_side": False, "first_place": "row 2"}


@pytest.fixture
def contracts_checked_once():
    """Here every table goes to Great Expectations, however often it comes."""


def refusal(**last):
    rows = [SOUND | {"id": name, "item": name, "row": row} for row, name in enumerate("abc", 2)]
    try:
        enforce("items", pa.Table.from_pylist([*rows[:-1], rows[-1] | last]), Path())
    except InputError as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ({"id": None}, "the id is blank"),
        ({"id": "x" * 1001}, "over 1,000 characters"),
        ({"item": "a"}, "duplicate id"),
        ({"no_cluster": True}, "blank cluster"),
        ({"missing_side": True}, "lacks one of its two answers"),
    ],
)
def test_no_table_is_judged_by_the_one_before_or_beside_it(fault, told):
    with ThreadPoolExecutor(3) as threads:
        before, faulty, after = threads.map(lambda last: refusal(**last), [{}, fault, {}])
    assert (before, after) == (None, None)
    assert told in faulty and "row 4" in faulty


def test_a_contract_imports_no_library_that_it_does_not_use_and_the_callers_own_use_of_them_still_works():
    program = f"""
import sys, pyarrow, pathlib
from requal.ingest.contracts import enforce
enforce("items", pyarrow.Table.from_pylist([{SOUND | {"id": "a", "item": "a", "row": 2}}]), pathlib.Path())
assert "great_expectations" in sys.modules and not sys.modules.keys() & {{"scipy.stats", "altair"}}
from great_expectations.expectations.core.expect_column_kl_divergence_to_be_less_than import alt
assert alt.Chart.__module__.startswith("altair.")
from scipy.stats.contingency import margins
from scipy import stats
assert stats.norm.cdf(0) == 0.5 and stats.contingency.margins is margins
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
