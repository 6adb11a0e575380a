"""Grants as requal.lock holds them. `gate` reads these, so this file imports nothing heavy."""

from collections.abc import Iterable, Mapping
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict

from requal.config.policy import ROLES, Role

State = Literal["live", "awaiting_approval", "suspended", "expired", "replaced", "revoked"]
Why = Literal[
    "live",
    "awaiting_approval",
    "suspended",
    "expired",
    "revoked",
    "synthetic",
    "version_changed",
    "policy_changed",
    "model_changed",
    "out_of_scope",
    "inconclusive",
    "not_qualified",
    "no_grant",
]
"""What the gate can answer."""
IN_FORCE: tuple[State, ...] = ("live", "awaiting_approval")
FIGURES = {"false_pass", "false_block", "coverage"}
MEASURED = FIGURES | {"basis", "excluded", "served_models"}
"""The fields of a grant that the ledger keeps together, as JSON."""


class Scope(BaseModel):
    """What authority is over."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    judge: str
    judge_version: str
    criterion: str
    slice: dict[str, str]
    role: Role

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.judge, self.judge_version, self.criterion

    @property
    def place(self) -> tuple[str, str, str, int, tuple[tuple[str, str], ...]]:
        """All but the role. It sorts the widest slice first."""
        return self.judge, self.criterion, self.judge_version, len(self.slice), _folded(self.slice)

    @property
    def rank(self) -> int:
        return ROLES.index(self.role)

    @property
    def key(self) -> tuple[object, ...]:
        return *self.place, self.rank

    @property
    def unnamed(self) -> Self:
        """A judge is its version, so renaming it escapes nothing."""
        return self.changed(judge="")

    def holds(self, other: "Scope") -> bool:
        """Whether the other's slice lies within this one's, for the same judge version and criterion."""
        same = (self.judge_version, self.criterion) == (other.judge_version, other.criterion)
        return same and set(_folded(self.slice)) <= set(_folded(other.slice))

    def changed(self, **fields: object) -> Self:
        return self.model_copy(update=fields)


class Figure(BaseModel):
    """A measured rate with its 95% interval, and the sums from which `stats.rates.Rate` draws any other."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    value: float
    lower: float
    upper: float
    numerator: int
    denominator: int
    events: float
    events_squared: float
    others: float
    others_squared: float
    unseen: float


class Standing(Scope):
    state: State
    expires: AwareDatetime | None = None
    reason: str = ""
    """Why it is not live."""


class Grant(Standing):
    expires: AwareDatetime
    approver: str | None = None
    run: str
    label_set: str
    policy: str
    synthetic: bool
    false_pass: Figure | None
    false_block: Figure | None
    coverage: Figure | None
    basis: int | None = None
    """The clusters with a labelled failure (for pairs, with a label) when its limits were last met."""
    excluded: int = 0
    """Doubtful items that a named person has set aside."""
    served_models: tuple[str, ...] = ()
    """The models that answered when it was measured, as the provider names them."""


class Refusal(Scope):
    """Why this role, and each above it, has no pooled grant."""

    outcome: Literal["inconclusive", "not_qualified"]
    reason: str


class Revocation(Scope):
    """It also covers the roles above its own, and the slices within its own."""

    by: str
    reason: str
    time: AwareDatetime

    def describe(self) -> str:
        return f"{self.by} revoked it on {self.time:%Y-%m-%d}: {self.reason}"


def revocation_of(scope: Scope, revocations: Iterable[Revocation]) -> Revocation | None:
    return next((act for act in revocations if act.holds(scope) and act.rank <= scope.rank), None)


def _folded(part: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((name, value.casefold()) for name, value in part.items()))


JudgeCriterion = tuple[str, str]
"""A judge and a criterion."""
