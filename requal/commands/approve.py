"""`requal approve`: a person makes a waiting grant live, or lifts a revocation."""

from collections.abc import Mapping
from datetime import datetime

from requal.authority.endings import shortfall
from requal.authority.gate import scope_of
from requal.authority.ledger import Event, Ledger, check_signature
from requal.commands.status import Status, status
from requal.commands.write_report import refresh_report
from requal.config.policy import ROLES, Role
from requal.errors import InputError, quoted
from requal.pipeline.inputs import Inputs
from requal.records.grants import Grant, Revocation, Scope, revocation_of
from requal.remote.sync import synced_workspace
from requal.store.history import manifests, require_last_audit
from requal.store.store import stored_time
from requal.store.tables import ANNOTATIONS, LISTINGS
from requal.store.workspace import Folder, Workspace
from requal.wording import slice_name

RUN_FIRST = 'Run "requal run" first.'


def approve(
    project: Folder = ".",
    *,
    judge: str,
    by: str,
    reason: str,
    criterion: str | None = None,
    role: Role = "release_blocking",
    slice: Mapping[str, str] | None = None,
    now: datetime | None = None,
) -> Status:
    """Make a grant that waits for an approver live, or lift a revocation. The evidence must support the role."""
    check_signature(by, reason)
    with synced_workspace(project, now) as space:
        space.require_ledger()
        scope = scope_of(space.project, space.lock, judge, criterion, role, slice)
        if require_last_audit(space.store) is None:
            raise InputError("approval needs the evidence in the store, and there is none here.", RUN_FIRST)
        with Inputs(space).stored():
            space.require_ledger()  # The lock was read again, after any wait.
            ledger = Ledger(space)
            _check_evidence(space, ledger, scope)
            _reinstate(ledger, Revocation(**dict(scope), by=by, reason=reason, time=space.now))
            approved: list[tuple[Event, Grant]] = [
                ("approval", grant.changed(state="live", approver=by))
                for grant in ledger.grants.values()
                if grant.state == "awaiting_approval" and scope.holds(grant) and grant.rank <= scope.rank
                if not revocation_of(grant, ledger.revocations)
            ]
            ledger.record(approved, actor=by, reason=reason, acted_at=stored_time(space.now))
            ledger.update_lock()
            space.save_lock()
            refresh_report(space.project, space.now)
    return status(project, judge=judge, now=now)


def _check_evidence(space: Workspace, ledger: Ledger, scope: Scope) -> None:
    audit, seen = require_last_audit(space.store), manifests(space.store)[-1]["last_part"]
    assert audit is not None
    if any(seen[name] != parts for name, parts in space.store.state(ANNOTATIONS, LISTINGS)):
        raise InputError("items or labels have changed since the last run.", RUN_FIRST)
    if audit.policy_hash != space.project.settings.policy.hash:
        raise InputError("the policy has changed since the last run.", RUN_FIRST)
    results = [r for r in audit.results if (r.judge, r.judge_version, r.criterion) == scope.subject]
    if not results:
        raise InputError(f"this version of {quoted(scope.judge)} has not been measured.", RUN_FIRST)
    result = next((r for r in results if scope.changed(slice=r.slice).place == scope.place), None)
    if result is None:
        raise InputError(f"no item is in {slice_name(scope.slice)}.", 'Check it with "requal status".')
    grant, fix = ledger.grants.get(scope.key), "Approval cannot lift a judge above its evidence."
    if result.supports[scope.role] != "qualified":
        raise InputError(f"the evidence does not support {scope.role}: {shortfall(result, scope.role)}.", fix)
    if revocation := revocation_of(scope, [r for r in ledger.revocations if r.unnamed.place != scope.unnamed.place]):
        raise InputError(f"it is revoked on {slice_name(revocation.slice)}.", "Approve that first.")
    if revocation_of(scope, ledger.revocations):
        return  # Lifting it grants nothing: the grant beneath stands as the runs have left it.
    if grant and grant.state == "suspended":
        raise InputError(f"the grant is suspended, as {grant.reason}.", fix)
    if not grant or grant.expires <= space.now or grant.state == "replaced":
        raise InputError(f"no grant of {scope.role} waits for approval.", RUN_FIRST)


def _reinstate(ledger: Ledger, act: Revocation) -> None:
    """The roles above the approved one stay revoked."""
    lifted = [old for old in ledger.revocations if old.unnamed.place == act.unnamed.place and old.rank <= act.rank]
    if lifted and act.role != ROLES[-1]:
        ledger.act("revocation", [lifted[-1].changed(role=ROLES[act.rank + 1])])
    ledger.act("reinstatement", [act.changed(judge=old.judge, role=old.role, slice=old.slice) for old in lifted])
