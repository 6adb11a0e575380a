"""The forecast for an open role: the chance that more labels qualify the judge, and how many it would take."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from requal.authority.requirements.forecast import extra_labels
from requal.authority.requirements.grounds import Grounds
from requal.config.policy import ROLES, Limits
from requal.labels.sizing import failures_for, false_pass_limit
from requal.records.decisions import Forecast, Requirement
from requal.stats.futures import GROWTHS, Futures, Shares, growth_for
from requal.stats.tally import Mask

FORESEEN = frozenset({"labels", "false_pass", "false_block", "agreement", "coverage", "kappa", "look"})
"""The requirements that a forecast covers."""
LEAST_FAILURES = 10
"""With fewer, a forecast would tell more of its prior than of the judge."""
NEXT_FAILURES = 15
"""Enough for a forecast, and for a flawless judge to prove monitoring."""
LEAST_STEP = 50
BETTER = 0.08
"""The false passes of a better judge, as a share of the limit: 2% for monitoring."""

# A run decides three times, and every role asks about the same futures.
_futures = lru_cache(maxsize=8)(Futures)


def forecast_role(grounds: Grounds, needed: Sequence[Requirement], growth_to_look: float) -> Forecast | None:
    """`needed` are the requirements of this role and those before it.

    A forecast takes milliseconds, so a slice gets one only to say that its failures are too few.
    """
    figures = grounds.figures
    undecided = {part.name: part for part in needed if part.status == "undecided"}
    if figures.design == "pairwise" or not FORESEEN & undecided.keys():
        return None
    failures, labelled = figures.false_pass.denominator, figures.support.labelled
    if "labels" in undecided:
        return Forecast(failures=failures, next_labels=undecided["labels"].more_labels)
    if failures < LEAST_FAILURES:
        step = math.ceil((NEXT_FAILURES - failures) * (labelled + 2) / (failures + 1))
        return Forecast(failures=failures, next_labels=min(step, max(LEAST_STEP, 2 * labelled)))
    agreement = (figures.agreement_at_threshold or figures.agreement).rate
    false_pass, false_block, coverage = figures.false_pass.rate, figures.false_block.rate, figures.coverage.rate
    if figures.slice or not (false_pass and false_block and agreement and coverage):
        return None

    futures = _futures(false_pass, false_block, agreement.complement(), coverage.complement())
    qualifies, is_refused = _outcomes(futures, grounds)
    qualifies &= futures.false_pass.size >= growth_to_look * Shares.of(false_pass).size
    forecast = Forecast(
        failures=failures,
        chance=float(qualifies[-1].mean()),
        even_odds=extra_labels(labelled, growth_for(qualifies, 0.5)),
        four_in_five=extra_labels(labelled, growth_for(qualifies, 0.8)),
        next_labels=extra_labels(labelled, growth_for(qualifies | is_refused, 0.5)),
        also_needs=sorted(undecided.keys() - FORESEEN),
    )
    if (limit := false_pass_limit(grounds.policy, grounds.role)) and false_pass.value > BETTER * limit:
        labels = math.ceil(failures_for(limit, BETTER * limit) * labelled / Shares.of(false_pass).size)
        if "false_pass" in undecided and 2 * labels <= labelled + (forecast.even_odds or math.inf):
            forecast.better_false_pass, forecast.better_labels = BETTER * limit, labels
    return forecast


def _outcomes(futures: Futures, grounds: Grounds) -> tuple[Mask, Mask]:
    """Where the role would be met, and where it would have failed."""
    policy, alpha = grounds.policy, grounds.next_alpha
    kappa = grounds.figures.kappa_at_threshold or grounds.figures.kappa
    kappa_upper = futures.kappa + ((kappa.upper or 1) - (kappa.value or 0)) / np.sqrt(GROWTHS)[:, None]
    waived, not_waived = _bounded(futures, Limits(**policy.kappa_waiver.model_dump()), alpha)
    if not any(limit is not None for limit in policy.kappa_waiver.model_dump().values()):
        waived, not_waived = not_waived, waived
    met, failed = _bounded(futures, Limits(), alpha)
    for limits in map(policy.limits, ROLES[1 : ROLES.index(grounds.role) + 1]):
        within, beyond = _bounded(futures, limits, alpha)
        met, failed = met & within, failed | beyond
        if limits.kappa is not None:
            met &= (futures.kappa >= limits.kappa) | waived
            failed |= (kappa_upper < limits.kappa) & not_waived
    return met, failed


def _bounded(futures: Futures, limits: Limits, alpha: float) -> tuple[Mask, Mask]:
    within, beyond = np.ones(futures.kappa.shape, dtype=bool), np.zeros(futures.kappa.shape, dtype=bool)
    for shares, limit in (
        (futures.false_pass, limits.false_pass),
        (futures.false_block, limits.false_block),
        (futures.disagreement, None if limits.agreement is None else 1 - limits.agreement),
        (futures.undecided, None if limits.coverage is None else 1 - limits.coverage),
    ):
        if limit is not None:
            within, beyond = within & shares.is_within(limit, alpha), beyond | shares.is_beyond(limit)
    return within, beyond
