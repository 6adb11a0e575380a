"""The rules of a merge that whole projects seldom reach."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from requal.remote.merging import Fork, merged_parts


@pytest.fixture
def merged(tmp_path):
    def rows(table, theirs, ours, showings=None):
        for name, part in (("theirs", theirs), ("ours", ours)):
            pq.write_table(pa.Table.from_pylist([row | {"part": 4} for row in part]), tmp_path / name)
        parts = merged_parts(Fork(table, 3, [tmp_path / "theirs"], [tmp_path / "ours"]), showings)
        return [row for part in parts for row in part.to_pylist()]

    return rows


def event(name, state, **more):
    scope = {"judge": "mini", "judge_version": "v1", "criterion": "correct", "slice": "{}", "role": "monitoring"}
    return scope | {"event": name, "state": state, "reason": name, "run": name, "written_at": 0} | more


@pytest.mark.parametrize("order", [1, -1])
def test_no_new_grant_stands_beside_the_other_machines_suspension(merged, order):
    sides = [event("suspension", "suspended")], [event("grant", "live", role="optimization")]
    last = merged("ledger", *sides[::order])[-1]
    assert (last["part"], last["role"], last["state"]) == (6, "optimization", "suspended")


def test_a_check_that_passed_here_does_not_lift_one_that_failed_there(merged):
    check = {"judge_version": "v1", "criterion": "correct", "kind": "sentinel"}
    rows = merged("checks", [check | {"outcome": "failed"}], [check | {"outcome": "passed"}])
    assert [(row["part"], row["outcome"]) for row in rows] == [(5, "passed"), (6, "failed")]


def test_two_renewals_need_no_further_word(merged):
    assert [row["part"] for row in merged("ledger", [event("renewal", "live")], [event("renewal", "live")])] == [5]


@pytest.mark.parametrize(("our_labels", "looks"), [("theirs", 2), ("ours", 3)])
def test_looks_at_other_labels_both_count(merged, our_labels, looks):
    theirs, ours = (event("look", None, look=2, support=50, label_set=labels) for labels in ("theirs", our_labels))
    assert merged("ledger", [theirs], [ours])[-1]["look"] == looks


def test_instructions_written_after_a_showing_stay_after_it(merged):
    showings = Fork("showings", common=1, theirs=["2", "3"], ours=["2"])
    rows = merged("instructions", [{"after_showing": 0}], [{"after_showing": 1}, {"after_showing": 2}], showings)
    assert [row["after_showing"] for row in rows] == [1, 4]
