"""The files under reports/."""

from pathlib import Path

from requal.config.project import Project
from requal.files import write_text
from requal.records.audit import REPORT, RunAudit


def write_reports(audit: RunAudit, project: Project) -> None:
    """The page, with the JSON and the Markdown beside it."""
    page = report_path(project)
    audit.to_html(page)
    write_text(page.with_suffix(".json"), audit.model_dump_json())
    write_text(page.with_suffix(".md"), audit.to_markdown())


def report_path(project: Project) -> Path:
    return project.root / REPORT
