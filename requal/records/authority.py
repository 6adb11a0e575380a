"""What the gate says of a judge, as `status` and the report give it."""

from datetime import datetime

from requal.config.policy import Role
from requal.records.base import Record
from requal.records.figures import Slice
from requal.records.grants import Why

STOPPED: tuple[Why, ...] = ("revoked", "suspended", "expired", "version_changed", "policy_changed")
"""The refusals that take back what a run had found."""


class Authority(Record):
    """One judge on one criterion and slice."""

    judge: str
    judge_version: str
    criterion: str
    slice: Slice
    role: Role
    """The highest that has a live grant."""
    expires: datetime | None
    synthetic: bool
    excluded: int = 0
    """The doubtful items that a named person had set aside when its grant was measured."""
    next_role: Role | None
    next_state: Why | None
    holds_back: str
    revoked_members: list[str] = []
    """The judges that this panel or cascade consults, and that have lost its role or a lower one by revocation."""

    @property
    def member_warning(self) -> str:
        """A panel or a cascade is measured as a whole, so only a person can say whether the cause holds for it too."""
        return (
            f"{self.judge} keeps its role on {self.criterion}, but it relies on {' and '.join(self.revoked_members)}, "
            f"whose role was revoked. If the cause holds for {self.judge} too, revoke that as well."
        )
