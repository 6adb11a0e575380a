"""Figures computed apart from requal, on public data whose labels are the work of each paper's annotators."""

import numpy as np
import pytest

import requal
from requal.stats.sampling import raised_rates
from support.projects import read_csv
from support.published import HANNA, LLMBAR, NQ301
from support.tables import counts, tally_of


def test_nq301(public_data):
    table = public_data / "nq301" / "nq301.csv"
    audit = requal.compare(table, label="human", judges=list(NQ301), system="system", cluster="question")
    unclustered = requal.compare(table, label="human", judges=list(NQ301))
    for ranking in audit.rankings:
        result = audit.result(ranking.judge)
        rate, alone = result.false_pass, unclustered.result(ranking.judge).false_pass
        assert NQ301[ranking.judge] == (
            result.coverage.numerator,
            *(round(measure.value, 4) for measure in (result.agreement, result.kappa)),
            counts(rate),
            *(round(end, 4) for end in (rate.lower, rate.upper, alone.upper)),
            counts(result.false_block),
            ranking.reversed,
            ranking.top_by_judge,
        )
    assert len(audit.rankings) == 4
    own = audit.result("davinci", slice={"system": "davinci-zeroshot"}).false_pass
    assert (counts(own), round(own.lower, 4)) == ((35, 87), 0.2985)
    assert (audit.result("gpt4").role, audit.result("davinci").supports["monitoring"]) == (
        "monitoring",
        "not_qualified",
    )
    told = " ".join(next(answer for answer in audit.answers if answer.judge == "davinci").details)
    assert "on system=davinci-zeroshot it passes 35 of 87" in told
    assert "wrong winner: davinci-zeroshot, number 5 by the labels, which put EMDR2 first" in told


def test_nq301_labellers(public_data):
    audit = requal.compare(public_data / "nq301" / "nq301.csv", label=["annotator1", "annotator2"], judges="gpt4")
    (labellers,) = audit.labellers
    assert (round(labellers.pairs[0].kappa.value, 4), labellers.pairs[0].kappa.denominator) == (0.7248, 3548)
    assert labellers.judge_agreement["gpt4"] < labellers.agreement


def test_hannas_labellers_disagree_too_much_to_qualify_any_judge(public_data):
    columns = {"label": ["rater1", "rater2", "rater3"], "judges": "chatgpt", "criterion": "criterion"}
    audit = requal.compare(public_data / "hanna" / "ratings.csv", design="ordinal", cluster="prompt", **columns)
    found = {
        a.criterion: (round(a.alpha.value, 4), round(a.pairs[0].quadratic_kappa.value, 4)) for a in audit.labellers
    }
    assert found == HANNA
    assert {result.supports["diagnostic"] for result in audit.results} == {"not_qualified"}
    assert all("labellers disagree too much" in answer.details[0] for answer in audit.answers)


def test_llmbar(public_data):
    folder = public_data / "llmbar"
    columns = {"label": "label", "judges": "slot", "judge_column": "judge", "id": "id", "order": "order"}
    audit = requal.compare(
        folder / "verdicts.csv", labels_file=folder / "pairs.jsonl", design="pairwise", slices="order", **columns
    )
    right = {(r.judge, r.slice.get("order")): counts(r.agreement) for r in audit.results}
    found = {h.judge: (right[h.judge, "AB"], right[h.judge, "BA"], counts(h.order_flips)) for h in audit.habits}
    assert found == LLMBAR


@pytest.mark.parametrize("judge", ["gpt4", "exact_match"])
def test_samples_of_nq301_hold_the_full_false_pass_rate(public_data, judge):
    rows = read_csv(public_data / "nq301" / "nq301.csv")
    label, verdict = (np.array([["No", "Yes", ""].index(row[name]) for row in rows]) for name in ("human", judge))
    cluster = np.unique([row["question"] for row in rows], return_inverse=True)[1]
    truth, everything = (verdict[(label == 0) & (verdict < 2)] == 1).mean(), np.ones(len(rows), dtype=bool)
    intervals = []
    for seed in range(200):
        draws = np.random.default_rng(seed).random(len(rows))
        rates = raised_rates(draws, np.zeros(len(rows)), verdict, ~everything, [(everything, 400)])
        drawn = draws < rates
        tally = tally_of(label[drawn], verdict[drawn], cluster[drawn], 1 / rates[drawn], 1 / rates.min())
        rate = tally.rate(tally.verdict == 1, (tally.label == 0) & (tally.verdict < 2))
        intervals.append((rate.lower(), rate.upper()))
    lower, upper = np.array(intervals).T
    assert ((lower <= truth) & (truth <= upper)).mean() >= 0.95
    assert (upper - lower).mean() < 0.20
