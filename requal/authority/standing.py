"""Where each judge stands now. It asks the gate itself, so that `status` and the report cannot differ from it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from requal.authority.endings import shortfall
from requal.authority.gate import answer, of_grant, scope_of
from requal.authority.granting import scope_for
from requal.config.judges import Judge
from requal.config.policy import ROLES
from requal.config.project import Project
from requal.judges.versions import consulted, judge_version
from requal.records.authority import Authority
from requal.records.decisions import Result
from requal.records.grants import IN_FORCE, Grant, Scope, Standing, revocation_of
from requal.records.lock import LockFile, standings


def authorities(
    project: Project, lock: LockFile, judges: Iterable[Judge], results: Sequence[Result], now: datetime
) -> Iterator[Authority]:
    """Each judge's present version on each of its criteria, over all items and then slice by slice."""
    by_place: dict[object, list[Grant]] = {}
    for grant in lock.grants:
        by_place.setdefault(grant.place, []).append(grant)
    pooled_grants = [grant for grant in lock.grants if not grant.slice]
    for judge in judges:
        for criterion in project.criteria_of(judge):
            pooled = scope_of(project, lock, judge.name, criterion.id, "exploration", None)
            own = [result for result in results if (result.judge, result.criterion) == (judge.name, criterion.id)]
            for scope, result in _slices(pooled, lock, own):
                # With thousands of slices, each must not search the grants of all the others.
                narrowed = lock.model_copy(update={"grants": [*pooled_grants, *by_place.get(scope.place, [])]})
                yield _authority(project, narrowed, scope, result, now)


def present_grants(project: Project, lock: LockFile, rows: Sequence[Authority], now: datetime) -> list[Standing]:
    """The lock's grants, with those ended that the gate no longer honours. `rows` have the judges' versions."""
    subjects = {(row.judge, row.judge_version, row.criterion) for row in rows}

    def present(grant: Grant) -> Grant:
        if grant.state not in IN_FORCE:
            return grant
        if grant.subject not in subjects:
            return grant.changed(state="replaced", reason="the judge has changed or gone since the last run")
        why, reason = of_grant(grant, project.settings.policy.hash, now, allow_synthetic=True)
        if why in IN_FORCE:
            return grant
        return grant.changed(state="expired" if why == "expired" else "suspended", reason=reason)

    return list(standings(lock.model_copy(update={"grants": [present(grant) for grant in lock.grants]})))


def _slices(pooled: Scope, lock: LockFile, results: Sequence[Result]) -> list[tuple[Scope, Result | None]]:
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
        revoked_members=list(_revoked_members(project, lock, scope.changed(role=held.role))),
    )


def _revoked_members(project: Project, lock: LockFile, held: Scope) -> Iterator[str]:
    if not lock.revocations:
        return
    criterion = project.criteria[held.criterion]
    _, *members = consulted(project, project.judge(held.judge))
    for member in {member.name: member for member in members}.values():
        version = judge_version(project, member, criterion, lock)
        if revocation_of(held.changed(judge=member.name, judge_version=version), lock.revocations):
            yield member.name
