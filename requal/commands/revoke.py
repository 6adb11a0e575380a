"""`requal revoke`: a person takes a role away."""

import logging
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from requal.authority.gate import scope_of
from requal.authority.ledger import Ledger, check_signature
from requal.clock import in_utc
from requal.commands.status import Status, status, status_of
from requal.commands.write_report import refresh_report
from requal.config.policy import Role
from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.records.grants import Revocation
from requal.records.lock import LockFile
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
    config, moment = Project(Path(project)), in_utc(now)
    lock = LockFile.read(config.root, config.settings.policy)
    names = [criterion] if criterion else [graded.id for graded in config.criteria_of(config.judge(judge))]
    scopes = [scope_of(config, lock, judge, name, role, slice) for name in names]
    if slice and not any(scope.holds(grant) for scope in scopes for grant in lock.grants):
        raise InputError(f"{quoted(judge)} has no grant on {slice_name(slice)}.", 'Check it with "requal status".')
    # The version that holds the grants too, in case an edit that no run has seen is undone.
    acts = {
        act.key: act
        for scope in scopes
        for held in (*lock.grants, scope)
        if (held.judge, held.criterion) == (judge, scope.criterion)
        for named in [scope.changed(judge_version=held.judge_version)]
        for act in [Revocation(**dict(named), by=by, reason=reason, time=moment)]
    }
    if config.store_path.exists() and _revoked_in_ledger(config, list(acts.values()), moment):
        refresh_report(config, moment)
        return _affected(status(project, now=now), judge)
    lock = LockFile.read(config.root)  # It may have changed during a wait for the store.
    kept = [act for act in lock.revocations if act.key not in acts]
    lock.revocations = sorted([*kept, *acts.values()], key=lambda act: act.key)
    lock.write(config.root)
    refresh_report(config, moment)
    return _affected(status_of(config, lock, None, None, moment), judge)


def _affected(whole: Status, judge: str) -> Status:
    """The judge, and the panels and cascades that keep their roles although they consult it."""
    rows = [row for row in whole.authority if judge in (row.judge, *row.revoked_members)]
    return whole.model_copy(update={"authority": rows, "checks": [c for c in whole.checks if c.judge == judge]})


def _revoked_in_ledger(config: Project, acts: list[Revocation], now: datetime) -> bool:
    """A store that is damaged, or is not the lock's, must not stand in the way of a revocation."""
    try:
        with Workspace(config, now) as space, space.locked():
            space.require_ledger()
            ledger = Ledger(space)
            ledger.act("revocation", acts)
            ledger.update_lock()
            space.save_lock()
    except (InputError, OSError) as error:
        told = "The revocation goes into requal.lock alone, and the next run copies it to the ledger.\n%s"
        logging.getLogger("requal").warning(told, error)
        return False
    return True
