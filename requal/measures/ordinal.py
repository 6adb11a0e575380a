"""What is measured of ratings and of pairs alone."""

from dataclasses import replace

import numpy as np

from requal.measures.evidence import Evidence, Subject
from requal.measures.rates import NONE_DECIDED
from requal.records.base import Measure
from requal.records.design_figures import Level, Orders, Ordinal
from requal.stats.agreement import krippendorff_alpha
from requal.stats.association import correlation_interval
from requal.stats.ranks import spearman
from requal.stats.tally import Tally


def measure_ordinal(evidence: Evidence, subject: Subject, tally: Tally) -> Ordinal:
    names = evidence.scales[subject.criterion].decisions
    decided = tally.verdict < len(names)
    total = tally.total(decided) or 1
    levels = [
        Level(
            level=name,
            labels=tally.items(labelled),
            verdicts=tally.items(judged),
            label_share=tally.total(labelled) / total,
            verdict_share=tally.total(judged) / total,
        )
        for i, name in enumerate(names)
        for labelled, judged in [(decided & (tally.label == i), tally.verdict == i)]
    ]
    rows = evidence.db.arrays("measures/ratings", **subject.scope)
    rho = spearman(rows["score"], rows["mean_level"], rows["weight"])
    ranks = correlation_interval(rho, len(np.unique(rows["cluster"])))
    return Ordinal(
        **subject.scope,
        levels=levels,
        alpha=_alpha(tally, len(names)),
        spearman=Measure.of(ranks, len(rows["score"]), "the judge or the raters gave one rating throughout"),
    )


def measure_orders(evidence: Evidence, subject: Subject, max_weight: float) -> Orders | None:
    """None if the order in which pairs were shown is unknown."""
    rows = evidence.db.arrays("measures/order_tally", **subject.scope)
    if not len(rows["unit"]):
        return None
    tally = Tally.of(rows, max_weight)
    decided = tally.verdict < len(evidence.scales[subject.criterion].decisions)
    shown_ab, shown_ba = (
        Measure.share(tally, tally.label == tally.verdict, decided & order, "no pair was decided in this order")
        for order in (~rows["swapped"], rows["swapped"])
    )
    return Orders(**subject.scope, shown_ab=shown_ab, shown_ba=shown_ba)


def _alpha(tally: Tally, levels: int) -> Measure:
    decided = tally.verdict < levels
    if not (items := tally.items(decided)):
        return Measure(reason=NONE_DECIDED)
    # Alpha reads the table's total as the number of answers, so the weights must average 1.
    to_items = items / tally.total(decided)
    unit, label, verdict, count, weight = (
        column[decided] for column in (tally.unit, tally.label, tally.verdict, tally.count, tally.weight)
    )
    both_ways = replace(
        tally,
        unit=np.tile(unit, 2),
        label=np.r_[label, verdict],
        verdict=np.r_[verdict, label],
        count=np.tile(count, 2),
        weight=np.tile(weight, 2).astype(float) * to_items,
        max_weight=tally.max_weight * to_items,
    )
    return Measure.of(krippendorff_alpha(both_ways, levels, ordinal=True), items, "every rating is the same")
