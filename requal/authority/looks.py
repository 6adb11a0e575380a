"""Counted looks. Adding labels and looking again would otherwise grant a bad judge sooner or later."""

from dataclasses import dataclass
from typing import NamedTuple

from requal.authority.requirements.labels import label_count
from requal.authority.requirements.rates import bounds
from requal.config.policy import ROLES, Policy, Role
from requal.records.figures import Figures, RequirementStatus, Slice, Support
from requal.slices import slice_key

GROWTH = 1.5
BY_MODEL = "model:"
"""Begins the label set of a look at a model's labels."""


class LookKey(NamedTuple):
    """One series of looks. Better labels that replace a model's need not outgrow them, so each kind has its own."""

    version: str
    """The judge's name stands in only where there is no version."""
    criterion: str
    slice: str
    role: Role
    by_model: bool


@dataclass(frozen=True)
class Look:
    """The `look`-th counted look, taken on `support` labelled failures (for pairs, labels)."""

    look: int = 0
    support: int = 0
    outcome: RequirementStatus = "undecided"
    label_set: str | None = None
    asked_set: str | None = None
    """A hash of the items that were labelled or doubtful."""
    doubtful: int | None = None

    def is_amended_by(self, label_set: str, support: Support) -> bool:
        """Whether these are its own labels read again, or those and the doubts that it left, settled."""
        settled = support.asked_set == self.asked_set and support.doubtful < (self.doubtful or 0)
        return label_set == self.label_set or settled


def look_key(version: str, criterion: str, part: Slice, role: Role, *, by_model: bool = False) -> LookKey:
    values = {name: value.casefold() for name, value in part.items()}
    return LookKey(version, criterion, slice_key(values), role, by_model)


def key_of(figures: Figures, role: Role) -> LookKey:
    version, by_model = figures.judge_version or figures.judge, bool(figures.support.by_model)
    return look_key(version, figures.criterion, figures.slice, role, by_model=by_model)


def support_of(figures: Figures) -> int:
    return figures.support.labelled if figures.design == "pairwise" else figures.support.failures


def is_due(figures: Figures, role: Role, policy: Policy, last: Look, alpha: float) -> bool:
    """Whether a new look at `alpha` counts: the failures have grown enough, and a flawless judge would now pass."""
    if support_of(figures) < max(1, GROWTH * last.support):
        return False
    for limits in (policy.limits(needed) for needed in ROLES[: ROLES.index(role) + 1]):
        if limits.labels is not None and label_count(figures, limits.labels).status != "met":
            return False
        if not all(bound.within_reach(alpha) for bound in bounds(figures, limits)):
            return False
    return True
