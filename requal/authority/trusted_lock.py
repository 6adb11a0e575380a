"""requal.lock as `gate`, `status` and `score` go by it: checked, and set against the ledger if that is at hand."""

from requal.config.project import Project
from requal.records.lock import LockFile


def trusted_lock(project: Project) -> LockFile:
    lock = LockFile.read(project.root, project.settings.policy)
    if not (lock.grants and (project.store_path / "ledger").exists()):
        return lock
    from requal.authority.ledger_check import held_to_ledger  # CI has no store, and need not load DuckDB.

    return held_to_ledger(lock, project)
