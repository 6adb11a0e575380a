"""The measures that only some designs have, and those across judges. They need no project."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from requal.measures.calibration import measure_calibration, probability_sources
from requal.measures.evidence import Evidence, Subject
from requal.measures.ordinal import measure_orders, measure_ordinal
from requal.measures.paired import MOST_JUDGES, compare_two, error_overlap, side_by_side
from requal.measures.rates import at_threshold
from requal.records.design_figures import Choice, Outlook, Projection
from requal.records.figures import Metrics
from requal.stats.tally import Tally


def measure_designs(
    evidence: Evidence, pooled: Mapping[Subject, Tally], prevalences: Sequence[float], metrics: Metrics
) -> None:
    """Add to `metrics`, which holds the figures of each slice already."""
    pooled = {subject: tally for subject, tally in pooled.items() if len(tally.unit)}
    sources = probability_sources(evidence)
    for subject, tally in pooled.items():
        scale = evidence.scales[subject.criterion]
        if scale.design == "ordinal":
            metrics.ordinals.append(measure_ordinal(evidence, subject, tally))
        if subject in sources and (calibration := measure_calibration(evidence, subject, sources[subject], tally)):
            metrics.calibrations.append(calibration)
        if scale.design != "pairwise":
            if outlook := _outlook(subject, at_threshold(tally, scale), prevalences):
                metrics.outlooks.append(outlook)
        elif orders := measure_orders(evidence, subject, tally.max_weight):
            metrics.orders.append(orders)
    for criterion, max_weight in {subject.criterion: tally.max_weight for subject, tally in pooled.items()}.items():
        _across_judges(evidence, criterion, max_weight, metrics)


def _across_judges(evidence: Evidence, criterion: str, max_weight: float, metrics: Metrics) -> None:
    kappas = {f.judge: f.kappa.value or 0 for f in metrics.figures if f.criterion == criterion and not f.slice}
    best = sorted(kappas, key=lambda judge: -kappas[judge])[:MOST_JUDGES]
    choice = Choice(criterion=criterion, comparisons=[])
    if len(best) > 1:
        tally, marks = side_by_side(evidence, criterion, [judge for judge in kappas if judge in best], max_weight)
        for first, second in combinations(marks, 2):
            choice.comparisons.append(compare_two(tally, first, second))
            metrics.overlaps.append(error_overlap(tally, criterion, first, second))
    metrics.choices.append(choice)


def _outlook(subject: Subject, binary: Tally, prevalences: Sequence[float]) -> Outlook | None:
    """None unless both classes are labelled."""
    escape, accepted = (binary.rate(binary.verdict == 1, binary.label == label) for label in (0, 1))
    if escape is None or accepted is None:
        return None
    projections = [
        Projection(
            prevalence=prevalence,
            false_passes_per_1000=1000 * prevalence * escape.value,
            false_passes_per_1000_upper=1000 * prevalence * escape.upper(),
            contamination=prevalence * escape.value / passed if passed else None,
            review_load=1 - passed,
        )
        for prevalence in sorted(set(prevalences))
        for passed in [prevalence * escape.value + (1 - prevalence) * accepted.value]
    ]
    return Outlook(**subject.scope, projections=projections)
