"""SQL, exports and DataFrames."""

import shutil
import subprocess
import sys

import duckdb
import openpyxl
import pandas as pd
import pytest

import requal
from requal.commands.views.catalogue import VIEWS
from requal.commands.views.sandbox import sandbox
from support.marked_up import JUDGE, marked
from support.projects import command, command_json, files_in, make_project, read_csv, sums, write_csv

OF_ITEMS = ("items", "labels", "annotations", "judgments", "items_history", "judgments_history")


@pytest.mark.parametrize("acceptance", [False, True])
def test_every_view_has_rows_and_is_sealed_unless_asked(project, acceptance):
    before = files_in(project)
    with sandbox(project, VIEWS, acceptance=acceptance) as db:
        texts = {name: db.connection.table(name).df().to_csv() for name in VIEWS}
        assert {
            name for (name,) in db.connection.execute("select table_name from information_schema.tables").fetchall()
        } == set(VIEWS)
    assert [name for name, text in texts.items() if text.count("\n") < 2] == []
    assert {name for name, text in texts.items() if "SEALED" in text} == (set(OF_ITEMS) if acceptance else set())
    assert files_in(project) == before


def test_the_views_give_back_the_reports_headline_figure(project):
    counted = """
        select count(*) filter (verdict = 'pass') as numerator, count(*) as denominator
        from judgments join labels using (item, criterion) where judge = $judge and label = 'fail'"""
    stored = """
        select numerator, denominator from METRICS
        where judge = $judge and measure = 'false_pass' and slice = 'all items'"""
    for sql in (counted, stored):
        found = requal.query(sql, project, params={"judge": JUDGE})
        assert found.to_dict("records") == [{"numerator": 3, "denominator": 80}]


def test_plain_duckdb_reads_each_runs_metrics_and_decisions(project, monkeypatch):
    monkeypatch.chdir(project)
    for table in ("metrics", "decisions"):
        assert duckdb.sql(f"select count(distinct run) from 'store/runs/*/{table}.parquet'").fetchall() == [(2,)]


def test_the_command_prints_a_table_or_json(project):
    sql = "select slices['language'] as l, sum(1) as n, 1 as n, 'nan'::double as x from items group by all order by l"
    printed = command_json("sql", sql, "--project", project)
    assert printed["rows"] == [{"l": marked(name), "n": 120, "n_1": 1, "x": None} for name in ("en", "tr")]
    assert command_json("sql", "select count(*) n from items", "--project", project, "--acceptance")["rows"] == [
        {"n": 270}
    ]
    assert "first 200 rows" in command("sql", "select item from items", "--project", project).stdout
    assert set(command("sql", "show tables", "--project", project).stdout.split()) >= set(VIEWS)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("delete from items", "only reads"),
        ("copy items to 'out.csv'", "only reads"),
        ("install httpfs", "only reads"),
        ("select 1; select 2", "one query"),
        ("", "one query"),
        ("from 'sealed.csv'", "no file"),
        ("from read_parquet('store/items/*.parquet')", "no file"),
        ("from items_parts", "The views are"),
        ("from population", "The views are"),
        ("select nope from ledger", "describe"),
        ("selec 1", "cannot run"),
    ],
)
def test_a_query_cannot_write_or_reach_past_the_views(project, monkeypatch, sql, words):
    monkeypatch.chdir(project)
    result = command("sql", sql)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_a_project_that_has_not_run_is_told_so(tmp_path):
    folder = make_project(tmp_path / "new")
    with pytest.raises(requal.InputError, match="requal run"):
        requal.query("from items", folder)
    assert not (folder / "store").exists()


def test_exports_hold_the_same_items_in_each_format(project, tmp_path):
    for format in ("csv", "xlsx", "parquet"):
        done = command_json("export", "items", "--project", project, "--out", tmp_path / f"items.{format}")
        assert done["files"][0]["rows"] == 240
    frame = pd.read_parquet(tmp_path / "items.parquet")
    sheet = openpyxl.load_workbook(tmp_path / "items.xlsx").active
    header, *cells = sheet.values
    assert list(header) == list(frame.columns) == list(VIEWS["items"].columns)
    assert {row[header.index("output")] for row in cells} == set(frame["output"])
    assert {cell.data_type for row in sheet.iter_rows() for cell in row}.isdisjoint("f")
    assert {row["output"] for row in read_csv(tmp_path / "items.csv")} == {f"'{text}" for text in frame["output"]}


def test_export_writes_the_usual_views_and_overwrites_no_source(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "copy")
    for _ in range(2):
        done = requal.export(folder)
    assert {path.stem for path in (folder / "exports").iterdir()} == {file.view for file in done.files}
    assert not any("SEALED" in path.read_text() for path in (folder / "exports").iterdir())
    before = files_in(folder)
    for choices, words in (
        ({"out": folder}, "this file exists"),
        ({"out": folder / "store/items", "force": True}, "into the store"),
        ({"views": "item"}, 'Did you mean "items"'),
        ({"out": tmp_path / "all.csv"}, "one view"),
        ({"views": "items", "out": tmp_path / "items.json"}, "not a format"),
        ({"views": "items", "out": tmp_path / "items.csv", "format": "xlsx"}, "does not end in"),
    ):
        with pytest.raises(requal.InputError, match=words):
            requal.export(folder, **choices)
    assert files_in(folder) == before


def test_a_dataframe_gives_what_its_file_gives(tmp_path):
    rows = [row | {"judge": ["1", "True", "pass", "0", ""][n % 5]} for n, row in enumerate(sums(90))]
    columns = {"label": "label", "judges": "judge", "slices": "language", "id": "id"}
    from_file = requal.compare(write_csv(tmp_path / "t.csv", rows), **columns)
    frame = pd.DataFrame(rows).assign(judge=[1.0, True, "pass", 0, pd.NA] * 18, label=lambda f: f["label"] == "pass")
    frame = frame.astype({"language": "category"}).set_index("id")
    together = requal.compare(frame, **columns)
    apart = requal.compare(frame.drop(columns="label"), labels_file=frame[["label"]], **columns)
    for audit in (together, apart):
        pd.testing.assert_frame_equal(audit.table("metrics"), from_file.table("metrics"))
    assert together.table().loc[0, ["judge", "labels"]].tolist() == ["judge", 90]
    assert len(together.table("decisions")) == 3 * 5
    assert len(together.table("disagreements")) == len(together.disagreements) > 0
    assert len(repr(together)) < 200


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (pd.DataFrame({"label": ["pass", "pas"], "judge": [1, 0]}), r'^DataFrame, row 2: "pas"'),
        (pd.DataFrame({"label": ["pass"], "jugde": [1]}), r'(?s)^DataFrame: .*Did you mean "jugde"'),
        (pd.DataFrame([[1, 1, 1]], columns=["label", "judge", "judge"]), "2 columns"),
        (pd.DataFrame({"label": [], "judge": []}), "no rows"),
        ([{"label": 1, "judge": 1}], "a list is not a table"),
    ],
)
def test_a_dataframe_gets_the_checks_of_a_file(table, words):
    with pytest.raises(requal.InputError, match=words):
        requal.compare(table, label="label", judges="judge")


def test_compare_imports_no_chart_library_or_pandas_unasked(tmp_path):
    table = write_csv(tmp_path / "t.csv", [row | {"judge": "pass"} for row in sums(9)])
    code = """import sys
from requal.cli.main import main
main(["compare", sys.argv[1], "--label", "label", "--judge", "judge"], standalone_mode=False)
sys.exit(", ".join({"pandas", "leather", "jinja2"} & {name for name, found in sys.modules.items() if found}) or None)"""
    done = subprocess.run([sys.executable, "-c", code, table], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
