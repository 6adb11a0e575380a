"""Candidates that need no new call: thresholds, and panels and cascades of the judges that are graded already."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, combinations_with_replacement, permutations
from typing import Any

import numpy as np

from requal.config.judges import ColumnJudge, Judge
from requal.judges.combine import panel
from requal.judges.jobs import BASELINE, Judgment
from requal.scale import ABSTAIN, Scale
from requal.stats.bands import cheapest_band, cut_before
from requal.stats.tally import Mask
from requal.tuning.cases import Answers, Cases
from requal.tuning.objective import Candidate, Objective

MOST_MEMBERS = 10
"""Of more judges, the cheapest so many are combined."""
CUTS_ALONE, CUTS_IN_CASCADE = 30, 7
LEAST_SCORED = 0.9
"""The share of a judge's decisions that must come with a score, for thresholds to be tried."""

ScoreBand = tuple[float, float]


def combined(
    cases: Cases, objective: Objective, members: Sequence[Judge], copy_of: Callable[[Judge], dict[str, Any]]
) -> Iterator[Candidate]:
    """`copy_of` gives the entry of a judge that answers as the given one does."""
    judges = sorted(members, key=lambda judge: objective.cost(cases, cases.answers[judge.name]))[:MOST_MEMBERS]
    scored = [judge for judge in judges if has_scores(cases, judge.name)]
    for judge in scored:
        entry = copy_of(judge)
        for band in _bands(cases, objective, judge.name, CUTS_ALONE):
            rule, answer = (
                {"thresholds": _written(band)},
                partial(_with_thresholds, judge.name, entry.get("thresholds"), band),
            )
            yield Candidate(entry | rule, f"{judge.name} {_told(band)}", answer, 1 + (band[0] < band[1]))
    if cases.scale.design == "claims":  # A panel decides claim by claim, and these verdicts are on whole items.
        return
    names = [judge.name for judge in judges]
    yield from _panels(names)
    for first, last in permutations(names, 2):
        yield from (_cascade(first, last, stop_on) for stop_on in _endings(cases, first))
    for judge in (judge for judge in scored if not isinstance(judge, ColumnJudge) or judge.score):
        for band in _bands(cases, objective, judge.name, CUTS_IN_CASCADE):
            if band[0] < band[1]:
                yield from (_cascade(judge.name, last, None, band) for last in names if last != judge.name)


def has_scores(cases: Cases, judge: str) -> bool:
    answers = cases.answers[judge]
    decided = answers.outcome < len(cases.scale.decisions)
    scored = np.isfinite(answers.score[decided]).sum()
    return cases.scale.design in ("pointwise", "claims") and bool(scored > 0 and scored >= LEAST_SCORED * decided.sum())


def _bands(cases: Cases, objective: Objective, judge: str, count: int) -> list[ScoreBand]:
    """Between any two of `count` evenly spaced cuts, and those that would be best were there no limits."""
    scores, costs = cases.answers[judge].score, objective.costs
    known = np.isfinite(scores)
    distinct, scored = np.unique(scores[known]), (scores[known], ~cases.failure[known], cases.weight[known])
    places = np.searchsorted(distinct, np.quantile(scores[known], np.linspace(0, 1, count), method="lower"))
    cuts = {
        cut_before(distinct, place) for place in (places if len(distinct) > count else range(len(distinct))) if place
    }
    for review in (costs.review, costs.false_pass + costs.false_block):
        cuts |= set(cheapest_band(*scored, false_pass=costs.false_pass, false_block=costs.false_block, review=review))
    return list(combinations_with_replacement(sorted(cut for cut in cuts | {0.0} if cut <= 1), 2))


def _written(band: ScoreBand) -> dict[str, float]:
    return {"fail_below": band[0], "pass_from": band[1]}


def _told(band: ScoreBand) -> str:
    between = f" and a person's review from {band[0]:g} to there" if band[0] < band[1] else ""
    return f"with a pass from the score {band[1]:g} up{between}"


def _banded(answers: Answers, band: ScoreBand, scale: Scale, among: Mask) -> Answers:
    low, high = band
    by_score = np.where(answers.score < low, 0, np.where(answers.score >= high, 1, scale.outcomes.index(ABSTAIN)))
    return replace(answers, outcome=np.where(among, by_score, answers.outcome))


def _with_thresholds(judge: str, own: Mapping[str, float] | None, band: ScoreBand, cases: Cases) -> Answers:
    """The new thresholds replace the judge's own, so they also decide what those left to a person."""
    answers, levels = cases.answers[judge], len(cases.scale.decisions)
    low, high = (own["fail_below"], own["pass_from"]) if own else (0, 0)
    between = (answers.outcome == levels) & (answers.score >= low) & (answers.score < high)
    return _banded(answers, band, cases.scale, (answers.outcome < levels) | between)


def _panels(names: Sequence[str]) -> Iterator[Candidate]:
    groups = [(group, "unanimous") for size in (2, 3) for group in combinations(names, size)]
    groups += [(group, "majority") for group in (*combinations(names, 3), *combinations(names[:6], 5))]
    for group, rule in groups:
        listed = f"{', '.join(group[:-1])} and {group[-1]}"
        told = (
            f"{listed} together, with a person's review where they differ"
            if rule == "unanimous"
            else f"the majority of {listed}"
        )
        yield Candidate(
            {"type": "panel", "members": list(group), "rule": rule}, told, partial(_paneled, group, rule), len(group)
        )


def _paneled(members: Sequence[str], rule: str, cases: Cases) -> Answers:
    parts, shape = [cases.answers[name] for name in members], (len(cases.scale.outcomes),) * len(members)
    patterns, pattern = np.unique(np.ravel_multi_index([part.outcome for part in parts], shape), return_inverse=True)
    rulings = [_ruling(cases.scale, rule, said) for said in zip(*np.unravel_index(patterns, shape), strict=True)]
    calls, price = sum(part.calls for part in parts), sum(part.price for part in parts)
    return replace(
        parts[0], outcome=np.array(rulings, dtype=np.int64)[pattern], calls=np.asarray(calls), price=np.asarray(price)
    )


@cache
def _ruling(scale: Scale, rule: str, said: tuple[int, ...]) -> int:
    members = [Judgment("", "", "", "", BASELINE, 0, scale.outcomes[position]) for position in said]
    return scale.outcomes.index(panel(members, scale, rule).verdict)


def _endings(cases: Cases, first: str) -> Iterator[tuple[str, ...] | None]:
    """The first judge's word is final on any decision, on a failure alone, or on a pass alone."""
    decisions, failing = cases.scale.decisions, len(cases.scale.failing)
    if (cases.answers[first].outcome >= len(decisions)).any():  # else that cascade is the first judge over again
        yield None
    if failing:
        yield from (decisions[:failing], decisions[failing:])


def _cascade(first: str, last: str, stop_on: tuple[str, ...] | None, band: ScoreBand | None = None) -> Candidate:
    stage: dict[str, Any] = {"judge": first}
    if band:
        stage["band"], handed_on = _written(band), f"it scores from {band[0]:g} to {band[1]:g}"
    elif stop_on:
        stage["stop_on"], handed_on = list(stop_on), f"it does not answer {' or '.join(stop_on)}"
    else:
        handed_on = "it cannot decide"
    config = {"type": "cascade", "stages": [stage, {"judge": last}]}
    answer = partial(_cascaded, first, last, stop_on, band)
    return Candidate(config, f"{first}, then {last} where {handed_on}", answer, 4 if band else 2)


def _cascaded(first: str, last: str, stop_on: tuple[str, ...] | None, band: ScoreBand | None, cases: Cases) -> Answers:
    opening, closing, scale = cases.answers[first], cases.answers[last], cases.scale
    if band:
        opening = _banded(opening, band, scale, opening.outcome < len(scale.decisions))
    is_final = np.array([outcome in (stop_on or scale.decisions) for outcome in scale.outcomes])
    seen = ~cases.high_risk  # A high-risk item goes straight to the last stage.
    stops = is_final[opening.outcome] & seen
    return replace(
        closing,
        outcome=np.where(stops, opening.outcome, closing.outcome),
        calls=np.where(seen, opening.calls, 0) + np.where(stops, 0, closing.calls),
        price=np.where(seen, opening.price, 0) + np.where(stops, 0, closing.price),
    )
