"""Where grants are written: first to the ledger, then to requal.lock. granting.py has the rules."""

from collections.abc import Iterator, Mapping, Sequence

from requal.authority.granting import CheckStatus, Granting, refusals, scope_for
from requal.authority.ledger import Event, Ledger
from requal.authority.rubrics import note_rubrics
from requal.config.policy import ROLES
from requal.records.decisions import Result
from requal.records.grants import IN_FORCE, Grant, JudgeCriterion, Scope, revocation_of

GrantChange = tuple[Event, Grant]
NO_ITEMS = 'the sources hold no item of this slice; bring them back, or set "retain: true" if the files rotate'


class GrantWriter:
    """A kill between two writes leaves each whole, and the next run makes the rest."""

    def __init__(
        self,
        ledger: Ledger,
        granting: Granting,
        versions: Mapping[JudgeCriterion, str],
        results: Sequence[Result],
        statuses: Mapping[JudgeCriterion, CheckStatus],
    ) -> None:
        self._ledger, self._granting, self._versions = ledger, granting, versions
        self._results, self._statuses = results, statuses

    def end_outdated(self) -> None:
        """End the grants whose judge has changed, whose time is up, or whose slice has no items left."""
        self._ledger.record(list(self._endings()))

    def changes(self) -> list[GrantChange]:
        """What the results and the checks make of each role on each slice. Nothing is written yet."""
        revocations, changes = self._ledger.revocations, []
        for result in self._results:
            status = self._statuses[result.judge, result.criterion]
            for scope in (scope_for(result, role) for role in ROLES[1:]):
                held, revoked = self._ledger.grants.get(scope.key), bool(revocation_of(scope, revocations))
                if change := self._granting.change(held, result, scope.role, status, revoked=revoked):
                    changes.append(change)
        return changes

    def write(self, changes: Sequence[GrantChange]) -> None:
        self._ledger.record(changes)
        space, lock = self._ledger.space, self._ledger.space.lock
        pooled = {(result.judge, result.criterion): result for result in self._results if not result.slice}
        measured = {subject for subject, result in pooled.items() if result.support.labelled and not result.ungraded}
        self._ledger.update_lock()
        lock.refusals = []
        for subject, result in sorted(pooled.items()):
            place = scope_for(result, "exploration").place
            top = max((grant.rank for grant in lock.grants if grant.place == place), default=0)
            lock.refusals += refusals(result, self._statuses[subject], top)
        note_rubrics(space.project, lock, {criterion for _, criterion in measured})
        space.save_lock()

    def _present(self, scope: Scope) -> str | None:
        return self._versions.get((scope.judge, scope.criterion))

    def _endings(self) -> Iterator[GrantChange]:
        run_id = self._granting.run
        measured = {scope_for(result, "exploration").place for result in self._results}
        for grant in self._ledger.grants.values():
            if grant.state != "replaced" and grant.judge_version != (present := self._present(grant)):
                reason = f"the judge's version changed to {present}" if present else "the judge no longer grades this"
                yield "replacement", grant.changed(state="replaced", reason=reason, run=run_id)
            elif grant.state in IN_FORCE and grant.expires <= self._granting.now:
                reason = self._statuses[grant.judge, grant.criterion].old_labels
                yield "expiry", grant.changed(state="expired", reason=reason, run=run_id)
            elif grant.state in IN_FORCE and grant.place not in measured:
                reason = self._statuses[grant.judge, grant.criterion].failure_on(grant.slice) or NO_ITEMS
                yield "suspension", grant.changed(state="suspended", reason=reason, run=run_id)
