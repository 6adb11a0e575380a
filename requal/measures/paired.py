"""Judges side by side on the same items: who is better, and whether they err together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from requal.measures.evidence import Evidence
from requal.measures.rates import at_threshold
from requal.records.base import Measure
from requal.records.design_figures import ErrorOverlap, PairedComparison
from requal.scale import Scale
from requal.stats.association import correlation_interval
from requal.stats.means import clustered_mean
from requal.stats.tally import Mask, Tally

BITS = 5
"""Enough for a position on the longest scale."""
MOST_JUDGES = 12
"""As many verdicts as fit in one integer."""


@dataclass(frozen=True)
class Marks:
    """How one judge did on each cell of a tally. A rating is right when it is on the label's side of the pass mark."""

    judge: str
    decided: Mask
    wrong: Mask
    failure: Mask
    good: Mask

    @classmethod
    def of(cls, judge: str, tally: Tally, scale: Scale) -> "Marks":
        decided = tally.verdict < len(scale.decisions)
        if scale.design == "pairwise":
            return cls(judge, decided, decided & (tally.label != tally.verdict), ~tally.everything, ~tally.everything)
        binary = at_threshold(tally, scale)
        return cls(judge, decided, decided & (binary.label != binary.verdict), binary.label == 0, binary.label == 1)

    @property
    def right(self) -> Mask:
        return self.decided & ~self.wrong


def side_by_side(
    evidence: Evidence, criterion: str, judges: Sequence[str], max_weight: float
) -> tuple[Tally, list[Marks]]:
    rows = evidence.db.arrays("measures/joint_tally", criterion=criterion, judges=list(judges), bits=BITS)
    joint, scale = Tally.of(rows, max_weight), evidence.scales[criterion]
    own = (replace(joint, verdict=(joint.verdict >> BITS * i) % 2**BITS) for i in range(len(judges)))
    return joint, [Marks.of(judge, tally, scale) for judge, tally in zip(judges, own, strict=True)]


def paired_difference(tally: Tally, first: Mask, second: Mask, among: Mask, empty: str) -> Measure:
    return Measure.of(clustered_mean(tally, first.astype(float) - second, among, least=-1), tally.items(among), empty)


def compare_two(tally: Tally, first: Marks, second: Marks) -> PairedComparison:
    both = first.decided & second.decided
    errors = (tally, first.wrong, second.wrong)
    return PairedComparison(
        first=first.judge,
        second=second.judge,
        only_first_right=tally.items(first.right & ~second.right),
        only_second_right=tally.items(second.right & ~first.right),
        right=paired_difference(tally, first.right, second.right, tally.everything, "no item is labelled"),
        false_pass=paired_difference(*errors, both & first.failure, "no labelled failure was decided by both"),
        false_block=paired_difference(*errors, both & first.good, "no labelled pass was decided by both"),
    )


def error_overlap(tally: Tally, criterion: str, first: Marks, second: Marks) -> ErrorOverlap:
    both = first.decided & second.decided
    one, other, items = first.wrong & both, second.wrong & both, tally.items(both)
    a, b, together = (tally.total(cells) / (tally.total(both) or 1) for cells in (one, other, one & other))
    spread = math.sqrt(max(0.0, a * (1 - a) * b * (1 - b)))
    phi = float(np.clip((together - a * b) / spread, -1, 1)) if spread else None
    return ErrorOverlap(
        criterion=criterion,
        first=first.judge,
        second=second.judge,
        items=items,
        first_wrong=tally.items(one),
        second_wrong=tally.items(other),
        both_wrong=Measure.share(tally, one & other, both, "no item was decided by both"),
        both_wrong_if_independent=a * b,
        second_given_first=Measure.share(tally, other, one, "the first judge made no error"),
        first_given_second=Measure.share(tally, one, other, "the second judge made no error"),
        phi=Measure.of(correlation_interval(phi, tally.clusters(both)), items, "a judge was never wrong, or always"),
    )
