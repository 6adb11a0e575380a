"""Counted looks. Adding labels and looking again would otherwise grant a bad judge sooner or later."""

from dataclasses import dataclass

from requal.authority.requirements import bounds, enough_labels
from requal.config.policy import ROLES, Policy, Role
from requal.records.figures import Figures, RequirementStatus
from requal.stats.looks import alpha_of

GROWTH = 1.5
BY_MODEL = "model:"
"""Begins the label set of a look at a model's labels."""


@dataclass(frozen=True)
class Look:
    """The `look`-th counted look, taken on `support` labelled failures (for pairs, labels)."""

    look: int = 0
    support: int = 0
    outcome: RequirementStatus = "undecided"
    label_set: str | None = None


def support_of(figures: Figures) -> int:
    return figures.support.labelled if figures.design == "pairwise" else figures.support.failures


def is_due(figures: Figures, role: Role, policy: Policy, last: Look) -> bool:
    """Whether a new look counts: the failures have grown enough, and a flawless judge would now pass."""
    if support_of(figures) < max(1, GROWTH * last.support):
        return False
    for limits in (policy.limits(needed) for needed in ROLES[: ROLES.index(role) + 1]):
        if limits.labels is not None and enough_labels(figures, limits.labels).status != "met":
            return False
        if not all(bound.within_reach(alpha_of(last.look + 1)) for bound in bounds(figures, limits)):
            return False
    return True
