import re

from requal.grading.grading import Grading
from requal.pipeline import report as pipeline
from requal.records.audit import RunAudit
from requal.report.run_files import FlowName
from requal.report.tables import audit_rows
from requal.tasks.step import in_flow_run, step

MOST_ROWS = 1000


@step
def report(
    grading: Grading, run_id: str, made: pipeline.Qualified, flow: FlowName, *, public: bool = False
) -> RunAudit:
    audit = pipeline.report(grading, run_id, made, flow, public=public)
    if in_flow_run():
        _create_artifacts(audit.redacted())
    return audit


def _create_artifacts(shown: RunAudit) -> None:
    """A Prefect server is seen by more people than the project is, so its artifacts never hold an item's text."""
    from prefect.artifacts import create_markdown_artifact, create_table_artifact

    key = re.sub(r"[^a-z0-9]+", "-", f"requal-{shown.name}".lower()).strip("-")
    create_markdown_artifact(shown.to_markdown(), key=f"{key}-summary")
    for name in ("judges", "probes"):
        if rows := audit_rows(shown, name)[:MOST_ROWS]:
            create_table_artifact(rows, key=f"{key}-{name}")
