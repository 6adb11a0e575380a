"""The end of the decide step: the checks that cost no call, then the ledger, then requal.lock."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import get_args

from requal.authority.granting import CheckStatus, Fault, Granting, refusals, scope_for
from requal.authority.ledger import Event, Ledger
from requal.authority.rubrics import note_rubrics
from requal.clock import in_utc
from requal.config.policy import ROLES
from requal.config.project import Project
from requal.errors import InputError
from requal.judges.versions import is_recorded, judge_versions
from requal.monitoring.alerts import alerts, live_grants
from requal.monitoring.changes import known_systems
from requal.monitoring.checks import Checks, JudgeCriterion
from requal.monitoring.live import check_live
from requal.monitoring.traffic import Traffic
from requal.pipeline.run import Run
from requal.records.grants import IN_FORCE, Grant, Scope, revocation_of
from requal.records.monitoring import CheckName
from requal.store.workspace import Workspace

EDITED = "the config changed during the run.\nRun again to decide under the new one."


def renew(run: Run) -> None:
    """A kill between two writes leaves each whole, and the next run makes the rest."""
    if _is_outdated(run):
        run.stops = dict.fromkeys(run.project.judges, EDITED) | run.stops
    else:
        Renewal(run).carry_out()


def label_ages(space: Workspace) -> dict[str, timedelta]:
    """By criterion. It takes as many labels as a first grant does, so that one new label freshens nothing."""
    rows = space.db.rows("upkeep/label_times", count=space.project.settings.policy.diagnostic.labels or 1)
    return {row["criterion"]: space.now - in_utc(row["labelled_at"]) for row in rows}


def _is_outdated(run: Run) -> bool:
    """A run that waited for another may hold an older config than that one did, and must not undo its work."""
    with suppress(InputError):
        project = Project(run.project.root)
        same_policy = project.settings.policy.hash == run.project.settings.policy.hash
        return not same_policy or judge_versions(project, run.space.lock) != run.grading.versions
    return True


class Renewal:
    def __init__(self, run: Run) -> None:
        self.run, self.space, self.policy = run, run.space, run.project.settings.policy
        self.ledger, self.checks = Ledger(run.space), Checks(run.grading, run.id)
        self.traffic = Traffic(self.checks)
        self.pooled = {(result.judge, result.criterion): result for result in run.results if not result.slice}
        self.footings: dict[JudgeCriterion, CheckStatus] = {}

    def carry_out(self) -> None:
        before = live_grants(self.ledger)
        self._check()
        self.ledger.record(list(self._endings()))
        changes = list(self._changes())
        for subject in dict.fromkeys((grant.judge, grant.criterion) for _, grant in changes):
            if not self.traffic.baseline(subject):
                self.traffic.take_baseline(subject)
                self._check_traffic(subject)
        self.checks.store()
        self.ledger.record(changes)
        self._write_lock()
        self.run.checks, self.run.alerts = self.checks.results(), alerts(self.ledger, before, self.footings)

    def _check(self) -> None:
        self.run.old_labels = {
            criterion: f"its labels are {age.days} days old, and max_label_age is {self.policy.max_label_age}"
            for criterion, age in label_ages(self.space).items()
            if age > timedelta(days=self.policy.max_label_age)
        }
        for subject in self.pooled:
            self._check_traffic(subject)
            self.footings[subject] = self._footing(subject)

    def _check_traffic(self, subject: JudgeCriterion) -> None:
        if baseline := self.traffic.baseline(subject):
            self.traffic.check(subject, baseline)
            if not self.pooled[subject].ungraded:
                check_live(self.checks, self.pooled[subject], baseline["last_write"])

    def _footing(self, subject: JudgeCriterion) -> CheckStatus:
        project, sentinel = self.run.project, self.checks.last(subject, "sentinel")
        vouched_at = sentinel.time if sentinel and sentinel.outcome == "passed" else None
        failures = [failure for kind in get_args(CheckName) if (failure := self.checks.failure(subject, kind))]
        return CheckStatus(
            self.space.now if is_recorded(project, project.judge(subject[0])) else vouched_at,
            [Fault(failure.reason, frozenset(failure.detail.get("facets", ()))) for failure in failures],
            self.run.old_labels.get(subject[1], ""),
        )

    def _present(self, scope: Scope) -> str | None:
        return self.run.grading.versions.get((scope.judge, scope.criterion))

    def _endings(self) -> Iterator[tuple[Event, Grant]]:
        for grant in self.ledger.grants.values():
            if grant.state != "replaced" and grant.judge_version != (present := self._present(grant)):
                reason = f"the judge's version changed to {present}" if present else "the judge no longer grades this"
                yield "replacement", grant.changed(state="replaced", reason=reason, run=self.run.id)
            elif grant.state in IN_FORCE and grant.expires <= self.space.now:
                reason = self.run.old_labels.get(grant.criterion, "")
                yield "expiry", grant.changed(state="expired", reason=reason, run=self.run.id)

    def _changes(self) -> Iterator[tuple[Event, Grant]]:
        granting = Granting(self.policy, self.space.now, self.run.id, self.space.overview()["synthetic"])
        revocations = self.ledger.revocations
        for result in self.run.results:
            for role in ROLES[1:]:
                scope, footing = scope_for(result, role), self.footings[result.judge, result.criterion]
                held, revoked = self.ledger.grants.get(scope.key), bool(revocation_of(scope, revocations))
                if change := granting.change(held, result, role, footing, revoked=revoked):
                    yield change

    def _write_lock(self) -> None:
        lock = self.space.lock
        measured = {subject for subject, part in self.pooled.items() if part.support.labelled and not part.ungraded}
        decided = {subject for subject in measured if subject[0] not in self.run.stops}
        self.ledger.update_lock(
            grant.subject
            for grant in lock.grants
            if grant.judge_version != self._present(grant) or (grant.judge, grant.criterion) in decided
        )
        lock.refusals = []
        for subject, result in sorted(self.pooled.items()):
            place = scope_for(result, "exploration").place
            top = max((grant.rank for grant in lock.grants if grant.place == place), default=0)
            lock.refusals += refusals(result, self.footings[subject], top)
        note_rubrics(self.run.project, lock, {criterion for _, criterion in measured})
        systems = known_systems(self.space)
        self.run.new_systems = sorted(systems - set(lock.systems)) if lock.systems else []
        lock.systems = sorted({*lock.systems, *systems})
        self.space.save_lock()
