"""What `score` finds, as it appears in JSON."""

from typing import Literal

from requal.config.policy import Role
from requal.records.base import Calls, Measure, Record
from requal.records.figures import RequirementStatus, Slice
from requal.records.grants import Figure


class SystemScore(Record):
    system: str | None
    items: int
    abstained: int
    errors: int
    pass_rate: Measure
    """Passes among all items. An abstention or an error is not a pass."""
    corrected: Measure
    """The share of good outputs, given the judge's measured errors. It decides nothing."""
    min_pass: RequirementStatus | None = None


class Refused(Record):
    slice: Slice
    state: str
    reason: str


class Scores(Record):
    judge: str
    judge_version: str
    criterion: str
    role: Role
    """The role that was asked for."""
    exploration: bool
    """Whether the judge was used without being asked for a role."""
    min_pass: float | None
    status: Literal["scored", "passed", "failed", "inconclusive", "refused"] = "scored"
    exit_code: int = 0
    refused: list[Refused] = []
    systems: list[SystemScore] = []
    false_pass: Figure | None = None
    """The judge's, as measured for its grant."""
    false_block: Figure | None = None
    acceptance_uses: int | None = None
    """How often the acceptance split has been scored, this time included."""
    calls: Calls = Calls()
    notes: list[str] = []
