"""The new version against the baseline, pooled and by slice, and whether a drop is ruled out."""

from collections.abc import Callable, Sequence

import numpy as np

from requal.commands.score.rates import UNMEASURED, at_least, error_rate
from requal.commands.score.scores import BrokenItem, Scores, VersionComparison
from requal.records.base import Measure
from requal.records.figures import RequirementStatus, Slice
from requal.records.grants import Grant
from requal.report.cells import clipped
from requal.stats.changes import Pairs, corrected_difference, detectable_drop, paired_difference
from requal.store.database import Database

LISTED_BROKEN = 50
LISTED_CHARACTERS = 2000
SliceSegments = Sequence[tuple[Slice, list[int]]]


def compare_versions(
    db: Database, scores: Scores, slices: SliceSegments, grant_on: Callable[[Slice], Grant | None]
) -> None:
    """Add the comparisons and the broken items to `scores`. `slices` has the pooled one first."""
    assert scores.pairing
    columns = db.arrays("scoring/baseline_outcomes")
    everything = Pairs(columns["old"], columns["new"], columns["same"], columns["cluster"])
    for part, segments in slices:
        if len(pairs := everything.only(columns["is_paired"] & np.isin(columns["segment"], segments))):
            scores.comparisons.append(_comparison(part, pairs, grant_on(part)))
    if scores.pairing.only_baseline:
        scores.pairing.with_dropped = Measure.of(paired_difference(everything), len(everything), "")
    for row in db.rows("scoring/listed_verdicts", changes=["broken"], most=LISTED_BROKEN):
        texts = {name: row[name] and clipped(row[name], LISTED_CHARACTERS) for name in BrokenItem.model_fields}
        scores.broken_items.append(BrokenItem(**texts))


def drop_status(scores: Scores, max_drop: float) -> RequirementStatus:
    """The judge or the labels can show a drop. Both must rule it out, even if all dropped items are broken."""
    assert scores.pairing
    measures = [scores.comparisons[0].difference, *([scores.spot_check.difference] if scores.spot_check else [])]
    statuses = {at_least(measure, -max_drop) for measure in measures}
    if (dropped := scores.pairing.with_dropped) and at_least(dropped, -max_drop) != "met":
        statuses.add("undecided")
    return "failed" if "failed" in statuses else "undecided" if "undecided" in statuses else "met"


def _comparison(part: Slice, pairs: Pairs, grant: Grant | None) -> VersionComparison:
    difference, corrected = paired_difference(pairs), Measure(reason=UNMEASURED)
    if grant and grant.false_pass and grant.false_block:
        estimate = corrected_difference(difference, error_rate(grant.false_pass), error_rate(grant.false_block))
        corrected = Measure.of(estimate, len(pairs), "the judge's measured errors cannot account for this difference")
    return VersionComparison(
        slice=part,
        pairs=len(pairs),
        fixed=pairs.fixed.sum(),
        broken=pairs.broken.sum(),
        undecided=pairs.undecided.sum(),
        difference=Measure.of(difference, len(pairs), ""),
        corrected=corrected,
        detectable=detectable_drop(pairs),
    )
