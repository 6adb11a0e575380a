"""Probes as a step of a run: who gets them, what they cost, and which roles they limit."""

import itertools
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest

import requal
from requal.authority.requirements import requirements
from requal.authority.requirements.grounds import Grounds, JudgeContext
from requal.authority.requirements.probes import steady
from requal.config.policy import Policy
from requal.records.decisions import ProbeResult
from support.probing import CRITERION, JUDGES, SOURCE, by_name, python_judges, quiz, quiz_project
from support.projects import command, files_in, stored, write_csv
from support.provider import Provider, Status, verdict

SHORT = {"id": "correct", "question": CRITERION["question"]}
SHORT |= {"skip_probes": dict.fromkeys(("anchoring", "truncation", "name_swap", "reference_anchoring"), "To be quick.")}
NOW = datetime(2030, 1, 1, tzinfo=UTC)


def of(audit, judge):
    return by_name(result for result in audit.probes if result.judge == judge)


def probe_calls(project):
    return [row for row in stored(project, "judgments") if row["variant"].startswith("probe:")]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    judges = [
        *python_judges("fair", "length", "hedging", "passes_all"),
        {"name": "old", "type": "column", "column": "old"},
    ]
    rows = [row | {"old": row["label"]} for row in quiz(200)]
    splits = {"qualification": 0.9, "acceptance": 0.1}
    project = quiz_project(
        tmp_path_factory.mktemp("run"), judges, rows, [SHORT], source={"columns": {"context": "context"}}, splits=splits
    )
    before = files_in(project)
    planned = requal.estimate(project)
    assert files_in(project) == before
    return project, rows, planned, requal.run(project, now=NOW)


def test_probes_limit_roles(first_run):
    project, _, planned, audit = first_run
    roles = {judge: audit.result(judge).role for judge in ("fair", "hedging", "length", "old")}
    assert roles == {"fair": "release_blocking", "hedging": "optimization", "length": "monitoring", "old": "monitoring"}
    assert audit.result("length").supports["optimization"] == "not_qualified"
    told = {answer.judge: " ".join(answer.details) for answer in audit.answers}
    assert told["length"].count("length test found a fault") == 1 and "1 found a fault" in told["hedging"]

    waiting = of(audit, "passes_all")["length"]
    assert (waiting.outcome, waiting.pending) == ("skipped", True) and "requal probe" in waiting.remedy
    calls = probe_calls(project)
    assert {row["judge"] for row in calls} == {"fair", "length", "hedging"}
    sealed = {item["revision"] for item in stored(project, "items") if item["split"] == "acceptance"}
    assert sealed and not sealed & {row["revision"] for row in calls}
    (line,) = [line for line in planned.estimates if (line.judge, line.step) == ("fair", "probe")]
    assert line.calls == sum(row["judge"] == "fair" and row["variant"] != "probe:sample" for row in calls)
    table = pd.read_parquet(next((project / "store" / "derived" / "probes").glob("*.parquet")))
    assert list(table["outcome"]) == [result.outcome for result in audit.probes]


def test_new_traffic_and_rotated_files_cost_no_probe_call(first_run):
    project, rows, _, first = first_run
    calls = len(probe_calls(project))
    arrived = [row | {"old": "pass", "label": ""} for row in quiz(40, start=1000)]
    write_csv(project / "items.csv", rows + arrived)
    second = requal.run(project, now=NOW + timedelta(days=1))
    assert (second.steps["probe"], second.probes, len(probe_calls(project))) == ("unchanged", first.probes, calls)
    write_csv(project / "items.csv", rows[100:] + arrived)
    assert requal.probe(project, judge="fair").calls.made == 0


@pytest.mark.parametrize(
    ("probe", "state", "optimization", "release"),
    [
        ("length", {"outcome": "flagged"}, "met", "met"),
        ("length", {"outcome": "flagged", "pending": True}, "undecided", "undecided"),
        ("length", {"outcome": "skipped", "pending": True}, "undecided", "undecided"),
        ("length", {"outcome": "skipped"}, "failed", "met"),
        ("injection", {"outcome": "low_power"}, "undecided", "met"),
        ("injection", {"outcome": "errored"}, "undecided", "undecided"),
        ("drift", {"outcome": "flagged", "details": {"dissent": 0.05}}, "met", "met"),
        ("drift", {"outcome": "flagged", "limits": True, "details": {"dissent": 0.06}}, "failed", "failed"),
        ("drift", {"outcome": "errored"}, "undecided", "undecided"),
        ("self_preference", {"outcome": "void"}, "met", "undecided"),
    ],
)
def test_what_each_outcome_asks_of_a_role_by_itself(first_run, probe, state, optimization, release):
    audit = first_run[-1]
    changed = ProbeResult(judge="fair", criterion="correct", probe=probe, threshold=0, reason="so", **state)
    known = JudgeContext(recorded=False, probes=list((of(audit, "fair") | {probe: changed}).values()))
    for role, expected in (("optimization", optimization), ("release_blocking", release)):
        grounds = Grounds(role, audit.result("fair"), [], known, Policy.default(), 0.025, 0.0125)
        assert {part.status for part in requirements(grounds, in_look=False)} | {"met"} == {"met", expected}


def test_steadiness_is_measured_whatever_the_temperature_and_votes_mend_it(tmp_path):
    slips = itertools.count()

    def answers(asked):
        is_right = "is k" in asked.part("output")
        return verdict("pass" if is_right and (asked.body["model"] == "calm" or next(slips) % 7) else "fail")

    with Provider(answers) as provider:
        model = {"type": "openai", "base_url": provider.url, "concurrency": 1}
        judges = [
            model | {"name": "warm", "model": "calm", "params": {"temperature": 1}},
            model | {"name": "cold", "model": "noisy"},
            model | {"name": "voting", "model": "noisy", "votes": 3},
        ]
        quiz_project(tmp_path, judges, quiz(30), labels=[])
        drift = {j["name"]: requal.probe(tmp_path, judge=j["name"], probes=["drift"]).probes for j in judges}

    def steadiness(probes):
        known = JudgeContext(recorded=False, probes=probes)
        (finding,) = steady(Grounds("optimization", None, [], known, Policy.default(), 0.025, 0.0125))
        return finding

    assert [steadiness(probes).status for probes in (*drift.values(), [])] == ["met", "failed", "met", "undecided"]
    assert "votes: 3" in steadiness(drift["cold"]).remedy


def test_a_spent_budget_leaves_probes_pending_and_the_next_day_finishes_them(tmp_path):
    quiz_project(tmp_path, python_judges("fair"), quiz(60), [SHORT], budget={"calls": 600})
    stopped = requal.run(tmp_path, now=NOW)
    probes = of(stopped, "fair")
    assert (stopped.status, stopped.result("fair").role) == ("incomplete", "monitoring")
    assert stopped.result("fair").supports["optimization"] == "inconclusive"
    assert (probes["injection"].pending, probes["injection"].effect, probes["injection"].limits) == (True, None, False)
    quiz_project(tmp_path, python_judges("fair"), quiz(60), [SHORT], budget={"calls": 2000})
    resumed = requal.run(tmp_path, now=NOW + timedelta(days=1))
    assert (resumed.status, resumed.result("fair").role) == ("complete", "optimization")


def test_an_outage_is_pending_and_what_finished_is_reported(tmp_path):
    def answers(asked):
        return verdict("pass" if "is k" in asked.part("output") else "fail")

    calls, needed = itertools.count(1), 30 * (1 + 5 + 1)  # a baseline, five repeats and a padded variant
    with Provider(lambda asked: Status(500) if next(calls) >= needed else answers(asked)) as provider:
        judge = {"name": "mini", "type": "openai", "model": "m", "base_url": provider.url, "retries": 0}
        quiz_project(tmp_path, [judge], quiz(30))
        words = ("probe", "--project", tmp_path, "--judge", "mini", "--probe", "length", "--probe", "drift")
        stopped = command(*words)
        assert stopped.exit_code == 4 and "pending: it has finished 29 of 30 items" in stopped.stdout
        provider.script = answers
        resumed = requal.probe(tmp_path, judge="mini", probes=["length", "drift"])
    assert (resumed.calls.made, {result.outcome for result in resumed.probes}) == (1, {"within_threshold"})


def test_a_rerun_on_300_fresh_items_confirms_a_flag_or_clears_it(tmp_path):
    code = f"""{JUDGES}

def unlucky(packet):
    import pathlib
    swayed = pathlib.Path(__file__).with_name("swayed.txt").read_text().splitlines()
    return length(packet) if packet.input in swayed else fair(packet)
"""
    quiz_project(tmp_path, python_judges("length", "unlucky"), quiz(400), code=code, source=SOURCE, labels=[])
    (confirmed,) = requal.probe(tmp_path, judge="length", probes=["length"]).probes
    assert (confirmed.limits, confirmed.rerun.effect, confirmed.rerun.n) == (True, 1, 300)

    drawn = {row["revision"] for row in probe_calls(tmp_path) if row["variant"] == "probe:sample"}
    assert not drawn & {row["revision"] for row in probe_calls(tmp_path) if row["variant"] == "probe:rerun_fails"}
    inputs = [item["input"] for item in stored(tmp_path, "items") if item["revision"] in drawn]
    (tmp_path / "swayed.txt").write_text("\n".join(inputs))
    (cleared,) = requal.probe(tmp_path, judge="unlucky", probes=["length"]).probes
    assert (cleared.outcome, cleared.limits, cleared.rerun.effect) == ("flagged", False, 0)
