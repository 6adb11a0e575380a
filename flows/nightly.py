"""Every night: is each judge still the one that was qualified, on traffic like that it was qualified for?"""

from datetime import datetime

from prefect import flow
from prefect.utilities.annotations import quote

from requal.flows.requalify import qualify
from requal.pipeline.run import open_run
from requal.tasks.notify import notify_unfinished, notifying_failure
from requal.tasks.report import report
from requal.tasks.upkeep import grade_traffic, top_up


@flow(name="nightly", persist_result=False)
def nightly(project: str, now: datetime | None = None) -> quote:
    """Calls go to the sentinel, the labelled items, the probes and new traffic, in that order."""
    with notifying_failure(project), open_run(project, now) as run:
        run.flow = "nightly"
        qualify(run)
        grade_traffic(run)
        top_up(run)
        notify_unfinished(run)
        return report(run)
