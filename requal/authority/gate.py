"""Whether requal.lock lets a judge be used for a role now, and if not, why."""

from collections.abc import Mapping
from datetime import datetime

from requal.config.policy import ROLES, Role
from requal.config.project import Project
from requal.errors import InputError, quoted, suggest
from requal.judges.versions import judge_version
from requal.records.grants import Grant, Scope, Why, revocation_of
from requal.records.lock import LOCK_NAME, LockFile
from requal.wording import counted


class Gate(Scope):
    granted: bool
    exit_code: int
    """0 granted, 1 refused, 3 inconclusive."""
    state: Why
    reason: str
    grant: Grant | None
    """The grant that was found, live or not. `exploration` needs none."""


def scope_of(
    project: Project, lock: LockFile, judge: str, criterion: str | None, role: Role, part: Mapping[str, str] | None
) -> Scope:
    """What a user named, checked against the config, with the judge's present version."""
    named = project.judge(judge)
    graded = project.criteria_of(named)
    asked = graded[0] if criterion is None and len(graded) == 1 else project.criterion(criterion)
    if asked not in graded:
        fix = suggest(asked.id, [each.id for each in graded])
        raise InputError(f"{quoted(judge)} does not grade {quoted(asked.id)}.", fix)
    if role not in ROLES:
        raise InputError(f"there is no role {quoted(role)}.", suggest(role, ROLES))
    columns = (*project.slice_columns, "system")
    part = {name.strip(): value.strip() for name, value in (part or {}).items()}
    for name in part.keys() - set(columns):
        raise InputError(f"there is no slice {quoted(name)}.", suggest(name, columns))
    version = judge_version(project, named, asked, lock)
    return Scope(judge=judge, judge_version=version, criterion=asked.id, slice=part, role=role)


def answer(project: Project, lock: LockFile, scope: Scope, now: datetime, *, allow_synthetic: bool) -> Gate:
    place = scope.place
    above = [grant for grant in lock.grants if grant.place == place and grant.rank >= scope.rank]
    grant = min(above, key=lambda held: held.rank, default=None)
    state: Why
    if scope.role == "exploration":
        state, reason, grant = "live", "exploration needs no grant", None
    elif revocation := revocation_of(scope, lock.revocations):
        state, reason = "revoked", revocation.describe()
    elif grant:
        state, reason = of_grant(grant, project.settings.policy.hash, now, allow_synthetic=allow_synthetic)
    else:
        state, reason = _without_grant(lock, scope)
    exit_code = {"live": 0, "inconclusive": 3}.get(state, 1)
    return Gate(**dict(scope), granted=state == "live", exit_code=exit_code, state=state, reason=reason, grant=grant)


def of_grant(grant: Grant, policy: str, now: datetime, *, allow_synthetic: bool) -> tuple[Why, str]:
    expiry = f"{grant.expires:%Y-%m-%d %H:%M} UTC"
    if grant.state not in ("live", "awaiting_approval", "expired"):
        return "suspended", f"the grant is suspended, as {grant.reason}"
    if grant.state == "expired" or grant.expires <= now:
        why = f"it was not renewed, as {grant.reason}" if grant.reason else '"requal nightly" renews it'
        return "expired", f"the grant expired on {expiry}; {why}"
    if grant.policy != policy:
        return "policy_changed", 'the policy has changed since the grant; "requal run" decides under the new one'
    if grant.state == "awaiting_approval":
        return "awaiting_approval", 'the evidence supports it, and the grant waits for "requal approve"'
    if grant.synthetic and not allow_synthetic:
        return "synthetic", "the grant was made on synthetic data; --allow-synthetic accepts that"
    excluded = f", with {counted(grant.excluded, 'doubtful item')} excluded" if grant.excluded else ""
    return "live", f"the grant is live until {expiry}{excluded}"


def _without_grant(lock: LockFile, scope: Scope) -> tuple[Why, str]:
    entries: list[Scope] = [*lock.grants, *lock.refusals]
    versions = {e.judge_version for e in entries if (e.judge, e.criterion) == (scope.judge, scope.criterion)}
    if not versions:
        return "no_grant", f'{LOCK_NAME} holds no grant for it; "requal run" writes that file, which belongs in git'
    if scope.judge_version not in versions:
        change = f"the judge's version has changed from {min(versions)} to {scope.judge_version}"
        return "version_changed", f'{change}, and a new version inherits nothing; "requal run" qualifies it'
    if scope.slice:
        return "out_of_scope", "the judge is not proven on this slice, which needs a grant of its own"
    below = [refused for refused in lock.refusals if refused.subject == scope.subject and refused.rank <= scope.rank]
    if refusal := max(below, key=lambda refused: refused.rank, default=None):
        opening = "is not yet proven" if refusal.outcome == "inconclusive" else "is not supported"
        return refusal.outcome, f"{refusal.role} {opening}: {refusal.reason}"
    return "no_grant", 'it has no such grant; "requal run" decides on one'
