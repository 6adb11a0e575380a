"""`requal report`: write the last run's report again."""

import os
from datetime import datetime

from requal.clock import in_utc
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
    if (
        public
        and "text_slices" not in audit.model_fields_set
        and text_columns(audit.slices, item_columns(config.settings.sources))
    ):
        cause = "an older requal made the last run, and its sentences quote slices that hold item text."
        raise InputError(cause, 'Run "requal run --public".', file=config.root)
    audit.report = str(report_path(config))  # the project may have moved
    audit.run_steps = audit.run_steps or _older_steps(audit)
    ask_gate(audit, config.root, in_utc(now))
    audit = answered(audit).redacted() if public else answered(audit)
    write_reports(audit, config)
    return audit


def _older_steps(audit: RunAudit) -> RunSteps:
    """An older requal stored only the finished list, in which the steps about a grant or a judge may be out of date."""
    kept = [step for step in audit.next_steps if not any(words in step for words in OUTDATED)]
    return RunSteps(urgent=kept) if audit.status == "incomplete" else RunSteps(later=kept)
