"""How many labels a role takes, and what a number of labels can prove. Failures drive both, not rows."""

import math
from bisect import bisect_left

from requal.config.policy import ROLES, Policy, Role
from requal.stats.looks import alpha_of
from requal.stats.rates import Rate

ASSUMED_PREVALENCE = 0.25
LEAST_PREVALENCE = 0.02
LEAST_LABELS = 100
"""Enough to bound the agreement of a judge that is right nine times in ten."""
SITTING = (60, 100)
"""The fewest and the most labels in a first round. Where a quarter fail, 60 let a flawless judge prove monitoring."""
FIRST_FAILURES = 8
"""Enough to refuse a judge that passes most failures."""
MOST_FAILURES = 100_000


def false_pass_limit(policy: Policy, role: Role) -> float | None:
    limits = [policy.limits(needed).false_pass for needed in ROLES[: ROLES.index(role) + 1]]
    return min((limit for limit in limits if limit is not None), default=None)


def bound(failures: float, false_pass: float = 0) -> float:
    """The first look's upper bound for a judge with this false-pass rate, on independent failures."""
    missed, caught = failures * false_pass, failures * (1 - false_pass)
    return Rate(missed, missed, caught, caught, 1).upper(alpha_of(1))


def labels_for(policy: Policy, role: Role, prevalence: float | None) -> int:
    """The labels with which a judge that errs half as often as the limit allows would meet it.

    `prevalence` is the share of failures, and None for pairs, which have none.
    """
    limit = false_pass_limit(policy, role)
    if limit is None:
        return 2 * (policy.diagnostic.labels or LEAST_LABELS)
    if prevalence is None:
        return 2 * LEAST_LABELS
    return max(LEAST_LABELS, math.ceil(failures_for(limit, limit / 2) / max(prevalence, LEAST_PREVALENCE)))


def failures_for(limit: float, false_pass: float) -> int:
    """The labelled failures with which a judge that passes this share of them meets the limit."""
    return 1 + bisect_left(range(1, MOST_FAILURES), True, key=lambda failures: bound(failures, false_pass) <= limit)


def first_round(prevalence: float | None) -> int:
    """One sitting's labels. They give the product's failure rate, and can refuse a bad judge."""
    wanted = math.ceil(FIRST_FAILURES / max(prevalence, LEAST_PREVALENCE)) if prevalence is not None else 0
    return min(max(wanted, SITTING[0]), SITTING[1])


def misses_to_refuse(failures: int, limit: float) -> int | None:
    """The fewest false passes among these failures that fail the limit. None if even all of them would not."""

    def fails(missed: int) -> bool:
        return Rate(missed, missed, failures - missed, failures - missed, 1).lower() > limit

    missed = bisect_left(range(failures + 1), True, key=fails)
    return missed if missed <= failures else None


def highest_provable(policy: Policy, labels: int, failures: float | None) -> Role:
    """The highest role whose limit a flawless judge would meet. Pairs have no failures, and stop at optimization."""
    if labels < (policy.diagnostic.labels or 0) or not (failures is None or 0 < failures < labels):
        return "exploration"
    if failures is None:
        return "optimization"
    return [role for role in ROLES if bound(failures) <= (false_pass_limit(policy, role) or 1)][-1]
