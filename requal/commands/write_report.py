"""`requal report`: write the last run's report again."""

import json
import os
from contextlib import suppress
from datetime import datetime

from requal.clock import in_utc
from requal.config.project import Project
from requal.errors import InputError
from requal.records.audit import RunAudit, RunSteps
from requal.records.text_slices import item_columns, text_columns
from requal.remote.sync import pulled
from requal.report.explaining import answered
from requal.report.saved import report_path, write_reports
from requal.report.today import ask_gate
from requal.store.history import require_last_audit
from requal.store.store import Store

OUTDATED = ("requal approve", "requal sample --role", "every item is labelled")


def write_report(
    project: str | os.PathLike[str] = ".", *, public: bool = False, now: datetime | None = None
) -> RunAudit:
    """Write the last run's report again, with what the gate allows now, and return its audit. Nothing is graded."""
    config = pulled(project)
    audit = require_last_audit(Store(config.store_path))
    if audit is None:
        raise InputError("no run has finished here, so there is no report.", 'Run "requal run".', file=config.root)
    if public and _quotes_slices(config, audit):
        cause = "an older requal made the last run, and its sentences quote slices that hold item text."
        raise InputError(cause, 'Run "requal run --public".', file=config.root)
    return _rewritten(config, audit, in_utc(now), public=public)


def refresh_report(config: Project, now: datetime) -> None:
    """After a person has changed a grant, so that the page does not go on recommending what the gate refuses.

    A public report stays public. A report that cannot be written must not fail the command that asked for it.
    """
    with suppress(InputError, OSError, ValueError, KeyError):
        public = json.loads(report_path(config).with_suffix(".json").read_bytes())["public"]
        audit = require_last_audit(Store(config.store_path))
        if audit and not (public and _quotes_slices(config, audit)):
            _rewritten(config, audit, now, public=public)


def _quotes_slices(config: Project, audit: RunAudit) -> bool:
    is_older = "text_slices" not in audit.model_fields_set
    return is_older and bool(text_columns(audit.slices, item_columns(config.settings.sources)))


def _rewritten(config: Project, audit: RunAudit, now: datetime, *, public: bool) -> RunAudit:
    audit.report = str(report_path(config))  # the project may have moved
    audit.run_steps = audit.run_steps or _older_steps(audit)
    ask_gate(audit, config.root, now)
    audit = answered(audit).redacted() if public else answered(audit)
    write_reports(audit, config)
    return audit


def _older_steps(audit: RunAudit) -> RunSteps:
    """An older requal stored only the finished list, in which the steps about a grant or a judge may be out of date."""
    kept = [step for step in audit.next_steps if not any(words in step for words in OUTDATED)]
    return RunSteps(urgent=kept) if audit.status == "incomplete" else RunSteps(later=kept)
