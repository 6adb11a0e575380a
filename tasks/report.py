import re

from prefect.artifacts import create_table_artifact

from requal.pipeline import Run
from requal.report.audit import RunAudit
from requal.report.publish import publish
from requal.tasks.step import step


@step
def report(run: Run) -> RunAudit:
    audit = publish(run)
    key = re.sub(r"[^a-z0-9]+", "-", f"requal-{audit.name}".lower()).strip("-")
    rows = [
        {"judge": result.judge, "criterion": result.criterion, "role": result.role, "kappa": result.kappa.value}
        for result in audit.results
        if not result.slice
    ]
    create_table_artifact(rows, key=f"{key}-judges")
    return audit
