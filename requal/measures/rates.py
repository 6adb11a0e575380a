"""The measures of one judge on one slice, from its tally."""

from typing import Any

import numpy as np

from requal.records.base import Measure
from requal.scale import Scale
from requal.stats.agreement import kappa, nominal_distances, quadratic_distances
from requal.stats.tally import Floats, Tally

CLASS_MEASURES = (
    "false_pass",
    "escape",
    "contamination",
    "false_block",
    "prevalence",
    "precision",
    "recall",
    "failures_decided",
    "automatic_acceptance",
    "review_load",
)
NO_LABELS = "no item is labelled"
NONE_DECIDED = "no item has both a label and a decision"


def slice_measures(tally: Tally, scale: Scale) -> dict[str, Any]:
    """The fields of `Figures` that come from counts."""
    levels = len(scale.decisions)
    everything, decided = tally.everything, tally.verdict < levels
    fields = {
        "clusters": tally.clusters(decided),
        "basis": tally.clusters(everything if scale.design == "pairwise" else tally.label < len(scale.failing)),
        "confusion": _confusion(tally, scale),
        "agreement": agreement(tally, levels),
        "kappa": kappa_measure(tally, nominal_distances(levels)),
        "coverage": Measure.share(tally, decided, everything, NO_LABELS),
        "abstention_rate": Measure.share(tally, tally.verdict == levels, everything, NO_LABELS),
        "error_rate": Measure.share(tally, tally.verdict == levels + 1, everything, NO_LABELS),
    }
    if scale.design == "pairwise":
        return fields | dict.fromkeys(CLASS_MEASURES, Measure(reason="a preference has no pass or fail"))
    binary = at_threshold(tally, scale)
    if scale.design == "ordinal":
        fields["agreement_at_threshold"] = agreement(binary, 2)
        fields["kappa_at_threshold"] = kappa_measure(binary, nominal_distances(2))
        fields["quadratic_kappa"] = quadratic_kappa(tally, scale)
    return fields | _class_measures(binary)


def error_share(tally: Tally, scale: Scale) -> Measure:
    """The headline: false passes, or for pairs the disagreements."""
    if scale.design != "pairwise":
        return _class_measures(at_threshold(tally, scale), only="false_pass")["false_pass"]
    return Measure.share(tally, tally.label != tally.verdict, tally.verdict < len(scale.decisions), NONE_DECIDED)


def at_threshold(tally: Tally, scale: Scale) -> Tally:
    """On the scale fail, pass, abstain, error."""
    return tally.recoded(np.array([*(int(level not in scale.failing) for level in scale.decisions), 2, 3]))


def agreement(tally: Tally, levels: int) -> Measure:
    decided = (tally.label < levels) & (tally.verdict < levels)
    return Measure.share(tally, tally.label == tally.verdict, decided, NONE_DECIDED, prefer_wilson=True)


def kappa_measure(tally: Tally, distances: Floats) -> Measure:
    items = tally.items((tally.label < len(distances)) & (tally.verdict < len(distances)))
    if not items:
        return Measure(reason=NONE_DECIDED)
    return Measure.of(kappa(tally, distances), items, "both sides gave one and the same answer throughout")


def quadratic_kappa(tally: Tally, scale: Scale) -> Measure:
    return kappa_measure(tally, quadratic_distances(np.array(scale.decisions, dtype=float)))


def _class_measures(tally: Tally, only: str | None = None) -> dict[str, Measure]:
    failure, good = tally.label == 0, tally.label == 1
    blocked, passed, decided = tally.verdict == 0, tally.verdict == 1, tally.verdict < 2
    no_failure, none_decided = "no item is labelled a failure", "the judge decided no labelled failure"
    definitions = {
        "false_pass": (passed, failure & decided, none_decided if failure.any() else no_failure),
        "escape": (passed, failure, no_failure),
        "contamination": (failure, passed, "the judge passed no labelled item"),
        "false_block": (blocked, good & decided, "the judge decided no labelled pass"),
        "prevalence": (failure, failure | good, NO_LABELS),
        "precision": (failure, blocked, "the judge failed no labelled item"),
        "recall": (blocked, failure & decided, none_decided if failure.any() else no_failure),
        "failures_decided": (decided, failure, no_failure),
        "automatic_acceptance": (passed, failure | good, NO_LABELS),
        "review_load": (~passed, failure | good, NO_LABELS),
    }
    return {name: Measure.share(tally, *cells) for name, cells in definitions.items() if only in (None, name)}


def _confusion(tally: Tally, scale: Scale) -> dict[str, dict[str, int]]:
    counts = np.zeros((len(scale.decisions), len(scale.outcomes)), dtype=int)
    np.add.at(counts, (tally.label, tally.verdict), np.rint(tally.count * tally.copies[tally.unit]).astype(int))
    return {
        label: dict(zip(scale.outcomes, row, strict=True))
        for label, row in zip(scale.decisions, counts.tolist(), strict=True)
    }
