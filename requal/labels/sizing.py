"""How many labels a role takes, and what a number of labels can prove. Failures drive both, not rows."""

import math

from requal.config.policy import ROLES, Policy, Role
from requal.stats.looks import alpha_of
from requal.stats.rates import Rate

ASSUMED_PREVALENCE = 0.25
LEAST_PREVALENCE = 0.02
LEAST_LABELS = 100
"""Enough to bound the agreement of a judge that is right nine times in ten."""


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
    failures = next((n for n in range(1, 100_000) if bound(n, limit / 2) <= limit), 100_000)
    return max(LEAST_LABELS, math.ceil(failures / max(prevalence, LEAST_PREVALENCE)))


def highest_provable(policy: Policy, labels: int, failures: float | None) -> Role:
    """The highest role whose limit a flawless judge would meet. Pairs have no failures, and stop at optimization."""
    if labels < (policy.diagnostic.labels or 0) or not (failures is None or 0 < failures < labels):
        return "exploration"
    if failures is None:
        return "optimization"
    return [role for role in ROLES if bound(failures) <= (false_pass_limit(policy, role) or 1)][-1]
