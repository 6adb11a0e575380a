"""`requal status`: what each judge may be used for now, and what holds it back."""

from datetime import datetime
from pathlib import Path

from requal.authority.endings import shortfall
from requal.authority.gate import Why, answer, scope_of
from requal.authority.granting import scope_for
from requal.authority.trusted_lock import trusted_lock
from requal.clock import in_utc
from requal.config.policy import ROLES, Role
from requal.config.project import Project
from requal.labels.served.intake import new_answers
from requal.records.base import Record
from requal.records.decisions import Result
from requal.records.figures import Slice
from requal.records.grants import Grant, Scope
from requal.records.lock import LockFile
from requal.records.monitoring import CheckResult
from requal.store.history import last_audit
from requal.store.store import Store
from requal.store.workspace import Folder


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


class Status(Record):
    time: datetime
    last_run: str | None
    """None where there is no store. Slices without a grant are then not listed."""
    authority: list[Authority]
    checks: list[CheckResult]
    new_answers: int = 0
    """Those from `requal label` that wait for the next run."""


def status(project: Folder = ".", *, judge: str | None = None, now: datetime | None = None) -> Status:
    """The role that each judge holds on each criterion and slice, as `gate` would answer. It writes nothing."""
    config = Project(Path(project))
    return status_of(config, trusted_lock(config), Store(config.store_path), judge, in_utc(now))


def status_of(config: Project, lock: LockFile, store: Store | None, judge: str | None, moment: datetime) -> Status:
    audit = last_audit(store) if store else None
    by_place: dict[object, list[Grant]] = {}
    for grant in lock.grants:
        by_place.setdefault(grant.place, []).append(grant)
    pooled_grants = [grant for grant in lock.grants if not grant.slice]
    rows, subjects = [], set()
    for named in [config.judge(judge)] if judge else config.judges.values():
        for criterion in config.criteria_of(named):
            pooled = scope_of(config, lock, named.name, criterion.id, "exploration", None)
            subjects.add(pooled.subject)
            for scope, result in _slices(pooled, lock, audit.results if audit else []):
                # With thousands of slices, each must not search the grants of all the others.
                narrowed = lock.model_copy(update={"grants": [*pooled_grants, *by_place.get(scope.place, [])]})
                rows.append(_authority(config, narrowed, scope, result, moment))
    checks = [c for c in (audit.checks if audit else []) if (c.judge, c.judge_version, c.criterion) in subjects]
    waiting = new_answers(store) if store else 0
    return Status(
        time=moment, last_run=audit.run if audit else None, authority=rows, checks=checks, new_answers=waiting
    )


def _slices(pooled: Scope, lock: LockFile, results: list[Result]) -> list[tuple[Scope, Result | None]]:
    """Those that have a grant or were measured, the widest first."""
    granted = [pooled.changed(slice=grant.slice) for grant in lock.grants if grant.subject == pooled.subject]
    places: dict[object, tuple[Scope, Result | None]] = {scope.place: (scope, None) for scope in (pooled, *granted)}
    for result in results:
        if (scope := scope_for(result, pooled.role)).subject == pooled.subject:
            places[scope.place] = scope, result
    return sorted(places.values(), key=lambda pair: pair[0].place)


def _authority(project: Project, lock: LockFile, scope: Scope, result: Result | None, now: datetime) -> Authority:
    held, refused = answer(project, lock, scope, now, allow_synthetic=True), None
    for role in ROLES[1:]:
        asked = answer(project, lock, scope.changed(role=role), now, allow_synthetic=True)
        if not asked.granted:
            refused = asked
            break
        held = asked
    reason = refused.reason if refused else ""
    if refused and result and refused.state == "out_of_scope":
        reason = shortfall(result, refused.role) or reason
    return Authority(
        **dict(scope.changed(role=held.role)),
        expires=held.grant.expires if held.grant else None,
        synthetic=bool(held.grant and held.grant.synthetic),
        excluded=held.grant.excluded if held.grant else 0,
        next_role=refused.role if refused else None,
        next_state=refused.state if refused else None,
        holds_back=reason,
    )
