"""The product's own failure rate, as `compare` and a run give it."""

import random

import pytest

import requal
from support.monitoring import NO_PROBES, model_project
from support.projects import command, command_json, make_project, stored, sums, write_csv
from support.provider import Status
from support.sealing import configure


def table(cells):
    """`cells` maps a label and a verdict to a number of rows."""
    return [
        {"label": label, "judge": verdict, "w": 19} for (label, verdict), count in cells.items() for _ in range(count)
    ]


def rate_of(tmp_path, rows, **options):
    return requal.compare(write_csv(tmp_path / "t.csv", rows), label="label", judges="judge", **options).results[0]


LABELLED = {("fail", "fail"): 18, ("pass", "fail"): 2, ("fail", "pass"): 2, ("pass", "pass"): 78}
UNLABELLED = {("", "fail"): 230, ("", "pass"): 670}


def test_each_verdict_has_its_share_from_all_rows_and_its_failure_rate_from_the_labels(tmp_path):
    result = rate_of(tmp_path, table(LABELLED | UNLABELLED))
    rate, alone = result.failure_rate, result.prevalence
    assert rate.value == pytest.approx(0.25 * 18 / 20 + 0.75 * 2 / 80)
    assert rate.upper - rate.lower < 0.85 * (alone.upper - alone.lower)
    assert (rate.denominator, rate.verdicts, rate.assumes_random) == (100, 900, True)
    same_rate = {
        ("fail", "fail"): round(rate.worth * rate.value),
        ("pass", "pass"): round(rate.worth * (1 - rate.value)),
    }
    plain = rate_of(tmp_path, table(same_rate)).failure_rate
    assert plain.upper - plain.lower == pytest.approx(rate.upper - rate.lower, rel=0.02)
    assert plain.worth == plain.denominator


def test_undecided_verdicts_bias_nothing(tmp_path):
    """It abstains on most failures. A fifth of the rows fail, and the labels are a tenth of each kind."""
    labelled = {("fail", "abstain"): 12, ("fail", ""): 3, ("fail", "fail"): 5, ("pass", "pass"): 80}
    rows = table(labelled | {("", verdict): 9 * count for (_, verdict), count in labelled.items()})
    rate = rate_of(tmp_path, rows).failure_rate
    assert rate.uses_verdicts and rate.value == pytest.approx(0.2)


def test_a_useless_judge_leaves_the_labels_alone(tmp_path):
    cells = {("fail", "fail"): 10, ("pass", "fail"): 40, ("fail", "pass"): 10, ("pass", "pass"): 40}
    result = rate_of(tmp_path, table(cells | {("", "fail"): 450, ("", "pass"): 450}))
    assert (result.failure_rate.upper, result.failure_rate.worth) == (result.prevalence.upper, 100)


def test_labels_on_the_judges_fails_alone_do_not_pass_for_the_whole(tmp_path):
    rate = rate_of(tmp_path, table({("fail", "fail"): 45, ("pass", "fail"): 5, ("", "pass"): 950})).failure_rate
    assert rate.lower < 0.1 and rate.upper > 0.9


def test_doubtful_items_are_failures_in_the_upper_bound(tmp_path):
    plain, doubted, failed = (
        rate_of(tmp_path, table(LABELLED | UNLABELLED | more)).failure_rate
        for more in ({("", "pass"): 678}, {("abstain", "pass"): 8}, {("fail", "pass"): 10})
    )
    assert doubted.value == pytest.approx(plain.value)
    assert doubted.upper == pytest.approx(failed.upper) and doubted.upper > plain.upper + 0.05


def test_copies_in_a_cluster_add_no_certainty(tmp_path):
    rows = [row | {"question": n} for n, row in enumerate(table(LABELLED | UNLABELLED))]
    once, copied = (rate_of(tmp_path, rows * n, cluster="question").failure_rate for n in (1, 4))
    assert (copied.lower, copied.upper) == pytest.approx((once.lower, once.upper))


def test_weights_count_and_a_table_that_is_itself_a_sample_is_not_taken_for_the_whole(tmp_path):
    easy, hard = table({("pass", "pass"): 40, ("fail", "fail"): 10}), table({("fail", "pass"): 10})
    labelled = easy + [row | {"w": 5} for row in hard]
    rest = table({("", "fail"): 180, ("", "pass"): 760})
    whole = rate_of(tmp_path, labelled + rest, weight="w").failure_rate
    assert whole.value == pytest.approx(0.24) and whole.verdicts == 940 and not whole.assumes_random
    sample = rate_of(tmp_path, labelled + rest[:70], weight="w").failure_rate
    assert sample.value == pytest.approx(0.24) and not sample.uses_verdicts


def test_of_very_many_verdicts_a_random_sample_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("requal.measures.failure_rates.ENOUGH_VERDICTS", 0)
    rate = rate_of(tmp_path, table(LABELLED | {("", "fail"): 7500, ("", "pass"): 22_500})).failure_rate
    assert (rate.verdicts, rate.unlabelled) == (pytest.approx(10_000, rel=0.05), 30_000)
    assert rate.value == pytest.approx(0.24375, abs=0.01)


def test_a_preference_has_no_failure_rate(tmp_path):
    rate = rate_of(tmp_path, table({("A", "A"): 30, ("B", "B"): 30, ("", "A"): 9}), design="pairwise").failure_rate
    assert rate.value is None and "preference" in rate.reason


def test_it_is_told_for_each_system_in_every_form(tmp_path):
    better = table({("fail", "fail"): 5, ("pass", "pass"): 95, ("", "fail"): 45, ("", "pass"): 855})
    rows = [row | {"system": "old"} for row in table(LABELLED | UNLABELLED)] + [r | {"system": "new"} for r in better]
    words = [
        "compare",
        write_csv(tmp_path / "t.csv", rows),
        "--label",
        "label",
        "--judge",
        "judge",
        "--system",
        "system",
    ]
    rates = {r["slice"].get("system"): r["failure_rate"] for r in command_json(*words)["results"]}
    assert (rates["old"]["value"], rates["new"]["value"]) == pytest.approx((0.24375, 0.05))
    worth = f"as tight as {rates[None]['worth']} labels alone"
    text = command(*words, "--html", tmp_path / "r.html").stdout
    assert worth in text and "drawn at random" in text and "the worst first: old 24.4%" in text
    opening, rest = (tmp_path / "r.html").read_text().split("</header>", 1)
    assert worth in opening and "24.4%" in rest


def partly_labelled(folder, provider, labels=60, items=600, **settings):
    rows = sums(items, start=1000, wrong_every=4)
    project = model_project(folder, provider, rows, **settings)
    chosen = random.Random(1).sample(rows, labels)
    write_csv(project / "labels.csv", [{"id": row["id"], "label": row["label"]} for row in chosen])
    return project


def graded(project):
    return {row["revision"] for row in stored(project, "judgments") if not row["variant"] and not row["error_cause"]}


def test_a_run_and_compare_agree_and_acceptance_items_are_left_out(tmp_path):

    rows = [row | cells for row, cells in zip(sums(1000), table(LABELLED | UNLABELLED), strict=True)]
    sources = [{"path": "items.csv"}, {"path": "held.csv", "split": "acceptance"}]
    judges = [{"name": "judge", "type": "column", "column": "judge"}]
    project = make_project(tmp_path / "p", rows, judges=judges, sources=sources)
    write_csv(project / "held.csv", [row | {"judge": "fail"} for row in sums(300, start=5000)])
    ran, compared = requal.run(project).result("judge").failure_rate, rate_of(tmp_path, rows).failure_rate
    assert ran.model_dump() == pytest.approx(compared.model_dump())


def test_a_paid_judge_grades_a_random_sample_within_its_allowance_and_only_once(tmp_path, provider):
    project = partly_labelled(tmp_path, provider, labels=40, traffic_sample=90)
    assert {line.step: line.calls for line in requal.estimate(project).estimates}["unlabelled"] == 90
    rate = requal.run(project).result("mini").failure_rate
    assert (len(graded(project)), rate.verdicts, rate.unlabelled) == (130, 90, 560)
    assert rate.lower < 0.25 < rate.upper and rate.worth > 40
    again = requal.run(project)
    assert (again.calls.made, again.steps["measure"], again.result("mini").failure_rate) == (0, "unchanged", rate)


def test_a_spent_budget_only_shortens_the_sample(tmp_path, provider):
    project = partly_labelled(tmp_path, provider, labels=32, budget={"calls": 70})
    audit = requal.run(project)
    assert (audit.status, audit.calls.made) == ("complete", 70)
    assert 20 < audit.result("mini").failure_rate.verdicts <= 38


def test_a_refused_key_stops_no_decision_and_another_models_verdicts_are_not_used(tmp_path, provider, model):
    project = partly_labelled(tmp_path, provider, labels=32, traffic_sample=0)
    assert requal.run(project).calls.made == 32
    configure(project, traffic_sample=20)
    provider.script = lambda asked: Status(401, "Incorrect API key")
    assert requal.run(project).status == "complete"
    provider.script, model.name = model, "adder-2"
    assert requal.run(project).result("mini").failure_rate.verdicts == 0


def test_a_judge_mended_on_the_labels_it_was_shown_gains_nothing_from_them(tmp_path):
    """It passes half of the failures, and is then told the answer to each item whose verdict could be seen."""
    code = (
        "def grade(packet):\n    n = int(packet.input.split()[2])\n"
        "    return 'fail' if n % 3 == 0 and (n % 2 or n in {}) else 'pass'\n"
    )
    rows = sums(900)
    project = make_project(
        tmp_path,
        [row | {"label": row["label"] if n < 180 else ""} for n, row in enumerate(rows)],
        code=code.format("[]"),
        judges=[{"name": "half", "type": "python", "function": "judges:grade"}],
        **NO_PROBES,
    )
    shown = [int(found.id[1:]) for found in requal.run(project).disagreements]
    (project / "judges.py").write_text(code.format(shown))
    rate = requal.run(project).result("half").failure_rate
    assert shown and rate.verdicts and rate.value == pytest.approx(1 / 3, abs=0.02)
