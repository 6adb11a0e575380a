"""What upkeep finds, as it appears in JSON. Only a `PrivateDetail` can hold an item's text."""

from typing import Literal

from requal.records.base import Calls, Measure, Record

CheckName = Literal["sentinel", "served_model", "traffic_shift", "offline_to_live"]
CheckOutcome = Literal["passed", "failed", "untold"]


class CheckResult(Record):
    """The latest word of one check on a judge version and criterion."""

    judge: str
    judge_version: str
    criterion: str
    check: CheckName
    outcome: CheckOutcome
    """`untold`: there was too little to go by."""
    reason: str
    time: str


class Bridge(Record):
    """Two versions of a judge on the same items."""

    judge: str
    criterion: str
    old_version: str
    new_version: str
    items: int
    changed: int
    table: dict[str, dict[str, int]]
    """Items by the old verdict, then the new."""
    labelled: int
    fixed: int
    """Labelled items that only the new version gets right."""
    broken: int


class TrendPoint(Record):
    run: str
    time: str
    judge_version: str
    false_pass: Measure
    agreement: Measure
    traffic_pass_rate: float | None = None
    """The share of passes among the decisions on that night's sample of new items."""
    traffic_items: int = 0


class Trend(Record):
    """The latest runs, oldest first. No line may join two points of different judge versions."""

    judge: str
    criterion: str
    points: list[TrendPoint]


class Alert(Record):
    event: Literal["role.lost", "grant.expiring", "run.failed"]
    judge: str | None = None
    criterion: str | None = None
    text: str


class PrivateDetail(Record):
    """Why a judge's calls failed, in words that may quote an item or name its id."""

    judge: str
    text: str


class Regraded(Record):
    judge: str
    items: int
    remaining: int


class Backfill(Record):
    status: Literal["complete", "incomplete"]
    calls: Calls
    regraded: list[Regraded]
    bridges: list[Bridge]
    stale_labels: int
    next_steps: list[str]
    private_details: list[PrivateDetail] = []
