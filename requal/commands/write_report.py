"""`requal report`: write the last run's report again."""

import os

from requal.errors import InputError
from requal.records.audit import RunAudit
from requal.records.text_slices import item_columns, text_columns
from requal.remote.sync import pulled
from requal.report.saved import report_path, write_reports
from requal.store.history import require_last_audit
from requal.store.store import Store


def write_report(project: str | os.PathLike[str] = ".", *, public: bool = False) -> RunAudit:
    """Write the last run's report again, and return its audit. Nothing is graded or decided."""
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
    audit = audit.redacted() if public else audit
    write_reports(audit, config)
    return audit
