"""What is decided, as it appears in JSON."""

from typing import Literal

from requal.config.policy import ROLES, Role
from requal.records.base import Record
from requal.records.figures import Figures, RequirementStatus, Slice

Outcome = Literal["qualified", "inconclusive", "not_qualified"]
ProbeOutcome = Literal["flagged", "within_threshold", "low_power", "void", "errored", "skipped"]
_TOLD: dict[ProbeOutcome, str] = {
    "flagged": "found a fault",
    "within_threshold": "found no fault",
    "low_power": "could not tell",
    "void": "could not be made fairly",
    "errored": "could not run",
    "skipped": "was left out",
}


class Requirement(Record):
    name: str
    status: RequirementStatus
    reason: str
    """In plain words, with the figures."""
    limit: float | None = None
    more_labels: int | None = None
    """While undecided: the further labels that would settle it if its estimate stayed where it is."""
    leaning: Literal["met", "failed"] | None = None
    """While undecided: the side that the point estimate is on."""
    remedy: str | None = None
    """What would lift it. Each one that is failed or undecided has one."""
    slice: Slice | None = None
    """The slice that fails it, unless its values are item text."""

    @property
    def explanation(self) -> str:
        return f"{self.reason}; {self.remedy}" if self.remedy else self.reason


class Forecast(Record):
    """What more labels are likely to bring. With too few failures to say, it has only `next_labels`."""

    failures: int
    """The labelled failures that it rests on."""
    next_labels: int | None = None
    """The further labels with even odds of settling the role either way; with too few failures, the next step."""
    chance: float | None = None
    """That enough labels would qualify the judge."""
    even_odds: int | None = None
    """The further labels with which it is as likely to qualify as not. None if no number is enough."""
    four_in_five: int | None = None
    also_needs: list[str] = []
    """The undecided requirements that it takes for granted, such as probes."""
    better_false_pass: float | None = None
    better_labels: int | None = None
    """The labels in all for a judge with `better_false_pass`, where that is far fewer."""


class Decision(Record):
    """One role. `requirements` are its own; it also needs the role before it."""

    outcome: Outcome
    requirements: list[Requirement] = []
    more_labels: int | None = None
    """The labels to add next: the forecast's, or more if another requirement needs them."""
    forecast: Forecast | None = None
    look: int = 0
    """k, the number of counted looks."""
    alpha: float | None = None
    """The one-sided level of its bounds: 0.05 / 2^k, times 5 / `tries` when that is less."""
    provisional: bool = False
    """Labels were added, but too few for a new counted look."""


class Result(Figures):
    supports: dict[Role, Outcome]
    decisions: dict[Role, Decision]
    tries: int = 1
    """The judge versions ever measured on the criterion's qualification split, under any name."""

    def labels_to_draw(self, role: Role) -> int:
        """Those that would settle `role`, if a sample can be drawn from this slice and it has items left."""
        can_draw = len(self.slice) <= 1 and "system" not in self.slice
        has_more = self.support.labelled < self.support.items
        return (self.decisions[role].more_labels or 0) if can_draw and has_more else 0

    def requirements(self, role: Role) -> list[Requirement]:
        """The role's own, and those of the roles below it."""
        return [part for name in ROLES[: ROLES.index(role) + 1] for part in self.decisions[name].requirements]

    @property
    def role(self) -> Role:
        """The highest role that the evidence supports."""
        return [role for role in ROLES if self.supports[role] == "qualified"][-1]

    @property
    def next_role(self) -> Role | None:
        return next((role for role in ROLES if self.supports[role] != "qualified"), None)


class ProbeEffect(Record):
    """What a flagged probe found when it was run again on fresh items."""

    effect: float | None = None
    lower: float | None = None
    upper: float | None = None
    n: int = 0


class ProbeExample(Record):
    """One item as the judge first saw it, and as the probe changed it. Only `before` and `after` hold its text."""

    id: str
    before: str
    after: str
    verdict_before: str
    verdict_after: str


class ProbeResult(Record):
    judge: str
    criterion: str
    probe: str
    outcome: ProbeOutcome
    effect: float | None = None
    lower: float | None = None
    upper: float | None = None
    threshold: float
    n: int = 0
    """The items, or clusters of them, that the effect rests on."""
    reason: str
    remedy: str | None = None
    """What would mend a flagged judge, or let the probe run or see more."""
    baseline: float | None = None
    """The share of its items that the judge passed before the change."""
    rerun: ProbeEffect | None = None
    details: dict[str, float] = {}
    examples: list[ProbeExample] = []
    limits: bool = False
    """Whether it stops a role: flagged, and not cleared by its rerun."""
    pending: bool = False
    """It applies, but has not run to its end, as when the budget ran out. It neither passes nor fails."""

    @property
    def finding(self) -> str:
        """The outcome and its reason, for a reader who has not met the word "probe"."""
        outcome = "has not finished" if self.pending else _TOLD[self.outcome]
        return f"the {self.probe.replace('_', ' ')} test {outcome}: {self.reason}"
