"""Python judges, and the engine around every judge."""

import asyncio
import itertools

import pytest

from requal.content import Content
from requal.errors import InputError, Interrupted
from requal.judges.jobs import Job
from support.grading import CORRECT, grade, jobs_for, make_project, open_engine, python_judge, verdicts

ECHO = "def grade(packet):\n    return packet.output\n"
RATING = CORRECT | {"design": "ordinal", "labels": dict.fromkeys(range(1, 6), ""), "pass_at": 4}


def project_with(folder, source, criteria=(CORRECT,), files=None, **keys):
    return make_project(folder, [python_judge(**keys)], criteria, {"judges.py": source} | (files or {}))


def test_the_packet_holds_the_allowed_fields_and_nothing_else(tmp_path):
    source = """
from requal.judges.packet import Verdict
def grade(p):
    assert p.criterion == p.criterion.id == "correct" and p.criterion.question == "Is the answer right?"
    assert not any(hasattr(p, name) for name in ("label", "system", "revision", "high_risk"))
    return Verdict(True, score=0.9, rationale=repr((p.input, p.output, p.context, p.reference, p.references)))
"""
    project = project_with(tmp_path, source, [CORRECT | {"fields": ["input", "output", "reference"]}])
    (judgment,), _ = grade(project, [Content("Q", "A", context="hidden", references=("r1", "r2"))])
    assert (judgment.verdict, judgment.score) == ("pass", 0.9)
    assert judgment.rationale == repr(("Q", "A", None, "r1\nr2", ("r1", "r2")))


def test_whatever_goes_wrong_in_a_function_is_that_items_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-0123456789")
    source = "import sys, time\ndef grade(packet):\n    return eval(packet.output)\n"
    outputs = [
        "1/0",
        "sys.exit(1)",
        "next(iter(()))",
        "None",
        "'maybe'",
        "1.7",
        "time.sleep(3)",
        "int('sk-0123456789')",
        "'No'",
    ]
    project = project_with(tmp_path, source, timeout=0.5)
    *failed, good = grade(project, outputs)[0]
    assert [(judgment.verdict, judgment.error_cause) for judgment in failed] == [("error", "judge")] * 8
    assert (good.verdict, failed[6].error) == ("fail", "the function took over 0.5 s")
    assert "ZeroDivisionError" in failed[0].error
    assert "sk-0123456789" not in failed[7].error
    again = grade(project, outputs[:5])[1]
    assert (again.made, again.cached) == (3, 2)


@pytest.mark.parametrize(
    "body", ["async def grade(p):\n    return await go(p)", "grade = lambda p: asyncio.run(go(p))"]
)
def test_a_cancelled_task_in_a_function_is_that_items_error(tmp_path, body):
    source = """
import asyncio
async def go(packet):
    task = asyncio.create_task(asyncio.sleep(0, "pass"))
    if packet.output == "cancel":
        task.cancel()
    return await task
"""
    assert verdicts(project_with(tmp_path, source + body), ["cancel", "go on"]) == ["error", "pass"]


def test_a_regex_that_would_search_nothing_is_refused(tmp_path):
    blind = CORRECT | {"verify": {"not_regex": "Lyon"}, "fields": ["input"]}
    with pytest.raises(InputError, match="searches the output"):
        grade(project_with(tmp_path, ECHO, [blind]), ["Lyon"])


def test_prints_do_not_reach_stdout(tmp_path, capfd):
    source = """
import os
print("loading")
def grade(packet):
    print("said")
    os.write(1, b"raw")
    return "pass"
"""
    assert verdicts(project_with(tmp_path, source), ["x"]) == ["pass"]
    print("result")
    printed = capfd.readouterr()
    assert printed.out == "result\n"
    assert all(word in printed.err for word in ("loading", "said", "raw"))


def test_an_async_judge_runs_concurrently_on_one_loop_even_from_a_running_loop(tmp_path):
    source = """
import asyncio
together = asyncio.Barrier(8)
async def grade(packet):
    await together.wait()
    return "pass"
"""
    project = project_with(tmp_path, source, timeout=10)

    async def notebook_cell():
        return verdicts(project, range(8))

    assert asyncio.run(notebook_cell()) == verdicts(project, range(8, 16)) == ["pass"] * 8


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def grades(packet): ...", 'Did you mean "grades"'),
        ("\nimport not_installed", "line 2.*not_installed"),
        ("def grade(packet:", "line 1.*not valid Python"),
        ("def grade(question, answer): ...", "one argument"),
    ],
)
def test_a_function_that_cannot_be_used_is_told_before_anything_is_written(tmp_path, source, told):
    project = project_with(tmp_path, source)
    before = set(tmp_path.rglob("*"))
    with open_engine(project) as engine, pytest.raises(InputError, match=told):
        engine.check("judge")
    assert set(tmp_path.rglob("*")) == before


def test_an_edit_to_a_judges_helper_is_run_and_not_served_from_the_cache(tmp_path):
    source = "from words.common import WORD\ndef grade(packet):\n    return WORD\n"
    for word in ("pass", "fail"):
        assert verdicts(project_with(tmp_path, source, files={"words/common.py": f"WORD = '{word}'"}), ["x"]) == [word]


@pytest.mark.parametrize(
    ("ballots", "result"),
    [
        ("pass pass fail", "pass"),
        ("pass fail", "fail"),
        ("pass ? ?", "pass"),
        ("? ? ?", "error"),
        ("pass abstain", "fail"),
    ],
)
def test_votes(tmp_path, ballots, result):
    source = f"ballots = iter({ballots.split()})\ndef grade(packet):\n    return next(ballots)\n"
    (judgment,), _ = grade(project_with(tmp_path, source, votes=len(ballots.split())), ["x"])
    assert (judgment.verdict, judgment.calls) == (result, len(ballots.split()))


@pytest.mark.parametrize(
    ("ballots", "trace"),
    [
        ("pass fail pass fail", "The ballots split with no majority: 2 for fail, 2 for pass."),
        ("pass fail pass", "The ballots split: 1 for fail, 2 for pass."),
        ("pass pass", None),
    ],
)
def test_a_split_vote_leaves_a_trace(tmp_path, ballots, trace):
    source = f"ballots = iter({ballots.split()})\ndef grade(packet):\n    return next(ballots)\n"
    (judgment,), _ = grade(project_with(tmp_path, source, votes=len(ballots.split())), ["x"])
    assert judgment.rationale == trace


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, {"0.67": ("pass", 0.67), "0.5": ("pass", 0.5), "0.49": ("fail", 0.49), "0.0": ("fail", 0)}),
        ({}, {"1": ("pass", None), "False": ("fail", None), "Verdict(1.0, confidence=0.8)": ("pass", 0.8)}),
        ({}, {"Verdict(score=0.2)": ("fail", 0.2), "{'score': 0.9}": ("pass", 0.9), "Verdict(0.6)": ("pass", 0.6)}),
        ({}, {"numpy.float32(0.25)": ("fail", 0.25), "Decimal('0.75')": ("pass", 0.75)}),
        ({}, dict.fromkeys(["7", "-0.1", "numpy.nan", "numpy.inf", "10**400", "Verdict()"], ("error", None))),
        (
            {"thresholds": {"fail_below": 0.6, "pass_from": 0.8}},
            {"0.55": ("fail", 0.55), "0.67": ("abstain", 0.67), "0.8": ("pass", 0.8), "1": ("pass", 1)},
        ),
        ({"values": {0: "pass", 1: "fail"}}, {"0": ("pass", None), "1": ("fail", None), "0.9": ("error", None)}),
        ({"criteria": [RATING]}, {"3.5": ("4", 3.5), "3.4": ("3", 3.4), "2": ("2", 2), "0.67": ("error", None)}),
    ],
)
def test_a_number_is_a_score_and_stands_for_a_verdict(tmp_path, keys, expected):
    imports = "import numpy\nfrom decimal import Decimal\nfrom requal import Verdict\n"
    project = project_with(tmp_path, f"{imports}def grade(packet):\n    return eval(packet.output)\n", **keys)
    assert [(j.verdict, j.score) for j in grade(project, expected)[0]] == list(expected.values())


def test_votes_on_levels_take_the_median(tmp_path):
    scale = CORRECT | {"design": "ordinal", "labels": dict.fromkeys(range(4), ""), "pass_at": 2}
    source = "ballots = iter([0, 3, 2])\ndef grade(packet):\n    return next(ballots)\n"
    (judgment,), _ = grade(project_with(tmp_path, source, [scale], votes=3), ["x"])
    assert (judgment.verdict, judgment.score) == ("2", 2)


def test_a_criterion_can_be_verified_by_a_function(tmp_path):
    short = {"id": "short", "question": "Short?", "verify": {"function": "checks:short"}}
    project = project_with(tmp_path, ECHO, [short], {"checks.py": "def short(p):\n    return 3 / len(p.output) >= 1\n"})
    judgments, calls = grade(project, ["abc", "abcd", ""])
    assert ([judgment.verdict for judgment in judgments], calls.made) == (["pass", "fail", "error"], 0)


def test_jobs_are_read_lazily_and_the_budget_counts_function_calls(tmp_path):
    project = make_project(tmp_path, [python_judge()], files={"judges.py": ECHO}, budget={"calls": 300})
    numbers, criteria, kept = itertools.count(), tuple(project.criteria.values()), []
    endless = (Job(str(i), Content(str(i), "pass"), criteria) for i in numbers)
    with open_engine(project) as engine, pytest.raises(Interrupted, match="budget"):
        engine.grade("judge", endless, kept.extend)
    assert len(kept) == 300
    assert next(numbers) < 1500


@pytest.mark.parametrize(
    ("name", "old", "new", "aborts"),
    [
        ("judges.py", "return", "return not", True),
        ("rubric.yaml", "right", "wrong", True),
        ("requal.yaml", '"python"', '"python", "votes": 3', True),
        ("requal.yaml", '"python"', '"python", "concurrency": 3', False),
    ],
)
def test_a_change_to_the_judge_in_mid_run_aborts_it(tmp_path, name, old, new, aborts):
    project, kept = project_with(tmp_path, ECHO), []

    def jobs():
        yield from jobs_for(project, ["pass"] * 300)
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))

    with open_engine(project) as engine:
        if aborts:
            with pytest.raises(Interrupted, match=f"{name} changed"):
                engine.grade("judge", jobs(), kept.extend)
        else:
            engine.grade("judge", jobs(), kept.extend)
            assert len(kept) == 300
