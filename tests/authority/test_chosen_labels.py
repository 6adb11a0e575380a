"""Choosing which items get a label wins no grant, and each remedy lifts its hold."""

import pytest

import requal
from support.labelling import answered, send_back
from support.projects import make_project, sums, write_csv
from support.steps import decided

MINI = {"name": "mini", "type": "column", "column": "verdict"}
TABLE = [{"path": "labels.csv", "kind": "program", "blind": True}]
SIGNED = {"by": "reviewer", "reason": "nobody can tell"}


def number(row):
    return int(row["id"][1:])


def judged(rows, misses=lambda row: False):
    return [row | {"verdict": "pass" if misses(row) else row["label"]} for row in rows]


def project_of(folder, rows, label, judges=(MINI,)):
    make_project(folder, rows, judges=judges, labels=TABLE, sampling={"formats": ["csv"]})
    write_csv(folder / "labels.csv", [{"id": row["id"], "label": label(row)} for row in rows])
    return folder


def monitoring(project):
    """The pooled result, and the requirements that keep it from the role."""
    result = decided(project)[0]
    return result, {part.name: part for part in result.requirements("monitoring") if part.status != "met"}


def label_rightly(project, packets):
    for packet in packets:
        send_back(project, answered(project / "packets" / f"{packet.name}.csv"), f"{packet.name}-done.csv")


def excluding(folder, rows, unsure):
    project_of(folder, rows, lambda row: "cannot tell" if unsure(row) else row["label"])
    requal.exclude(folder, ids=[row["id"] for row in rows if unsure(row)], **SIGNED)


def test_excluding_the_failures_that_it_passed_wins_nothing_even_once_their_rows_are_deleted(tmp_path):
    rows = judged(sums(480, wrong_every=8), is_hard := lambda row: number(row) % 16 == 0)
    excluding(tmp_path, rows, is_hard)
    result, holds = monitoring(tmp_path)
    assert (list(holds), result.with_excluded.numerator, result.with_excluded.denominator) == (["exclusions"], 30, 60)

    project_of(tmp_path, [row for row in rows if not is_hard(row)], lambda row: row["label"])
    assert list(monitoring(tmp_path)[1]) == ["former_items"]


def test_rulings_on_excluded_items_lift_both_of_their_holds(tmp_path):
    excluding(tmp_path, judged(sums(240, wrong_every=8)), lambda row: number(row) % 8 == 1)
    holds = monitoring(tmp_path)[1]
    assert list(holds) == ["exclusions", "unresolved"]
    assert all("adjudicate --excluded" in hold.remedy for hold in holds.values())
    label_rightly(tmp_path, requal.adjudicate(tmp_path, excluded=True).packets)
    assert monitoring(tmp_path)[0].supports["monitoring"] == "qualified"


@pytest.mark.parametrize(("is_bad", "outcome"), [(True, "not_qualified"), (False, "qualified")])
def test_labelling_what_the_judge_flagged_wins_nothing_and_a_sample_decides(tmp_path, is_bad, outcome):
    rows = judged(sums(600), lambda row: is_bad and number(row) % 6 == 0)
    picked = [row for row in rows if row["verdict"] == "fail" or number(row) % (11 if is_bad else 150) == 1]
    result, holds = monitoring(project_of(tmp_path, rows, lambda row: row["label"] if row in picked else ""))
    assert (result.false_pass.upper < 0.25, "requal sample" in holds["selection"].remedy) == (True, True)

    label_rightly(tmp_path, requal.sample(tmp_path, size=result.decisions["monitoring"].more_labels).packets)
    result = monitoring(tmp_path)[0]
    assert (result.reweighted, result.supports["monitoring"]) == (None, outcome)


def test_labels_picked_by_a_recorded_judge_vouch_for_no_judge_that_is_like_it(tmp_path):
    rows = judged(sums(360), lambda row: number(row) % 6 == 0)
    judges = [{"name": "both", "type": "panel", "members": ["mini", "twin"]}, MINI, MINI | {"name": "twin"}]
    project_of(tmp_path, rows, lambda row: row["label"] * (row["verdict"] == "fail" or number(row) % 11 == 1), judges)
    result, holds = monitoring(tmp_path)
    assert (result.judge, list(holds), round(result.reweighted.value, 1)) == ("both", ["selection"], 0.5)


def test_deleting_doubtful_rows_before_any_run_wins_nothing_until_a_new_version_starts_afresh(tmp_path):
    rows, adder = sums(240), {"name": "adder", "type": "python", "function": "judges:adder"}
    project_of(tmp_path, rows, lambda row: "cannot tell" if number(row) % 6 == 0 else row["label"], [adder])
    assert len(requal.adjudicate(tmp_path).doubtful) == 40
    easy = [row for row in rows if number(row) % 6]
    result, holds = monitoring(project_of(tmp_path, easy, lambda row: row["label"], [adder]))
    assert (list(holds), result.with_former.numerator) == (["former_items"], 40)
    assert monitoring(project_of(tmp_path, easy, lambda row: row["label"], [adder | {"version": "2"}]))[1] == {}


def test_labels_on_a_fair_part_of_the_items_are_not_reweighted(tmp_path):
    result, holds = monitoring(project_of(tmp_path, judged(sums(600)), lambda r: r["label"] * (number(r) < 120)))
    assert (result.reweighted, holds) == (None, {})
