"""Items that a recorded judge was never given count neither for it nor against it."""

from support.projects import command_json, make_project, sums
from support.tables import compared, counts, rows_of

ASKED = {("pass", "pass"): 8, ("fail", "fail"): 5, ("fail", "pass"): 1, ("fail", ""): 1}


def test_they_change_no_figure_and_earn_no_role(tmp_path):
    alone = compared(tmp_path, rows_of(ASKED)).result("judge")
    audit = compared(tmp_path, rows_of(ASKED | {("pass", "not_asked"): 30, ("fail", "Not asked"): 30}))
    among = audit.result("judge")
    for name in ("confusion", "false_pass", "escape", "coverage", "kappa", "role"):
        assert getattr(among, name) == getattr(alone, name)
    assert (among.role, among.support.labelled, among.support.failures) == ("exploration", 15, 7)
    assert among.support.not_asked == 60


def test_two_judges_are_compared_on_the_items_that_both_were_given(tmp_path):
    rows = rows_of({("fail", "not_asked"): 9, ("fail", "pass"): 2, ("pass", "pass"): 3}, other="pass")
    (comparison,) = compared(tmp_path, rows, judges=["judge", "other"]).choices[0].comparisons
    assert (comparison.only_first_right, comparison.only_second_right) == (0, 0)


def test_judges_with_no_item_in_common_and_a_judge_with_none(tmp_path):
    rows = rows_of(ASKED, other="not_asked", never="not_asked")
    rows += rows_of({("pass", "not_asked"): 3}, other="pass", never="not_asked")
    audit = compared(tmp_path, rows, judges=["judge", "other", "never"])
    assert [counts(audit.result(name).coverage) for name in ("judge", "other", "never")] == [(14, 15), (3, 3), (0, 0)]
    assert audit.result("never").role == "exploration"


def test_in_a_project(tmp_path):
    rows = [row | {"logged": row["label"] if n < 9 else "not_asked"} for n, row in enumerate(sums(60))]
    judges = [{"name": "logged", "type": "column", "column": "logged"}]
    audit = command_json("run", "--project", make_project(tmp_path, rows, judges=judges))
    pooled = audit["results"][0]
    assert (pooled["coverage"]["numerator"], pooled["coverage"]["denominator"]) == (9, 9)
    assert pooled["supports"]["diagnostic"] != "qualified"
    assert pooled["support"]["not_asked"] == 51
