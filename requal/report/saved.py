"""The files under reports/, and `requal report`, which writes them again from the last run."""

import os
from pathlib import Path

from requal.config.project import Project
from requal.errors import InputError
from requal.files import write_text
from requal.report.audit import RunAudit
from requal.report.history import last_audit
from requal.store.store import Store


def write_reports(audit: RunAudit) -> None:
    """The page at `audit.report`, with the JSON and the Markdown beside it."""
    page = Path(audit.report)
    audit.to_html(page)
    write_text(page.with_suffix(".json"), audit.model_dump_json())
    write_text(page.with_suffix(".md"), audit.to_markdown())


def report_path(project: Project) -> Path:
    return project.root / "reports" / "report.html"


def write_report(project: str | os.PathLike[str] = ".", *, public: bool = False) -> RunAudit:
    """Write the last run's report again, and return its audit. Nothing is graded or decided."""
    config = Project(Path(project))
    audit = last_audit(Store(config.store_path))
    if audit is None:
        raise InputError("no run has finished here, so there is no report.", 'Run "requal run".', file=config.root)
    audit.report = str(report_path(config))  # the project may have moved
    audit = audit.redacted() if public else audit
    write_reports(audit)
    return audit
