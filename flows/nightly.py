"""Every night: is each judge still the one that was qualified, on traffic like that it was qualified for?"""

from datetime import datetime

from prefect import flow
from prefect.utilities.annotations import quote

from requal.flows.requalify import qualify
from requal.pipeline.run import open_run
from requal.tasks.notify import notify_unfinished, notifying_failure
from requal.tasks.report import report
from requal.tasks.step import flow_body
from requal.tasks.top_up import top_up
from requal.tasks.traffic import grade_traffic


@flow(name="nightly", persist_result=False)
def nightly(project: str, now: datetime | None = None) -> quote:
    """Calls go to the sentinel, the labelled items, the probes and new traffic, in that order."""
    with flow_body(), notifying_failure(project), open_run(project, now) as run:
        made = qualify(run, nightly=True)
        stops = grade_traffic(run.grading, made.stops)
        packets, stopped = top_up(run.grading, made.decided, made.label_ages)
        made = made.then(packets, stops | stopped)
        notify_unfinished(run.space.project, made.stops, made.decided.results)
        return quote(report(run.grading, run.id, made, "nightly"))
