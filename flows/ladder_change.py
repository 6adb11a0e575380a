"""After a new or changed judge, or a new system under test."""

from datetime import datetime

from prefect import flow
from prefect.utilities.annotations import quote

from requal.flows.requalify import qualify
from requal.monitoring.bridge import earlier_versions
from requal.monitoring.changes import changes, systems_in_files
from requal.pipeline.run import open_run
from requal.store.history import manifests
from requal.tasks.notify import notify_unfinished, notifying_failure
from requal.tasks.report import report
from requal.tasks.upkeep import grade_in_shadow, top_up


@flow(name="ladder-change", persist_result=False)
def ladder_change(project: str, now: datetime | None = None) -> quote:
    """It reads the project and not the event, so an event that comes twice or late finds nothing left to do."""
    with notifying_failure(project), open_run(project, now) as run:
        earlier, found = manifests(run.space.store), changes(run.project, systems_in_files(run.project))
        if earlier and earlier[-1]["status"] != "incomplete" and not found.ladder:
            return quote(None)
        run.flow = "ladder_change"
        qualify(run)
        grade_in_shadow(run, list(dict.fromkeys(judge for judge, _ in earlier_versions(run.grading))))
        top_up(run)
        notify_unfinished(run)
        return report(run)
