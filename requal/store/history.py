"""The audits of earlier runs. People may delete a run's folder, so one that is damaged counts as deleted."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from requal.errors import InputError
from requal.records.audit import RunAudit
from requal.store.store import Store

RUN_AGAIN = 'Run "requal run", which repeats no call.'


def manifests(store: Store) -> list[dict[str, Any]]:
    """Oldest first."""
    return list(store.runs().values())


def last_run(store: Store) -> Path | None:
    """The folder of the last run, or None before the first. An older run never stands in for it."""
    folders, name = list(store.runs()), store.last_run_name()
    if name and (not folders or folders[-1].name != name):
        raise InputError("the last run's folder is missing or damaged.", RUN_AGAIN, file=store.root / "runs" / name)
    return folders[-1] if folders else None


def require_last_audit(store: Store) -> RunAudit | None:
    """The last run's audit, or None before the first run. One that is lost is an error."""
    if (folder := last_run(store)) is None:
        return None
    if audit := _audit_in(folder):
        return audit
    raise InputError("the last run's result is missing or damaged.", RUN_AGAIN, file=folder / "result.json")


def last_audit(store: Store) -> RunAudit | None:
    """The last run's audit, for those who can do without it."""
    with suppress(InputError):
        return require_last_audit(store)
    return None


def newest_kept_audit(store: Store) -> RunAudit | None:
    return next(filter(None, map(_audit_in, reversed(store.runs()))), None)


def _audit_in(folder: Path) -> RunAudit | None:
    with suppress(FileNotFoundError, ValidationError):
        return RunAudit.model_validate_json((folder / "result.json").read_bytes())
    return None
