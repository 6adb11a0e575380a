"""How large a sample is, and what `sample` says of it."""

import requal
from support.projects import command, make_project, sums


def test_a_first_round_is_one_sitting_and_states_the_rate_that_it_assumes(tmp_path):
    text = command("sample", "--project", make_project(tmp_path, sums(400), labels=[])).stdout
    assert "Drew 60 more items" in text and "25% (a guess: give yours with --failure-rate)" in text
    assert "about 15 failures" in text and "refuse a judge that passes 8 of them" in text
    assert "Only a nearly flawless judge would prove monitoring. A good one takes about" in text


def test_rarer_failures_take_more_labels_but_a_first_round_stays_small(tmp_path):
    project = make_project(tmp_path, sums(900), labels=[])
    assert command("sample", "--project", project, "--failure-rate", "8").exit_code == 2
    drawn = requal.sample(project, failure_rate=0.05)
    assert (drawn.added, drawn.expected_failures, drawn.failure_rate_from) == (100, 5, "given")
    assert "It cannot prove monitoring" in command("sample", "--project", project, "--failure-rate", 0.05).stdout
    assert drawn.labels_for_role == 5 * requal.sample(project, size=0).labels_for_role


def test_a_named_role_is_sized_in_full_by_the_judges_own_rate(tmp_path):
    rows = [row | {"logged": row["label"]} for row in sums(900, wrong_every=10)]
    project = make_project(tmp_path, rows, labels=[], judges=[{"name": "logged", "type": "column", "column": "logged"}])
    drawn = requal.sample(project, role="monitoring")
    assert (drawn.failure_rate, drawn.failure_rate_from) == (0.1, "judge")
    assert drawn.added == drawn.labels_for_role > 400


def test_every_item_beyond_the_size_is_accounted_for(tmp_path):
    rows = [
        row | {"risk": "high" if n < 12 else f"kind{n % 2}" if n < 24 else "low"} for n, row in enumerate(sums(400))
    ]
    settings = {"labels": [], "source": {"slices": ["risk"]}, "high_risk": {"risk": "high"}}
    drawn = requal.sample(make_project(tmp_path / "a", rows, **settings), size=40)
    assert drawn.extra_high_risk and drawn.extra_spread
    assert drawn.added == 40 + drawn.extra_high_risk + drawn.extra_spread
    text = command("sample", "--project", make_project(tmp_path / "b", rows, **settings), "--size", 40).stdout
    assert f"{drawn.extra_high_risk} came on top of the 40 asked for, because they are high risk" in text
    assert "no more are left" in command("sample", "--project", tmp_path / "b", "--size", 900).stdout
