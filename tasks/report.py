import re

from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.utilities.annotations import quote

from requal.pipeline.report import publish
from requal.pipeline.run import Run
from requal.report.tables import audit_table
from requal.tasks.step import step

MOST_ROWS = 1000


@step
def report(run: Run, *, public: bool = False) -> quote:
    """A Prefect server is seen by more people than the project is, so its artifacts never hold an item's text."""
    audit = publish(run, public=public)
    shown = audit.redacted()
    key = re.sub(r"[^a-z0-9]+", "-", f"requal-{audit.name}".lower()).strip("-")
    create_markdown_artifact(shown.to_markdown(), key=f"{key}-summary")
    for name in ("judges", "probes"):
        if rows := audit_table(shown, name).slice(0, MOST_ROWS).to_pylist():
            create_table_artifact(rows, key=f"{key}-{name}")
    return quote(audit)  # or Prefect searches every figure of a flow's result for futures
