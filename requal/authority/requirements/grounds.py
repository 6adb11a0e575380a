"""What a requirement is checked against, and what it answers with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from requal.config.policy import Limits, Policy, Role
from requal.records.decisions import ProbeResult, Requirement, Result
from requal.records.figures import Figures, Labellers, RequirementStatus


@dataclass(frozen=True)
class JudgeContext:
    """What is known of a judge on a criterion, beside its figures."""

    recorded: bool = True
    recombinable: bool = False
    """Whether `tune` has something to try with no call: a recorded score, or another judge's verdicts."""
    verified: bool = False
    """Whether a program answers the criterion, whoever the judge is."""
    probes: Sequence[ProbeResult] = ()
    labellers: Labellers | None = None
    tries: int = 1
    """The judge versions ever measured on the criterion, this one included."""
    sentinel_noise: float | None = None
    text_slices: Sequence[str] = ()
    """The slice columns that hold item text, which no reason may quote."""


@dataclass(frozen=True)
class Grounds:
    """One role on one slice."""

    role: Role
    figures: Figures
    within: Sequence[Result]
    """The decided slices that lie inside this one."""
    context: JudgeContext
    policy: Policy
    alpha: float
    """The one-sided level of this look."""
    next_alpha: float
    """That of the look at which more labels would be read."""

    @property
    def limits(self) -> Limits:
        return self.policy.limits(self.role)


def finding(status: RequirementStatus, reason: str, **more: Any) -> Requirement:
    """It takes its rule's name, unless it is given one."""
    return Requirement(**{"name": "", "status": status, "reason": reason} | more)
