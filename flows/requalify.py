"""The pipeline."""

from datetime import datetime

from prefect import flow
from prefect.utilities.annotations import quote

from requal.pipeline.run import Run, open_run
from requal.tasks.decide import decide
from requal.tasks.grade import grade
from requal.tasks.import_labels import import_labels
from requal.tasks.ingest import ingest
from requal.tasks.measure import measure
from requal.tasks.notify import notify
from requal.tasks.probe import probe
from requal.tasks.report import report
from requal.tasks.sample import sample
from requal.tasks.sentinel import prepare_sentinels


@flow(name="requalify", persist_result=False)
def requalify(project: str, now: datetime | None = None, retry_errors: bool = False, public: bool = False) -> quote:
    with open_run(project, now) as run:
        qualify(run, retry_errors=retry_errors)
        return report(run, public=public)


def qualify(run: Run, *, retry_errors: bool = False) -> None:
    """Labels are imported before sampling, so that nobody is asked for a label that exists."""
    ingest(run)
    import_labels(run)
    sample(run)
    grade(run, retry_errors=retry_errors)
    measure(run)
    prepare_sentinels(run)
    probe(run, retry_errors=retry_errors)
    decide(run)
    notify(run.project, run.alerts)
