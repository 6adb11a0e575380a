"""The table contracts, which share one Great Expectations context."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pyarrow as pa
import pytest

import requal
from requal.errors import InputError
from requal.ingest.contracts import enforce
from requal.lazy_imports import as_if_not_installed
from support.grading import make_project, python_judge

SOUND = {"file": "items.csv", "no_cluster": False, "missing_side": False, "first_place": "row 2"}


@pytest.fixture
def contracts_checked_once():
    """Here every table goes to Great Expectations, however often it comes."""


def refusal(project, **last):
    rows = [SOUND | {"id": name, "item": name, "row": row} for row, name in enumerate("abc", 2)]
    try:
        enforce("items", pa.Table.from_pylist([*rows[:-1], rows[-1] | last]), project)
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
def test_no_table_is_judged_by_the_one_before_or_beside_it(tmp_path, fault, told):
    project = make_project(tmp_path, [python_judge()])
    with ThreadPoolExecutor(3) as threads:
        before, faulty, after = threads.map(lambda last: refusal(project, **last), [{}, fault, {}])
    assert (before, after) == (None, None)
    assert told in faulty and "row 4" in faulty


def test_a_contract_imports_no_library_that_it_does_not_use_and_the_callers_own_use_of_them_still_works(tmp_path):
    make_project(tmp_path, [])
    program = f"""
import sys, pyarrow
from requal.config.project import Project
from requal.ingest.contracts import enforce
enforce("items", pyarrow.Table.from_pylist([{SOUND | {"id": "a", "item": "a", "row": 2}}]), Project())
assert "great_expectations" in sys.modules and not sys.modules.keys() & {{"scipy.stats", "altair", "requests"}}
from great_expectations.compatibility.sqlalchemy import sqlalchemy
assert sqlalchemy.create_engine("sqlite://").name == "sqlite"
from great_expectations.expectations.core.expect_column_kl_divergence_to_be_less_than import alt
assert alt.Chart.__module__.startswith("altair.")
from scipy.stats.contingency import margins
from scipy import stats
assert stats.norm.cdf(0) == 0.5 and stats.contingency.margins is margins
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


USES_A_DATABASE = """
def check(packet):
    import great_expectations
    return great_expectations.get_context(mode="ephemeral").data_sources.add_sqlite("db", connection_string="sqlite://")
"""


@pytest.mark.parametrize(
    ("code", "afterwards"),
    [
        ("", "assert not sys.modules.keys() & {'sqlalchemy', 'botocore'}; import sqlalchemy"),
        (USES_A_DATABASE, "import judges; assert judges.check(None).get_engine().name == 'sqlite'"),
    ],
)
def test_the_command_leaves_out_database_backends_unless_the_teams_code_may_need_them(tmp_path, code, afterwards):
    requal.init(tmp_path / "project")
    with (tmp_path / "project" / "judges.py").open("a") as file:
        file.write(code)
    program = f"import sys; from requal.cli.main import main; main(['run'], standalone_mode=False); {afterwards}"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "project", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "until it has labels" in done.stdout


def test_a_package_is_hidden_from_one_thread_and_only_for_a_while(tmp_path, monkeypatch):
    for name in ("hidden_one", "hidden_two"):
        (tmp_path / f"{name}.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with as_if_not_installed("hidden_one", "hidden_two"), ThreadPoolExecutor(1) as other:
        with pytest.raises(ModuleNotFoundError):
            import_module("hidden_one")
        assert other.submit(import_module, "hidden_two").result().__name__ == "hidden_two"
    assert import_module("hidden_one").__name__ == "hidden_one"
