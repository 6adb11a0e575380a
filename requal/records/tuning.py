"""What `tune` may spend, what it tried, and what it proposes."""

from typing import Literal

from pydantic import JsonValue

from requal.config.policy import Role
from requal.records.base import Calls, Measure, Record

SearchKind = Literal["combinations", "examples", "votes", "guidance", "together"]
Doubt = Literal["no_saving", "unclear", "chance", "coverage", "false_block", "errors", "failures_decided"]
"""Why the best candidate is not proposed."""


class Spending(Record):
    calls: int = 0
    cost: float | None = 0
    """In money. None if a judge that is called has no price."""


class Searched(Record):
    """One kind of change. Its figures are from the half that was searched, so they flatter the best."""

    kind: SearchKind
    tried: int = 0
    best: str | None = None
    """The candidate of least expected cost, if any beat the present judge within the limits."""
    expected_cost: float | None = None
    thrown_out: int = 0
    """Written rules that quoted an item."""


class Performance(Record):
    """Of one judge, on the half that was held out."""

    expected_cost: float
    """For one item, in the unit of the project's `costs`."""
    false_pass: Measure
    false_block: Measure
    agreement: Measure
    coverage: Measure
    calls_per_1000: float
    price_per_1000: float | None


class Confirmation(Record):
    """The present judge against the best candidate, on the half that was held out."""

    candidate: str
    config: dict[str, JsonValue] = {}
    """The candidate's entry for requal.yaml, less a name, whether or not it is proposed."""
    before: Performance
    after: Performance
    saving: Measure
    """The expected cost before, less that after."""
    doubt: Doubt | None = None


class LabelCount(Record):
    labels: int = 0
    failures: int | None = None
    held_out: int = 0
    unlabelled: int = 0
    """Development items that could still be drawn."""


class Tuning(Record):
    judge: str
    criterion: str
    role: Role
    status: Literal["proposed", "nothing_better", "too_few_labels", "dry_run"]
    headline: str
    proposal: dict[str, JsonValue] | None = None
    """The new judge's entry for requal.yaml, with any key that is written there redacted."""
    applied: bool = False
    development: LabelCount
    may_spend: Spending = Spending()
    calls: Calls = Calls()
    searched: list[Searched] = []
    gain: Confirmation | None = None
    notes: list[str] = []
    next_steps: list[str] = []
