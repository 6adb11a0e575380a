"""`requal revoke`: a person takes a role away."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from requal.authority.gate import scope_of
from requal.authority.ledger import Ledger, check_signature
from requal.authority.trusted_lock import trusted_lock
from requal.clock import in_utc
from requal.commands.status import Status, status_of
from requal.commands.write_report import refresh_report
from requal.config.policy import Role
from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.judges.versions import consulted
from requal.records.grants import Revocation
from requal.records.lock import LockFile
from requal.store.store import Store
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
        return _affected(config, trusted_lock(config), Store(config.store_path), judge, moment)
    lock = LockFile.read(config.root)  # It may have changed during a wait for the store.
    kept = [act for act in lock.revocations if act.key not in acts]
    lock.revocations = sorted([*kept, *acts.values()], key=lambda act: act.key)
    lock.write(config.root)
    refresh_report(config, moment)
    return _affected(config, lock, None, judge, moment)


def _affected(config: Project, lock: LockFile, store: Store | None, judge: str, now: datetime) -> Status:
    """The judge, and the panels and cascades that keep their roles although they consult it."""
    told = status_of(config, lock, store, judge, now)
    for other in config.judges.values():
        if other.name != judge and config.judge(judge) in consulted(config, other):
            with suppress(InputError):  # One whose files are missing has no version, so no gate is open to it.
                rows = status_of(config, lock, store, other.name, now).authority
                told.authority += [row for row in rows if judge in row.revoked_members]
    return told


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
