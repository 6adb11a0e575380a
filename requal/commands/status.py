"""`requal status`: what each judge may be used for now, and what holds it back."""

from datetime import datetime
from pathlib import Path

from requal.authority.standing import authorities
from requal.authority.trusted_lock import trusted_lock
from requal.clock import in_utc
from requal.config.project import Project
from requal.labels.served.intake import new_answers
from requal.records.authority import Authority
from requal.records.base import Record
from requal.records.lock import LockFile
from requal.records.monitoring import CheckResult
from requal.store.history import last_audit
from requal.store.store import Store
from requal.store.workspace import Folder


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
    judges = [config.judge(judge)] if judge else config.judges.values()
    rows = list(authorities(config, lock, judges, audit.results if audit else [], moment))
    subjects = {(row.judge, row.judge_version, row.criterion) for row in rows}
    checks = [c for c in (audit.checks if audit else []) if (c.judge, c.judge_version, c.criterion) in subjects]
    waiting = new_answers(store) if store else 0
    return Status(
        time=moment, last_run=audit.run if audit else None, authority=rows, checks=checks, new_answers=waiting
    )
