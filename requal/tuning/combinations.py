"""Candidates that need no new call: thresholds, and panels and cascades of the judges that are graded already."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, combinations_with_replacement, pairwise

import numpy as np

from requal.config.judges import PERSON, ColumnJudge, Judge
from requal.judges.combine import panel
from requal.judges.jobs import BASELINE, Judgment
from requal.scale import FAIL, Scale
from requal.stats.bands import cheapest_band, cut_before
from requal.tuning.cases import Answers, Cases
from requal.tuning.entries import Entry
from requal.tuning.objective import Candidate, Objective

MOST_MEMBERS = 10
"""Of more judges, the cheapest so many are combined."""
CUTS_ALONE, CUTS_IN_CASCADE = 30, 7
LEAST_SCORED = 0.9
"""The share of a judge's decisions that must come with a score, for thresholds to be tried."""

MOST_REFINEMENTS, WORTH_REFINING = 3, 0.9
"""A cascade gets one more stage or band only if that cuts its cost to this share. Less is likely to be luck."""

ScoreBand = tuple[float, float]


def combined(
    cases: Cases, objective: Objective, members: Sequence[Judge], copy_of: Callable[[Judge], Entry | None]
) -> Iterator[Candidate]:
    """`copy_of` gives the entry of a judge that answers as the given one does, if it could have thresholds."""
    judges = sorted(members, key=lambda judge: objective.cost(cases, cases.answers[judge.name]))[:MOST_MEMBERS]
    scored = [judge for judge in judges if has_scores(cases, judge.name)]
    for judge in scored:
        if (entry := copy_of(judge)) is not None:
            for band in _bands(cases, objective, judge.name, CUTS_ALONE):
                config, answer = entry | {"thresholds": _written(band)}, partial(_with_thresholds, judge.name, band)
                yield Candidate(config, f"{judge.name} {_told(band)}", answer, 1 + (band[0] < band[1]), [judge.name])
    if cases.scale.design == "claims":  # A panel decides claim by claim, and these verdicts are on whole items.
        return
    yield from _panels([judge.name for judge in judges])
    bands: dict[str, list[ScoreBand]] = {judge.name: [] for judge in judges}
    for judge in (judge for judge in scored if not isinstance(judge, ColumnJudge) or judge.score):
        bands[judge.name] = _bands(cases, objective, judge.name, CUTS_IN_CASCADE)
    yield from _cascades(cases, objective, bands)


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
    between = f", a failure below {band[0]:g} and a person's review in between" if band[0] < band[1] else ""
    return f"with a pass from the score {band[1]:g} up{between}"


def _with_thresholds(judge: str, band: ScoreBand, cases: Cases) -> Answers:
    return cases.answers[judge].banded(*band, cases.scale, anew=True)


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
            {"type": "panel", "members": list(group), "rule": rule},
            told,
            partial(_paneled, group, rule),
            len(group),
            group,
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


def _cascades(cases: Cases, objective: Objective, bands: Mapping[str, Sequence[ScoreBand]]) -> Iterator[Candidate]:
    """Every pair of judges. The best is then refined a step at a time, by a stage in front or a band at the end."""
    openings = [stage for judge in bands for stage in _openings(cases, judge, bands[judge])]
    ends = [judge for judge in bands if judge != PERSON]  # As a last stage, that name would mean a person.
    pairs = [_cascade([first, {"judge": last}]) for first in openings for last in ends if last != first["judge"]]
    yield from pairs
    best = objective.best(cases, pairs)
    for _ in range(MOST_REFINEMENTS):
        if best is None:
            return
        *early, last = stages = best.candidate.config["stages"]
        refined = [[first, *stages] for first in openings if all(first["judge"] != stage["judge"] for stage in stages)]
        refined += [[*early, last | {"band": _written(band)}] for band in bands[last["judge"]]]
        better = objective.best(cases, map(_cascade, refined))
        if best := better if better and better.cost < WORTH_REFINING * best.cost else None:
            yield best.candidate


def _openings(cases: Cases, judge: str, bands: Sequence[ScoreBand]) -> Iterator[Entry]:
    """A stage whose word is final on any decision, on a failure alone, on a pass alone, or outside a band."""
    decisions, failing = list(cases.scale.decisions), len(cases.scale.failing)
    if (cases.answers[judge].outcome >= len(decisions)).any():  # else the next stage would never be asked
        yield {"judge": judge}
    if failing:
        yield from ({"judge": judge, "stop_on": final} for final in (decisions[:failing], decisions[failing:]))
    for band in bands:
        yield {"judge": judge, "band": _written(band)} | ({} if band[0] < band[1] else {"stop_on": [FAIL]})


def _cascade(stages: Sequence[Entry]) -> Candidate:
    told = stages[0]["judge"]
    for before, stage in pairwise(stages):
        told += f", then {stage['judge']} where {before['judge']} {_hands_on(before)}"
    if band := stages[-1].get("band"):
        told += f", {_told((band['fail_below'], band['pass_from']))}"
    names = [stage["judge"] for stage in stages]
    parts = sum(3 if "band" in stage else 1 for stage in stages)
    return Candidate({"type": "cascade", "stages": stages}, told, partial(_cascaded, stages), parts, names)


def _hands_on(stage: Entry) -> str:
    if band := stage.get("band"):
        return f"scores from {band['fail_below']:g} " + ("up" if "stop_on" in stage else f"to {band['pass_from']:g}")
    return f"does not answer {' or '.join(stage['stop_on'])}" if "stop_on" in stage else "cannot decide"


def _cascaded(stages: Sequence[Entry], cases: Cases) -> Answers:
    (stage, *later), scale = stages, cases.scale
    own = cases.answers[stage["judge"]]
    if band := stage.get("band"):
        own = own.banded(band["fail_below"], band["pass_from"], scale)
    if not later:
        return own
    rest = _cascaded(later, cases)
    is_final = np.array([outcome in stage.get("stop_on", scale.decisions) for outcome in scale.outcomes])
    seen = ~cases.high_risk  # A high-risk item goes straight to the last stage.
    stops = is_final[own.outcome] & seen
    return replace(
        rest,
        outcome=np.where(stops, own.outcome, rest.outcome),
        calls=np.where(seen, own.calls, 0) + np.where(stops, 0, rest.calls),
        price=np.where(seen, own.price, 0) + np.where(stops, 0, rest.price),
    )
