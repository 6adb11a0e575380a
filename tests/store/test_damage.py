"""Lost and damaged files, failed writes and deleted runs, through the command line."""

import json
import random
import resource
import shutil
import subprocess
import sys
from contextlib import nullcontext, suppress

import pyarrow.parquet as pq
import pytest

import requal
from requal.store.parts import check_parts, read_through
from support.projects import as_if_large, command, command_json, files_in, make_project, stored, sums, write_csv

JUDGES = [{"name": "logged", "type": "column", "column": "label"}]
SIGNED = ("--judge", "logged", "--role", "monitoring", "--by", "ada", "--reason", "checked")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("finished"), judges=JUDGES)
    requal.run(project)
    return project


@pytest.fixture
def project(finished, tmp_path, monkeypatch):
    monkeypatch.setattr("requal.pipeline.report.write_reports", lambda *_: None)
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "project"))
    return tmp_path / "project"


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def garble(path):
    whole = path.read_bytes()
    path.write_bytes(whole[:4] + b"\xff" * (len(whole) // 2) + whole[4 + len(whole) // 2 :])


def program(*words, **options):
    return subprocess.run([sys.executable, "-m", "requal.cli", *words], text=True, check=False, **options)


@pytest.mark.parametrize("table", ["annotations", "judgments", "ledger", "items"])
@pytest.mark.parametrize("harm", [cut, lambda path: path.unlink(), lambda path: shutil.rmtree(path.parent)])
def test_a_lost_or_cut_part_is_named_and_nothing_is_written(project, table, harm):
    harm(project / "store" / table / "part-000001.parquet")
    before = files_in(project)
    for words in (["run"], ["sql", "from labels"], ["approve", *SIGNED]):
        result = command(*words)
        assert result.exit_code == 2 and f"store/{table}/part-000001.parquet: " in result.stderr
    assert files_in(project) == before


@pytest.mark.parametrize("size", [nullcontext, as_if_large])
def test_a_part_that_is_damaged_within_is_named(project, size):
    garble(project / "store" / "annotations" / "part-000001.parquet")
    for words in (["run"], ["sql", "from annotations"]):
        with size():
            result = command(*words)
        assert result.exit_code == 2 and "store/annotations/part-000001.parquet: " in result.stderr


def test_a_changed_byte_that_still_reads_as_a_label_is_named(project):
    part = project / "store" / "annotations" / "part-000001.parquet"
    whole = part.read_bytes()
    part.write_bytes(whole.replace(b"fail", b"pass", 1))
    assert {row["label"] for row in stored(project, "annotations")} == {"pass"}
    for words in (["run"], ["sql", "from annotations"], ["approve", *SIGNED]):
        result = command(*words)
        assert result.exit_code == 2 and "store/annotations/part-000001.parquet: " in result.stderr
    part.write_bytes(whole)
    assert command("run").exit_code == 0


def test_no_changed_bit_of_a_part_gives_other_rows(project):
    part = project / "store" / "ledger" / "part-000001.parquet"
    whole, rows, chance = part.read_bytes(), pq.read_table(part), random.Random(0)
    for place in range(len(whole)):
        part.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << chance.randrange(8)]) + whole[place + 1 :])
        with suppress(requal.InputError):
            check_parts(part.parent, 1)
            read_through([part])
            assert pq.read_table(part) == rows


def test_the_loss_of_a_part_shows_with_no_manifest_to_name_it_and_with_no_counters(project):
    requal.revoke(project, judge="logged", by="ada", reason="doubts")
    newest = max((project / "store" / "ledger").iterdir())
    newest.rename(stray := newest.with_name(f"{newest.stem} (1).parquet"))
    assert newest.name in command("run").stderr
    stray.rename(newest)
    (project / "store" / "counters.json").unlink()
    shutil.rmtree(project / "store" / "annotations")
    assert "annotations/part-000001.parquet" in command("run").stderr


@pytest.mark.parametrize("harm", [cut, garble])
def test_whatever_can_be_made_again_is(project, harm):
    before = command_json("report")["results"]
    for path in [
        *project.glob("store/derived/**/*.*"),
        *project.glob("store/runs/*/*"),
        project / "store/counters.json",
    ]:
        if path.suffix != ".sum":
            harm(path)
    assert command_json("sql", "select count(*) as n from labels")["rows"] == [{"n": 120}]
    assert command_json("run")["results"] == before


def test_run_numbers_never_go_back_and_an_older_run_never_stands_in_for_the_last(project):
    runs = project / "store" / "runs"
    second, third = (command_json("run")["run"] for _ in range(2))
    shutil.rmtree(runs / third)
    for words in (["report"], ["approve", *SIGNED], ["sql", "from metrics"]):
        result = command(*words)
        assert result.exit_code == 2 and third in result.stderr and "requal run" in result.stderr
    shutil.rmtree(runs / second)
    fourth = command_json("run")["run"]
    assert fourth.startswith("00004-") and command_json("report")["run"] == fourth
    cut(runs / fourth / "result.json")
    cut(runs / fourth / "metrics.parquet")
    assert "result.json" in command("report").stderr and "metrics.parquet" in command("sql", "from metrics").stderr


def test_of_runs_whose_numbers_once_went_back_the_later_is_the_last(project):
    (project / "store" / "counters.json").unlink()
    (last,) = (project / "store" / "runs").iterdir()
    older = shutil.copytree(last, last.with_name("00007-20200101T000000-aaaa"))
    for name in ("manifest.json", "result.json"):
        changed = json.loads((older / name).read_text()) | {"run": older.name, "time": "2020-01-01T00:00:00+00:00"}
        (older / name).write_text(json.dumps(changed))
    assert command_json("report")["run"] == last.name
    assert command_json("run")["run"].startswith("00008-")


def test_a_failed_write_is_exit_4_and_the_next_run_resumes(project):
    write_csv(project / "items.csv", sums(400))
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))  # noqa: E731
    result = program("run", preexec_fn=limit, capture_output=True)
    assert result.returncode == 4 and "written: File too large.\n" in result.stderr and "Traceback" not in result.stderr
    assert command_json("run")["results"][0]["coverage"]["denominator"] == 400


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
def test_a_full_disk_under_the_output_is_exit_4(project):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert program("gate", "--judge", "logged", "--role", "monitoring", stdout=full, stderr=full).returncode == 4


@pytest.mark.parametrize("error", [KeyError("\x1b[2J"), MemoryError(), EOFError(), OSError("odd\x1b[2J")])
def test_an_unforeseen_failure_is_never_taken_for_a_refusal(monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(requal, "gate", fail, raising=False)
    result = command("gate", "--judge", "any", "--role", "monitoring")
    assert result.exit_code == 4 and type(error).__name__ in result.stderr and "\x1b" not in result.stderr


def test_a_renamed_source_is_named_with_the_line_that_mends_it(project):
    (project / "items.csv").rename(project / "renamed.csv")
    (project / "labels.csv").write_text("id,label\n")
    config = json.loads((project / "requal.yaml").read_text())
    (project / "requal.yaml").write_text(json.dumps(config | {"sources": [{"path": "renamed.csv"}], "labels": []}))
    notes = " ".join(command_json("run")["notes"])
    assert "120 items" in notes and 'name: "items.csv"' in notes and "retain" not in notes

    shutil.copy(project / "renamed.csv", project / "items.csv")
    (project / "requal.yaml").write_text(
        json.dumps(config | {"sources": [{"path": "renamed.csv", "name": "items.csv"}]})
    )
    mended = command_json("run")
    assert mended["results"][0]["coverage"]["denominator"] == 120 and "no longer" not in " ".join(mended["notes"])


@pytest.mark.parametrize(("slices", "cause"), [(["id"], "300 values, too many"), ([*"abcde"], "over 2,000 slices")])
def test_too_many_slices_are_refused_before_anything_is_stored_or_graded(tmp_path, slices, cause):
    widths = dict(zip("abcde", (17, 19, 23, 29, 31), strict=True))
    rows = [row | {name: n % width for name, width in widths.items()} for n, row in enumerate(sums(300))]
    result = command("run", "--project", make_project(tmp_path, rows, source={"slices": slices}))
    assert result.exit_code == 2 and cause in result.stderr and not (tmp_path / "store").exists()


def test_a_query_sends_no_code_to_the_terminal(project):
    for query, exit_code in (
        ("select (chr(27) || ']0;x' || chr(7) || chr(155))::int", 2),
        ("pivot (select chr(27) || ']0;x' || chr(7) as name, 1 as n) on name using sum(n)", 0),
        ('select 1 as "[/x]"', 0),
    ):
        result = command("sql", query)
        assert result.exit_code == exit_code and not set(result.output) & set("\x1b\x07\x9b")
    assert "[/x]" in result.stdout


def test_stored_times_compare_with_now_in_any_zone(project, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    query = "select bool_and(written_at between now() - interval 1 hour and now()) as recent, now() as at from ledger"
    result = program("sql", query, "--json", capture_output=True)
    assert json.loads(result.stdout)["rows"][0]["recent"] is True and result.stderr == ""
