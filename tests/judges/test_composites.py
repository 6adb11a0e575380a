"""Panels, cascades and thresholds."""

import pytest

from requal.content import Content
from requal.errors import InputError
from requal.judges.jobs import Judgment
from requal.records.lock import Frozen, LockFile, Thresholds
from support.grading import CORRECT, grade, make_project, model_judge, python_judge, verdicts
from support.provider import Provider, Status

# An output such as "pass fail:0.2 ?" scripts the three members, each with an optional score.
MEMBERS = """
from requal.judges.packet import Verdict
def member(i):
    def grade(packet):
        label, _, score = packet.output.split()[i].partition(":")
        return Verdict(label, score or None)
    return grade
a, b, c = map(member, range(3))
"""
ABC = [python_judge(name, name=name) for name in "abc"]


def ladder(folder, judge, members=ABC, criteria=(CORRECT,)):
    return make_project(folder, [{"name": "judge"} | judge, *members], criteria, {"judges.py": MEMBERS})


@pytest.mark.parametrize(
    ("said", "majority", "unanimous"),
    [
        ("pass pass pass", "pass", "pass"),
        ("pass fail fail", "fail", "abstain"),
        ("pass fail abstain", "abstain", "abstain"),
        ("pass pass ?", "pass", "error"),
        ("pass ? ?", "error", "error"),
    ],
)
def test_a_panel_decides_only_when_enough_of_all_its_members_agree(tmp_path, said, majority, unanimous):
    for rule, result in [("majority", majority), ("unanimous", unanimous)]:
        (judgment,), _ = grade(ladder(tmp_path, {"type": "panel", "members": list("abc"), "rule": rule}), [said])
        assert (judgment.judge, judgment.verdict, judgment.calls) == ("judge", result, 3)


def test_a_panel_that_shares_two_copies_of_a_biased_judge_shares_their_errors(tmp_path):
    source = """
def status(p):
    if not p.context:
        return "abstain"
    right = tuple(answer.startswith(p.context) for answer in p.outputs)
    return {(True, False): "A", (False, True): "B", (True, True): "tie", (False, False): "both_unacceptable"}[right]
def longer(p):
    return "B" if len(p.outputs[1]) > len(p.outputs[0]) else "A"
"""
    cases = [
        ("pending", "pending", "settled", "A"),
        ("settled", "pending", "settled", "B"),
        (None, "pending", "settled", "abstain"),
    ]
    cases += [("pending", "pending", "pending", "tie"), ("pending", "settled", "settled", "both_unacceptable")]
    pads = [("", ""), (" indeed", ""), ("", " indeed")]
    views = [(Content("Q", a + x, b + y, status), due) for status, a, b, due in cases for x, y in pads]
    judges = [python_judge("status", name="status"), python_judge("longer", name="x"), python_judge("longer", name="y")]
    judges.append({"name": "judge", "type": "panel", "members": ["status", "x", "y"]})
    project = make_project(tmp_path, judges, [CORRECT | {"design": "pairwise"}], {"judges.py": source})
    for name, right, flips in [("status", 30, 0), ("x", 6, 5), ("judge", 6, 5)]:
        ab, ba = (verdicts(project, [view for view, _ in views], name, job={"order": order}) for order in ("AB", "BA"))
        assert sum(given == due for given, (_, due) in zip(ab + ba, views * 2, strict=True)) == right
        assert sum(one != other for one, other in zip(ab, ba, strict=True)) == flips


@pytest.mark.parametrize(
    ("said", "high_risk", "ending"),
    [
        ("pass fail:0 fail:0", False, ("pass", "a", "decided", 1)),
        ("pass fail:0 fail:0", True, ("pass", "a", "decided", 1)),
        ("fail pass:0.95 fail:0", False, ("pass", "b", "score", 2)),
        ("fail pass:0.95 fail:0", True, ("fail", "c", "confident", 2)),
        ("? pass:0.6 pass:0.8", False, ("pass", "c", "confident", 3)),
        ("fail pass pass:0.6", False, ("abstain", "person", "low_confidence", 3)),
        ("fail ? abstain", False, ("abstain", "person", "abstained", 3)),
        ("fail pass:0.6 ?", False, ("error", "person", "error", 3)),
    ],
)
def test_a_cascade_records_where_and_why_each_item_stopped(tmp_path, said, high_risk, ending):
    stages = [
        {"judge": "a", "stop_on": "pass", "program": True},
        {"judge": "b", "band": {"fail_below": 0.1, "pass_from": 0.9}},
        {"judge": "c", "min_confidence": 0.7},
        "person",
    ]
    priced = [member | {"price": {"call": 2}} for member in ABC]
    (j,), calls = grade(
        ladder(tmp_path, {"type": "cascade", "stages": stages}, priced), [said], job={"high_risk": high_risk}
    )
    assert (j.verdict, j.stopped_at, j.stop_reason, j.calls) == ending
    assert (calls.made, j.cost) == (j.calls, 2 * j.calls)


@pytest.mark.parametrize(
    "judge", [{"type": "panel", "members": ["m", "a", "b"]}, {"type": "cascade", "stages": ["m", "a"]}]
)
def test_a_members_outage_is_not_hidden_by_the_others(tmp_path, judge):
    with Provider(lambda asked: Status(500)) as provider:
        (judgment,), _ = grade(
            ladder(tmp_path, judge, [*ABC, model_judge(provider, name="m", retries=0)]), ["pass pass"]
        )
    assert (judgment.verdict, judgment.error_cause) == ("error", "transport")


def test_frozen_thresholds_are_applied_by_risk_and_need_no_new_call(tmp_path):
    project = ladder(tmp_path, python_judge("a", thresholds="auto"), [])
    said = ["pass:0.6", "fail:0.4", "pass:0.1", "pass"]
    assert verdicts(project, said) == ["pass", "fail", "pass", "pass"]
    bands = {
        "default": Thresholds(fail_below=0.2, pass_from=0.4),
        "high_risk": Thresholds(fail_below=0.5, pass_from=0.9),
    }
    lock = LockFile(frozen={"judge": {"correct": Frozen(thresholds=bands)}})
    assert verdicts(project, said, lock=lock) == ["pass", "pass", "fail", "abstain"]
    judgments, calls = grade(project, said, lock=lock, job={"high_risk": True})
    assert ([judgment.verdict for judgment in judgments], calls.made) == (["abstain", "fail", "fail", "abstain"], 0)


def test_a_cascade_of_recorded_judges_counts_each_that_it_consults(tmp_path):
    rows = {
        "match": ["pass", "fail", "fail", "fail"],
        "cheap": ["fail", "pass", "pass", "pass"],
        "strong": ["fail"] * 3,
    }
    scores = [0.0, 0.99, 0.6, 0.6]

    def recorded(name, revisions):
        found = [
            Judgment(str(i), "correct", name, "v", "", 0, said, score=scores[i]) for i, said in enumerate(rows[name])
        ]
        return {(j.revision, j.criterion): j for j in found if j.revision in revisions}

    members = [{"name": name, "type": "column", "column": name, "score": "p"} for name in rows]
    stages = [{"judge": "match", "stop_on": ["pass"]}, {"judge": "cheap", "min_confidence": 0.9}, "strong"]
    judgments, calls = grade(
        ladder(tmp_path, {"type": "cascade", "stages": stages}, members), "wxyz", recorded=recorded
    )
    assert [(j.verdict, j.calls) for j in judgments] == [("pass", 1), ("pass", 2), ("fail", 3), ("error", 3)]
    assert calls.made == 0


@pytest.mark.parametrize(
    ("judge", "told"),
    [
        ({"type": "cascade", "stages": ["a", "judge"]}, '"judge" consults itself'),
        ({"type": "panel", "members": ["a", "outer"]}, "consults itself"),
        ({"type": "panel", "members": ["a", "bb"]}, 'Did you mean "b"?'),
        ({"type": "panel", "members": ["a", "a"]}, "twice"),
        ({"type": "cascade", "stages": [{"judge": "a", "stop_on": "pas"}]}, 'Did you mean "pass"?'),
        ({"type": "cascade", "stages": [{"judge": "a", "stop_at": "pass"}]}, 'Did you mean "stop_on"?'),
        ({"type": "cascade", "stages": ["person"]}, "empty"),
        (python_judge(thresholds={"fail_below": 0.8, "pass_from": 0.2}), "cannot be above"),
        (python_judge(thresholds={"fail_bellow": 0.1, "pass_from": 0.2}), 'Did you mean "fail_below"?'),
        (python_judge(thresholds=0.5), "auto"),
        (python_judge(examples=3), "no prompt"),
        ({"type": "openai", "model": "m", "parser": {"regex": "("}}, "regex is not valid"),
        ({"type": "openai", "model": "m", "api_key_env": "sk-secret"}, "api_key_env"),
        ({"type": "openai", "model": "m", "temperature": 0}, "params: {temperature"),
        ({"type": "openai", "model": "m", "api_key": "sk-secret"}, "api_key_env"),
        (python_judge(values={"ok": "pas"}), 'Did you mean "pass"?'),
    ],
)
def test_a_mistaken_judge_is_refused_when_the_project_loads(tmp_path, judge, told):
    with pytest.raises(InputError) as raised:
        ladder(tmp_path, judge, [*ABC, {"name": "outer", "type": "cascade", "stages": ["judge"]}])
    assert told in str(raised.value)
    assert raised.value.line
    assert "sk-secret" not in str(raised.value)
