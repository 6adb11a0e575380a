"""After a new or changed judge, or a new system under test."""

from datetime import datetime

from prefect import flow
from prefect.utilities.annotations import quote

from requal.flows.requalify import qualify
from requal.monitoring.changes import changes, systems_in_files
from requal.pipeline.run import open_run
from requal.store.history import manifests
from requal.tasks.notify import notify_unfinished, notifying_failure
from requal.tasks.report import report
from requal.tasks.step import flow_body
from requal.tasks.top_up import top_up
from requal.tasks.traffic import grade_in_shadow


@flow(name="ladder-change", persist_result=False)
def ladder_change(project: str, now: datetime | None = None) -> quote:
    """Qualify the judges that are new or changed, beside their old versions.

    It reads the project and not the event, so an event that comes twice or late finds nothing left to do.
    """
    with flow_body(), notifying_failure(project), open_run(project, now) as run:
        config, earlier = run.space.project, manifests(run.space.store)
        if earlier and earlier[-1]["status"] != "incomplete" and not changes(config, systems_in_files(config)).ladder:
            return quote(None)
        made = qualify(run)
        stops = grade_in_shadow(run.grading, made.stops)
        packets, stopped = top_up(run.grading, made.decided, made.label_ages)
        made = made.then(packets, stops | stopped)
        notify_unfinished(config, made.stops, made.decided.results)
        return quote(report(run.grading, run.id, made, "ladder_change"))
