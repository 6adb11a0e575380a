"""A run's audit with what the gate says now, which can differ from what it said when the run ended."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from requal.authority.standing import authorities, present_grants
from requal.authority.trusted_lock import trusted_lock
from requal.config.project import Project
from requal.errors import InputError
from requal.records.audit import RunAudit
from requal.records.authority import Authority
from requal.records.figures import Slice
from requal.records.grants import Revocation
from requal.records.lock import LockFile
from requal.records.text_slices import item_columns, text_columns


def ask_gate(audit: RunAudit, root: Path, now: datetime, lock: LockFile | None = None) -> None:
    """Set the audit's `authority`, `grants` and `revocations`. A gate that cannot answer allows nothing.

    The config is read afresh, as the gate would read it. A run passes the `lock` that it has just written.
    """
    audit.as_of, audit.gate_error = now.isoformat(timespec="seconds"), None
    try:
        project = Project(root)
        lock = lock or trusted_lock(project)
        rows = list(authorities(project, lock, project.judges.values(), audit.results, now))
    except InputError as error:
        audit.authority, audit.grants, audit.revocations, audit.gate_error = [], [], [], error.public
        return
    grants = present_grants(project, lock, rows, now)
    revocations = list(_revocations(rows, lock))
    shown = {pair for result in audit.results for pair in result.slice.items()}
    named = [*audit.slices, *(scope.slice for scope in (*grants, *revocations))]
    texts = audit.text_slices = text_columns(named, {*audit.text_slices, *item_columns(project.settings.sources)})

    def showable(part: Slice) -> Slice:
        """The lock names every slice, also those that the run has kept out of its results."""
        return {name: "(withheld)" if name in texts and (name, v) not in shown else v for name, v in part.items()}

    audit.authority = list(_telling(rows, showable))
    audit.grants = [grant.changed(slice=showable(grant.slice)) for grant in grants]
    audit.revocations = [act.changed(slice=showable(act.slice)) for act in revocations]


def _telling(rows: Sequence[Authority], showable: Callable[[Slice], Slice]) -> Iterator[Authority]:
    """The rows over all items, and the slices that stand otherwise. A slice's reason may quote it, so it is dropped."""
    pooled = {(row.judge, row.criterion): row for row in rows if not row.slice}
    for row in rows:
        if not row.slice:
            yield row
        elif row.role != pooled[row.judge, row.criterion].role:
            yield row.model_copy(update={"slice": showable(row.slice), "holds_back": ""})


def _revocations(rows: Sequence[Authority], lock: LockFile) -> Iterator[Revocation]:
    """A revocation is of a version, so it is listed under each name that the version now has."""
    for row in (row for row in rows if not row.slice):
        own = (a for a in lock.revocations if (a.judge_version, a.criterion) == (row.judge_version, row.criterion))
        yield from (act.changed(judge=row.judge) for act in own)
