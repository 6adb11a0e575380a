"""From a decision to a grant: when one is made, renewed, left alone or suspended."""

from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta

from requal.authority.endings import basis_of, ending, shortfall
from requal.authority.ledger import Event
from requal.authority.requirements import held_grant
from requal.config.policy import ROLES, Policy, Role
from requal.records.base import Measure
from requal.records.decisions import Result
from requal.records.figures import Slice
from requal.records.grants import FIGURES, IN_FORCE, Figure, Grant, Refusal, Scope

WATCHED_ROLES = ROLES[ROLES.index("monitoring") :]
"""Those whose grants need a sentinel."""


@dataclass(frozen=True)
class FailedCheck:
    """It spares a slice that holds all of the `facets` fixed."""

    reason: str
    facets: frozenset[str] = frozenset()

    def touches(self, part: Slice) -> bool:
        return not self.facets or not self.facets <= part.keys()


@dataclass(frozen=True)
class CheckStatus:
    """What the checks say of one judge version and criterion."""

    vouched_at: datetime | None
    """When it was last seen to be the judge that was measured. None if this run could not tell."""
    failed: list[FailedCheck] = field(default_factory=list)
    old_labels: str = ""
    """Set, in words, if the labels are too old to grant on."""
    served_models: tuple[str, ...] = ()
    """The models that answered when it was measured."""
    is_watched: bool = True
    """Whether any of its roles needs a sentinel. If so, a `diagnostic` grant keeps step with that role's."""

    def failure_on(self, part: Slice) -> str:
        return next((check.reason for check in self.failed if check.touches(part)), "")


@dataclass(frozen=True)
class Granting:
    policy: Policy
    now: datetime
    run: str
    synthetic: bool

    def change(
        self, held: Grant | None, result: Result, role: Role, checks: CheckStatus, *, revoked: bool
    ) -> tuple[Event, Grant] | None:
        """What becomes of one role on one slice. An outage changes nothing."""
        held, failure = held if held and held.state in IN_FORCE else None, checks.failure_on(result.slice)
        if held and (reason := failure or ending(held, result, self.policy)):
            return "suspension", held.changed(state="suspended", reason=reason, run=self.run)
        vouched_at = checks.vouched_at if checks.is_watched or role in WATCHED_ROLES else self.now
        if failure or result.ungraded or vouched_at is None or revoked:
            return None
        qualified = result.supports[role] == "qualified"
        until = (vouched_at + timedelta(days=self.policy.grant_days)).replace(microsecond=0)
        if held is None:
            if not qualified or checks.old_labels or until <= self.now:
                return None
            waits = role == "release_blocking"
            state = "awaiting_approval" if waits else "live"
            return "proposal" if waits else "grant", self._measured(result, role, checks, state=state, expires=until)

        kept = self._measured(result, role, checks, state=held.state, expires=held.expires, approver=held.approver)
        if held.policy != self.policy.hash:
            if not qualified or checks.old_labels:
                reason = f"the policy changed, and {checks.old_labels or shortfall(result, role)}"
                return "suspension", kept.changed(state="suspended", reason=reason)
            return "update", kept.changed(expires=until)
        if any(part.status != "met" and held_grant(part) == "stands" for part in result.requirements(role)):
            return None
        if not qualified:  # It still rests on what met the limits, and real data has yet to earn a synthetic grant.
            kept = kept.changed(basis=basis_of(held), synthetic=held.synthetic or kept.synthetic)
        if until.date() > held.expires.date() and not checks.old_labels:
            return "renewal", kept.changed(expires=until)
        return ("update", kept) if kept.changed(run=held.run) != held else None

    def _measured(self, result: Result, role: Role, checks: CheckStatus, **standing: object) -> Grant:
        made = {"run": self.run, "policy": self.policy.hash, "synthetic": self.synthetic}
        labels = {"label_set": result.support.label_set, "basis": result.basis, "excluded": result.support.excluded}
        figures = {name: _figure(getattr(result, name)) for name in FIGURES} | {"served_models": checks.served_models}
        return Grant.model_validate(dict(scope_for(result, role)) | made | labels | figures | standing)


def scope_for(result: Result, role: Role) -> Scope:
    version = result.judge_version or ""
    return Scope(judge=result.judge, judge_version=version, criterion=result.criterion, slice=result.slice, role=role)


def refusals(result: Result, checks: CheckStatus, above: int) -> list[Refusal]:
    """Why the roles above rank `above` have no grant: one entry wherever the outcome changes."""
    entries: list[Refusal] = []
    for role in ROLES[above + 1 :]:
        by_outcome = {"not_qualified": shortfall(result, role), "qualified": checks.old_labels}
        firm = checks.failure_on(result.slice) or by_outcome.get(result.supports[role], "")
        reason = firm or shortfall(result, role) or "its sentinel has not vouched for it"
        refusal = Refusal(
            **dict(scope_for(result, role)), outcome="not_qualified" if firm else "inconclusive", reason=reason
        )
        if not entries or entries[-1].outcome != refusal.outcome:
            entries.append(refusal)
    return entries


def _figure(measure: Measure) -> Figure | None:
    if measure.rate is None:
        return None
    numbers = asdict(measure.rate) | measure.model_dump(include=set(Figure.model_fields))
    return Figure.model_validate({name: float(f"{numbers[name]:.10g}") for name in Figure.model_fields})
