"""From a decision to a grant: when one is made, renewed, left alone or suspended."""

from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta

from requal.authority.ledger import FIGURES, Event
from requal.config.policy import ROLES, Policy, Role
from requal.records.base import Measure
from requal.records.decisions import Result
from requal.records.figures import Slice
from requal.records.grants import IN_FORCE, Figure, Grant, Refusal, Scope

RENEWS_UNDECIDED = {"false_pass", "false_block", "agreement", "coverage", "kappa", "look", "ranking", "every_slice"}
"""An interval that has come to straddle its limit is no failure. Evidence that is missing stops a renewal."""


@dataclass(frozen=True)
class Fault:
    """A failed check. It spares a slice that holds all of the `facets` fixed."""

    reason: str
    facets: frozenset[str] = frozenset()

    def touches(self, part: Slice) -> bool:
        return not self.facets or not self.facets <= part.keys()


@dataclass(frozen=True)
class CheckStatus:
    """What the checks say of one judge version and criterion."""

    vouched_at: datetime | None
    """When it was last seen to be the judge that was measured. None if this run could not tell."""
    faults: list[Fault] = field(default_factory=list)
    old_labels: str = ""
    """Set, in words, if the labels are too old to grant on."""


@dataclass(frozen=True)
class Granting:
    policy: Policy
    now: datetime
    run: str
    synthetic: bool

    def change(
        self, held: Grant | None, result: Result, role: Role, footing: CheckStatus, *, revoked: bool
    ) -> tuple[Event, Grant] | None:
        """What becomes of one role on one slice. An outage changes nothing."""
        held = held if held and held.state in IN_FORCE else None
        outcome = result.supports[role]
        if fault := _fault(result, role, footing):
            return ("suspension", held.changed(state="suspended", reason=fault, run=self.run)) if held else None
        if result.ungraded or footing.vouched_at is None or revoked:
            return None
        until = (footing.vouched_at + timedelta(days=self.policy.grant_days)).replace(microsecond=0)
        if held is None:
            if outcome != "qualified" or footing.old_labels or until <= self.now:
                return None
            waits = role == "release_blocking"
            state = "awaiting_approval" if waits else "live"
            return "proposal" if waits else "grant", self._measured(result, role, state=state, expires=until)

        kept = self._measured(result, role, state=held.state, expires=held.expires, approver=held.approver)
        if held.policy != self.policy.hash:
            if outcome != "qualified" or footing.old_labels:
                reason = f"the policy changed, and {footing.old_labels or shortfall(result, role)}"
                return "suspension", kept.changed(state="suspended", reason=reason)
            return "update", kept.changed(expires=until)
        if not _open_requirements(result, role) <= RENEWS_UNDECIDED:
            return None
        if outcome != "qualified" and held.synthetic:  # Real data has yet to earn it.
            kept = kept.changed(synthetic=True)
        if until.date() > held.expires.date() and not footing.old_labels:
            return "renewal", kept.changed(expires=until)
        return ("update", kept) if kept.changed(run=held.run) != held else None

    def _measured(self, result: Result, role: Role, **standing: object) -> Grant:
        basis = {"run": self.run, "label_set": result.support.label_set, "policy": self.policy.hash}
        figures = {name: _figure(getattr(result, name)) for name in FIGURES}
        return Grant.model_validate(
            dict(scope_for(result, role)) | basis | figures | standing | {"synthetic": self.synthetic}
        )


def scope_for(result: Result, role: Role) -> Scope:
    version = result.judge_version or ""
    return Scope(judge=result.judge, judge_version=version, criterion=result.criterion, slice=result.slice, role=role)


def shortfall(result: Result, role: Role) -> str:
    """What keeps a result from a role, be it that role's requirement or a lower one's."""
    status = "failed" if result.supports[role] == "not_qualified" else "undecided"
    needed = [part for name in ROLES[: ROLES.index(role) + 1] for part in result.decisions[name].requirements]
    return next((part.reason for part in needed if part.status == status), "")


def refusals(result: Result, footing: CheckStatus, above: int) -> list[Refusal]:
    """Why the roles above rank `above` have no grant: one entry wherever the outcome changes."""
    found: list[Refusal] = []
    for role in ROLES[above + 1 :]:
        firm = _fault(result, role, footing) or (footing.old_labels if result.supports[role] == "qualified" else "")
        reason = firm or shortfall(result, role) or "its sentinel has not vouched for it"
        refusal = Refusal(
            **dict(scope_for(result, role)), outcome="not_qualified" if firm else "inconclusive", reason=reason
        )
        if not found or found[-1].outcome != refusal.outcome:
            found.append(refusal)
    return found


def _fault(result: Result, role: Role, footing: CheckStatus) -> str:
    if fault := next((fault for fault in footing.faults if fault.touches(result.slice)), None):
        return fault.reason
    return shortfall(result, role) if result.supports[role] == "not_qualified" else ""


def _open_requirements(result: Result, role: Role) -> set[str]:
    decisions = [result.decisions[name] for name in ROLES[: ROLES.index(role) + 1]]
    return {part.name for decision in decisions for part in decision.requirements if part.status != "met"}


def _figure(measure: Measure) -> Figure | None:
    if measure.rate is None:
        return None
    numbers = asdict(measure.rate) | measure.model_dump(include=set(Figure.model_fields))
    return Figure.model_validate({name: float(f"{numbers[name]:.10g}") for name in Figure.model_fields})
