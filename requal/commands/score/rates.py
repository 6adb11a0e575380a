"""Each system's pass rate, as the judge gave it and corrected for the judge's errors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from requal.commands.score.scores import SystemScore
from requal.measures.habits import share_by_cluster
from requal.records.base import Measure
from requal.records.figures import RequirementStatus
from requal.records.grants import Figure, Grant
from requal.stats.correction import corrected_pass_rate, effective
from requal.stats.rates import Rate

COUNTS = ("passed", "failed", "abstained", "errors", "unproven")
UNMEASURED = "the judge has no live grant with measured errors"


def system_scores(rows: list[dict[str, Any]], grant: Grant | None, min_pass: float | None) -> Iterator[SystemScore]:
    """`rows` list each system's counts, cluster by cluster."""
    for row in rows:
        passed, failed, abstained, errors, unproven = (np.array(row[name]) for name in COUNTS)
        undecided = abstained + errors + unproven
        pass_rate = share_by_cluster(passed, failed + undecided, "there is no item")
        yield SystemScore(
            system=row["system"],
            items=pass_rate.denominator,
            abstained=abstained.sum(),
            errors=errors.sum(),
            unproven=unproven.sum(),
            pass_rate=pass_rate,
            corrected=_corrected(passed, failed, undecided, grant),
            min_pass=None if min_pass is None else at_least(pass_rate, min_pass),
        )


def at_least(measure: Measure, least: float) -> RequirementStatus:
    assert measure.lower is not None and measure.upper is not None
    return "met" if measure.lower >= least else "failed" if measure.upper < least else "undecided"


def _corrected(passed: np.ndarray, failed: np.ndarray, undecided: np.ndarray, grant: Grant | None) -> Measure:
    if not (grant and grant.false_pass and grant.false_block):
        return Measure(reason=UNMEASURED)
    among_decided = share_by_cluster(passed, failed, "the judge decided no item")
    decided = share_by_cluster(passed + failed, undecided, "there is no item")
    if not (among_decided.rate and decided.rate):
        return Measure(reason=among_decided.reason)
    estimate = corrected_pass_rate(
        effective(among_decided.rate, among_decided.denominator),
        effective(decided.rate, decided.denominator),
        error_rate(grant.false_pass),
        error_rate(grant.false_block),
    )
    return Measure.of(estimate, decided.denominator, "the judge's measured errors cannot account for this pass rate")


def error_rate(figure: Figure) -> Rate:
    rate = Rate(figure.events, figure.events_squared, figure.others, figure.others_squared, figure.unseen)
    return effective(rate, figure.denominator)
