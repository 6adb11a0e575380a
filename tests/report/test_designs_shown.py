"""What the report says of ratings and of pairs."""

import re

import pytest

import requal
from support.browser import open_file
from support.projects import command, make_project, write_csv

PAIRS = {"label": "label", "judges": "slot", "id": "id", "order": "order", "design": "pairwise"}
OTHER = {"A": "B", "B": "A"}


def pairs(wrong_ab, wrong_ba):
    """400 pairs, with the slot that was picked in each order. The first so many picks are wrong."""
    for n in range(400):
        label = "AB"[n % 2]
        picks = {"AB": OTHER[label] if n < wrong_ab else label, "BA": label if n < wrong_ba else OTHER[label]}
        yield {"id": f"p{n}", "input": f"Question {n}", "a": f"One {n}", "b": f"Two {n}", "label": label} | picks


def compared(folder, rows, **more):
    """With B first in the table, as the order of its rows must not matter."""
    table = [row | {"order": order, "slot": row[order]} for row in rows for order in ("BA", "AB")]
    return requal.compare(write_csv(folder / "t.csv", table), **PAIRS, **more)


def audited(folder, rows):
    rubric = {"name": "r", "criteria": [{"id": "better", "question": "Which?", "design": "pairwise"}]}
    judges = [{"name": "slot", "type": "column", "column": "AB", "swapped": "BA"}]
    source = {"columns": {"output_a": "a", "output_b": "b"}}
    return requal.run(make_project(folder / "p", rows, source=source, rubric=rubric, judges=judges))


def test_a_project_that_swapped_only_some_pairs_is_held_to_those(tmp_path):
    rows = [row | ({"BA": ""} if n % 4 else {}) for n, row in enumerate(pairs(20, 20))]
    result = audited(tmp_path, rows).result("slot")
    assert (result.other_order.numerator, result.other_order.denominator, result.role) == (5, 100, "monitoring")


def test_compare_and_a_project_count_each_pair_once_and_hold_a_judge_to_both_orders(tmp_path):
    rows = list(pairs(wrong_ab=20, wrong_ba=120))
    project, table = audited(tmp_path, rows), compared(tmp_path, rows)
    assert (table.rows, table.pairs) == (800, 400)
    for result in (project.result("slot"), table.result("slot")):
        assert (result.agreement.numerator, result.agreement.denominator) == (380, 400)
        assert (result.other_order.numerator, result.other_order.denominator) == (120, 400)
        unmet = [part.name for part in result.requirements("monitoring") if part.status != "met"]
        assert (result.role, unmet) == ("diagnostic", ["other_order"])


@pytest.mark.parametrize(("second", "role"), [({}, "monitoring"), ({"BA": ""}, "diagnostic")])
def test_no_verdict_in_the_other_order_is_no_right_one(tmp_path, second, role):
    assert compared(tmp_path, [row | second for row in pairs(20, 20)]).result("slot").role == role


def test_pairs_that_are_sliced_by_order_count_twice_and_the_notes_say_so(tmp_path):
    audit = compared(tmp_path, pairs(20, 120), slices="order")
    assert [result.agreement.numerator for result in audit.results] == [660, 380, 280]
    assert any("A project counts each pair once" in note for note in audit.notes)


def test_a_report_on_pairs_shows_the_order_and_has_no_passes_or_failures(tmp_path, browser):
    audit = compared(tmp_path, pairs(20, 10), input="input", text="a", text_b="b")
    with open_file(audit.to_html(tmp_path / "report.html"), browser) as visit:
        visit.page.fill("input[name=search]", "question 15")
        assert " ".join(visit.page.inner_text("#cases > li:visible").split()).endswith(
            "slot said A; the label is B. It was shown answer A first. In the other order it said B. "
            "p15 Input Question 15 Answer A One 15 Answer B Two 15"
        )
        sections = " ".join(visit.page.locator("section:not(#authority)").all_text_contents())
        assert "380 of 400" in sections and "800" not in sections
        assert re.findall(r"\b(?:pass|fail|false).{0,30}", sections, re.IGNORECASE) == []


@pytest.mark.parametrize(("given", "mark"), [({}, 4), ({"pass_at": 3}, 3)])
def test_a_report_on_ratings_states_the_pass_mark_and_draws_it(tmp_path, browser, given, mark):
    rows = [{"label": label, "rater": rating} for label in range(1, 6) for rating in range(1, 6)]
    table = write_csv(tmp_path / "t.csv", rows)
    audit = requal.compare(table, label="label", judges="rater", design="ordinal", **given)
    assert (audit.result("rater").pass_at, audit.pass_mark_assumed) == (mark, not given)
    kinds = {kind: count.items for kind, count in audit.result("rater").differing.items()}
    assert kinds == {"false_pass": 6, "false_block": 6, "differs": 8}
    with open_file(audit.to_html(tmp_path / "report.html"), browser) as visit:
        told = visit.page.inner_text("#confusion")
        assert f"the pass mark is {mark}" in told and ("assumed" in told) == (not given)
        heavy = """(cells, side) => cells.filter((cell) => getComputedStyle(cell)[`border${side}Width`] === "3px")
            .map((cell) => cell.textContent)"""
        assert visit.page.locator(".matrix th[scope=col]").evaluate_all(heavy, "Left") == [str(mark)]
        assert visit.page.locator(".matrix th[scope=row]").evaluate_all(heavy, "Top") == [str(mark)]


def test_compare_says_under_its_headline_which_pass_mark_it_assumed(tmp_path):
    table = write_csv(tmp_path / "t.csv", [{"label": n, "rater": n} for n in range(1, 6)])
    printed = command("compare", table, "--label", "label", "--judge", "rater", "--design", "ordinal").stdout
    opening = " ".join(printed.splitlines()[:3])
    assert "4 or more" in opening and "assumed" in opening


def test_a_kappa_just_below_zero_has_no_sign(tmp_path):
    counts = {("fail", "fail"): 99, ("fail", "pass"): 100, ("pass", "fail"): 100, ("pass", "pass"): 100}
    rows = [{"label": label, "coin": verdict} for (label, verdict), n in counts.items() for _ in range(n)]
    audit = requal.compare(table := write_csv(tmp_path / "t.csv", rows), label="label", judges="coin")
    assert -0.005 < audit.result("coin").kappa.value < 0
    printed = command("compare", table, "--label", "label", "--judge", "coin").stdout
    for text in (printed, audit.to_markdown(), audit.to_html(tmp_path / "report.html").read_text()):
        assert "0.00" in text and "-0.00" not in text
