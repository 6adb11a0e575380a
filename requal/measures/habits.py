"""What a judge does beside being right or wrong: length, repeats, order, and failing with the system."""

import numpy as np

from requal.measures.evidence import Evidence, Subject
from requal.measures.rates import at_threshold
from requal.records.base import Measure
from requal.records.figures import Habits
from requal.stats.association import correlation_interval
from requal.stats.tally import Tally


def measure_habits(evidence: Evidence, subject: Subject, tally: Tally) -> Habits:
    """`tally` is the judge's pooled one."""
    scope = {"judge": subject.judge, "criterion": subject.criterion}
    binary = at_threshold(tally, evidence.scales[subject.criterion])
    decided = (binary.verdict < 2) & (evidence.scales[subject.criterion].design != "pairwise")
    wrong, failure = binary.label != binary.verdict, binary.label == 0
    correlations = evidence.focus(subject).first("measures/correlations")

    def correlation(name: str, undefined: str) -> Measure:
        return Measure.of(
            correlation_interval(correlations[name], binary.clusters(decided)), correlations["n_items"], undefined
        )

    regraded = evidence.db.rows("measures/regraded", **scope) if evidence.has_repeats else []
    again = {row["contrast"]: row for row in regraded}
    no_length = "it needs outputs of different lengths, some passing and some failing"
    return Habits(
        **scope,
        length_correlation=correlation("length_with_verdict", no_length),
        label_length_correlation=correlation("length_with_label", no_length),
        repeat_consistency=_share(again.get("repeat"), "n_same", "no item was graded twice"),
        order_flips=_share(again.get("order"), "n_changed", "no pair was decided in both orders"),
        error_given_failure=Measure.share(binary, wrong, decided & failure, "the judge decided no labelled failure"),
        error_given_pass=Measure.share(binary, wrong, decided & ~failure, "the judge decided no labelled pass"),
        error_phi=correlation("error_with_failure", "the judge or the system never failed, or always did"),
    )


def _share(by_cluster: dict[str, list[int]] | None, events: str, empty: str) -> Measure:
    if by_cluster is None:
        return Measure(numerator=0, reason=empty)
    hits = np.array(by_cluster[events], dtype=float)
    return share_by_cluster(hits, np.add(by_cluster["n_same"], by_cluster["n_changed"]) - hits, empty)


def share_by_cluster(
    events: np.ndarray,
    others: np.ndarray,
    empty: str,
    cluster: np.ndarray | None = None,
    weight: np.ndarray | None = None,
    max_weight: float = 1,
) -> Measure:
    """A rate from each row's counts of events and non-events. By default each row is a cluster of weight 1."""
    counts = np.r_[events, others].astype(float)
    row_unit = np.arange(len(events)) if cluster is None else np.unique(cluster, return_inverse=True)[1]
    unit, is_event = np.tile(row_unit, 2), np.arange(len(counts)) < len(events)
    weights = counts if weight is None else counts * np.tile(weight, 2)
    tally = Tally(unit, unit * 0, unit * 0, counts, weights, np.ones(len(events)), max_weight)
    return Measure.share(tally, is_event, counts > 0, empty)
