"""`requal revoke`: a person takes a role away."""

from collections.abc import Mapping
from datetime import datetime

from requal.authority.gate import scope_of
from requal.authority.ledger import Ledger, check_signature
from requal.commands.status import Status, status
from requal.config.policy import Role
from requal.errors import InputError, quoted
from requal.records.grants import Revocation
from requal.store.workspace import Folder, Workspace
from requal.wording import slice_name


def revoke(
    project: Folder = ".",
    *,
    judge: str,
    by: str,
    reason: str,
    criterion: str | None = None,
    role: Role = "diagnostic",
    slice: Mapping[str, str] | None = None,
    now: datetime | None = None,
) -> Status:
    """Take a role away, with the roles above it and the slices within, until someone approves it again.

    Without a criterion it covers all that the judge grades. It also works where there is only requal.lock.
    """
    check_signature(by, reason)
    if role == "exploration":
        raise InputError("exploration needs no grant, so it cannot be revoked.", "Revoke diagnostic or above.")
    with Workspace(project, now) as space:
        names = [criterion] if criterion else [c.id for c in space.project.criteria_of(space.project.judge(judge))]
        scopes = [scope_of(space.project, space.lock, judge, name, role, slice) for name in names]
        if slice and not any(scope.holds(grant) for scope in scopes for grant in space.lock.grants):
            raise InputError(f"{quoted(judge)} has no grant on {slice_name(slice)}.", 'Check it with "requal status".')
        # The version that holds the grants too, in case an edit that no run has seen is undone.
        acts = {
            act.key: act
            for scope in scopes
            for held in (*space.lock.grants, scope)
            if (held.judge, held.criterion) == (judge, scope.criterion)
            for named in [scope.changed(judge_version=held.judge_version)]
            for act in [Revocation(**dict(named), by=by, reason=reason, time=space.now)]
        }
        if space.store.root.exists():
            with space.locked():
                ledger = Ledger(space)
                ledger.act("revocation", list(acts.values()))
                ledger.update_lock()
                space.save_lock()
        else:
            kept = [found for found in space.lock.revocations if found.key not in acts]
            space.lock.revocations = sorted([*kept, *acts.values()], key=lambda found: found.key)
            space.save_lock()
    return status(project, judge=judge, now=now)
