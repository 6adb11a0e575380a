"""Do a judge's probabilities mean what they say?"""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from requal.measures.evidence import Evidence, Subject
from requal.records.base import Measure
from requal.records.design_figures import Calibration, ReliabilityBin, RiskPoint
from requal.stats.means import clustered_mean
from requal.stats.ranks import auc
from requal.stats.tally import Floats, Integers, Mask, Tally

BINS = 10
CURVE_POINTS = 50

ProbabilitySource = Literal["score", "confidence"]


def probability_sources(evidence: Evidence) -> dict[Subject, ProbabilitySource]:
    """On a pass or fail question a stated confidence has already become a score."""
    given = {row["judge"]: row for row in evidence.db.rows("measures/with_probabilities")}
    sources: dict[Subject, ProbabilitySource] = {}
    for subject in (subject for subject in evidence.subjects if subject.judge in given):
        if evidence.scales[subject.criterion].design in ("pointwise", "claims") and given[subject.judge]["scores"]:
            sources[subject] = "score"
        elif given[subject.judge]["confidences"]:
            sources[subject] = "confidence"
    return sources


def measure_calibration(
    evidence: Evidence, subject: Subject, source: ProbabilitySource, labelled: Tally
) -> Calibration | None:
    """`labelled` is the judge's pooled tally. None if no labelled item has a probability."""
    rows = evidence.db.arrays("measures/probabilities", **subject.scope, source=source)
    if not (items := len(rows["unit"])):
        return None
    tally, stated = Tally.of(rows, labelled.max_weight), np.asarray(rows["probability"], dtype=float)
    if source == "score":
        happened = tally.label == evidence.scales[subject.criterion].decisions.index("pass")
        sureness, wrong = np.maximum(stated, 1 - stated), (stated >= 0.5) != happened
    else:
        happened = tally.label == tally.verdict
        sureness, wrong = stated, ~happened
    bin_of = np.minimum((stated * BINS + 1e-9).astype(int), BINS - 1)
    gaps = np.bincount(bin_of, tally.weight * (stated - happened))
    brier = clustered_mean(tally, (stated - happened) ** 2, tally.everything, least=0)
    return Calibration(
        **subject.scope,
        source=source,
        items=items,
        without=labelled.items(labelled.everything) - items,
        brier=Measure.of(brier, items, "no item has a probability"),
        ece=float(np.abs(gaps).sum() / tally.weight.sum()),
        auc=Measure.of(auc(tally, stated, happened), items, "it needs both outcomes"),
        reliability=list(_reliability(rows, bin_of, happened, labelled.max_weight)),
        risk_coverage=list(_risk_coverage(sureness, wrong, tally.weight, labelled.total(labelled.everything))),
    )


def _reliability(rows: dict[str, Any], bin_of: Integers, happened: Mask, max_weight: float) -> Iterator[ReliabilityBin]:
    for number in np.flatnonzero(np.bincount(bin_of)).tolist():
        inside = np.flatnonzero(bin_of == number)
        tally = Tally.of({name: column[inside] for name, column in rows.items()}, max_weight)
        yield ReliabilityBin(
            lower=number / BINS,
            upper=(number + 1) / BINS,
            stated=float(np.average(rows["probability"][inside], weights=tally.weight)),
            observed=Measure.share(tally, happened[inside], tally.everything, "the bin is empty"),
        )


def _risk_coverage(sureness: Floats, wrong: Mask, weights: Floats, total: float) -> Iterator[RiskPoint]:
    """Items without a probability are never covered."""
    levels, position = np.unique(-np.round(sureness, 12), return_inverse=True)
    covered, errors = (np.cumsum(np.bincount(position, values)) for values in (weights, weights * wrong))
    steps = np.searchsorted(covered, np.linspace(0, covered[-1], CURVE_POINTS)).clip(max=len(levels) - 1)
    for i in range(len(levels)) if len(levels) <= CURVE_POINTS else np.unique(steps).tolist():
        yield RiskPoint(confidence=-levels[i], coverage=min(1.0, covered[i] / total), risk=errors[i] / covered[i])
