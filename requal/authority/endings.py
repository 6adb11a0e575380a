"""When the evidence ends a grant that is in force."""

from requal.authority.requirements import held_grant
from requal.authority.requirements.rates import bounds
from requal.config.policy import ROLES, Policy, Role
from requal.records.decisions import Result
from requal.records.grants import Grant

KEPT_SHARE = 0.9
"""Of the evidence that met its limits, the share that a grant needs while they are no longer met."""
RESTORE = "restore the labels or add new ones, and run again"


def ending(grant: Grant, result: Result, policy: Policy) -> str:
    """Why the grant can stand no longer, or nothing."""
    if result.supports[grant.role] == "qualified":
        return ""
    if result.supports[grant.role] == "not_qualified":
        return shortfall(result, grant.role)
    return _labels_lost(grant, result) or _beyond_a_limit(grant.role, result, policy)


def shortfall(result: Result, role: Role) -> str:
    """What keeps a result from a role, be it that role's requirement or a lower one's."""
    status = "failed" if result.supports[role] == "not_qualified" else "undecided"
    reason = next((part.explanation for part in result.requirements(role) if part.status == status), "")
    changed = f"; {result.changed_verdicts:,} of its verdicts were changed, and the worst of each counts"
    return reason + changed if reason and result.changed_verdicts else reason


def basis_of(grant: Grant) -> int:
    """Its `basis`. A grant made without one has the sums that give the effective number of its clusters."""
    figure = grant.false_pass or grant.coverage
    return grant.basis if grant.basis is not None else int(figure.denominator / figure.unseen) if figure else 0


def _labels_lost(grant: Grant, result: Result) -> str:
    """A doubtful item is not lost, as the stressed rate counts it. Nor is one that only a new grant may not use."""
    left, basis = result.basis + result.support.doubtful + result.support.set_apart, basis_of(grant)
    what = "labelled pairs" if result.design == "pairwise" else "labelled failures"
    if not result.support.labelled:
        return f"it has no labels any more; {RESTORE}"
    if left < KEPT_SHARE * basis:
        return f"it rested on {basis:,} independent {what}, and {result.basis:,} are left; {RESTORE}"
    return ""


def _beyond_a_limit(role: Role, result: Result, policy: Policy) -> str:
    remedy = "mend the judge, or add labels until the limit is met again"
    if result.ungraded:  # An outage changes no grant, but neither does it excuse the verdicts that did come.
        limits = [policy.limits(needed) for needed in ROLES[: ROLES.index(role) + 1]]
        beyond = [b for each in limits for b in bounds(result, each) if b.name != "coverage" and b.is_beyond]
        return f"{beyond[0].describe()}; {remedy}" if beyond else ""
    ends = [part for part in result.requirements(role) if part.status == "undecided" and held_grant(part) == "ends"]
    if not ends:
        return ""
    return ends[0].explanation if ends[0].leaning == "failed" else f"{ends[0].reason}; {RESTORE}"
