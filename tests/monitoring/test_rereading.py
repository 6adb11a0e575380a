"""Judgments that an earlier parsing misread are read again from the cache, and the judges are decided again."""

import zipfile
from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from fixtures.misread import model

import requal
from support.monitoring import START, day, state
from support.projects import make_project, stored, sums
from support.provider import Provider

ITEMS, MISREAD = 150, 25


@pytest.fixture
def provider(monkeypatch):
    with Provider(model.reply) as provider:
        monkeypatch.setenv("JUDGE_URL", provider.url)
        monkeypatch.setattr("requal.judges.calls.address.Address.shown_url", model.SHOWN_URL)
        yield provider


@pytest.fixture
def project(tmp_path):
    with zipfile.ZipFile(Path(model.__file__).with_name("project.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def verdicts(audit, judge):
    """How many items got each verdict."""
    rows = audit.result(judge).confusion.values()
    return {verdict: n for verdict in ("pass", "fail", "abstain", "error") if (n := sum(row[verdict] for row in rows))}


def test_old_readings_are_replaced_with_no_call_and_are_no_drift(project, provider, flows):
    before = stored(project, "judgments")
    assert [state(project, judge=judge) for judge in ("thinker", "grader")] == ["live", "live"]

    audit = flows.run(project, START)
    assert provider.count == 0
    assert verdicts(audit, "thinker") == verdicts(audit, "scorer") == {"pass": 100, "fail": 50}
    assert verdicts(audit, "grader") == {"pass": 100 - MISREAD, "fail": 50, "error": MISREAD}
    assert state(project, judge="thinker") == "live"
    assert state(project, judge="grader") == "suspended"
    assert state(project, judge="scorer") == "live"

    after = stored(project, "judgments")
    assert after[: len(before)] == [row | {"parsing_version": None} for row in before]
    assert {row["judge_version"] for row in after} == {row["judge_version"] for row in before}
    reread = Counter((row["judge"], row["variant"], row["verdict"]) for row in after[len(before) :])
    assert reread["thinker", "", "pass"] == reread["grader", "", "error"] == MISREAD
    assert reread["grader", "probe:drift", "error"]
    assert not any(verdict == "fail" for judge, _, verdict in reread if judge != "scorer")

    assert flows.run(project, START).steps["grade"] == "unchanged"
    assert len(stored(project, "judgments")) == len(after)

    checks = flows.nightly(project, day(1)).checks
    assert not any(check.outcome == "failed" for check in checks)
    sentinel = next(check for check in checks if (check.judge, check.check) == ("thinker", "sentinel"))
    assert sentinel.reason.startswith(f"0 of {ITEMS} sentinel verdicts changed")
    assert state(project, judge="thinker", now=day(1)) == "live"


def test_without_its_replies_a_judgment_stands_and_the_user_is_told(project, provider, flows, caplog):
    (project / "store" / "calls.sqlite").unlink()
    audit = flows.run(project, START)
    assert provider.count == 0
    assert verdicts(audit, "thinker") == {"pass": 100 - MISREAD, "fail": 50, "abstain": MISREAD}
    assert f'{ITEMS} stored judgments of "thinker" cannot be read again' in caplog.text


def test_a_cascade_asks_its_next_stage_about_what_it_can_no_longer_read(tmp_path, provider, monkeypatch):
    served = {"type": "openai", "base_url": provider.url}
    judges = [
        {
            "name": "cheap",
            "model": "grader",
            "parser": {"regex": "GRADE: ([CI])"},
            "values": {"C": "pass", "I": "fail"},
        },
        {"name": "strong", "model": "thinker"},
    ]
    ladder = [*(judge | served for judge in judges), {"name": "both", "type": "cascade", "stages": ["cheap", "strong"]}]
    project = make_project(tmp_path, sums(12), judges=ladder, splits={"development": 1, "qualification": 0})
    with monkeypatch.context() as earlier:
        earlier.setattr("requal.judges.parsing.by_regex._missed", lambda *_: ())
        assert requal.try_judge(project, judge="both").calls.made == 12
    for part in (project / "store" / "judgments").glob("*.parquet"):
        pq.write_table(pq.read_table(part).drop_columns("parsing_version"), part)

    tried = requal.try_judge(project, judge="both")
    assert [asked.body["model"] for asked in provider.requests[12:]] == ["thinker"] * 2
    assert tried.results[0].agreement.value == 1
    assert [row["stopped_at"] for row in stored(project, "judgments")[-2:]] == ["strong"] * 2
