"""The pipeline. It does not import Prefect: launch.py makes it a flow run when one is wanted."""

from datetime import datetime

from requal.pipeline.report import Qualified
from requal.pipeline.run import Run, open_run
from requal.records.audit import RunAudit
from requal.tasks.decide import decide, preview
from requal.tasks.grade import grade, prepare_judges
from requal.tasks.import_labels import import_labels
from requal.tasks.ingest import ingest
from requal.tasks.measure import measure
from requal.tasks.notify import notify
from requal.tasks.probe import probe
from requal.tasks.report import report
from requal.tasks.sample import sample
from requal.tasks.sentinel import check_sentinels, prepare_sentinels
from requal.tasks.step import flow_body
from requal.tasks.traffic import grade_unlabelled


def requalify(project: str, now: datetime | None = None, retry_errors: bool = False, public: bool = False) -> RunAudit:
    with flow_body(), open_run(project, now) as run:
        made = qualify(run, retry_errors=retry_errors, unlabelled=True)
        return report(run.grading, run.id, made, "requalify", public=public)


def qualify(run: Run, *, nightly: bool = False, retry_errors: bool = False, unlabelled: bool = False) -> Qualified:
    """Labels are imported before sampling, so that nobody is asked for one that exists.

    `stops` gathers the judges that an outage or the budget has stopped. Later steps make no call to them.
    `unlabelled` spends `traffic_sample` on the failure rate. The unattended flows spend it on their own items.
    """
    grading = run.grading
    items = ingest(run.inputs.items)
    label_ages = import_labels(run.inputs.labels)
    packets = sample(grading)

    stops = prepare_judges(grading)
    stops |= check_sentinels(grading, run.id, nightly=nightly)
    stops |= grade(grading, stops, retry_errors=retry_errors)
    metrics = measure(grading)

    previewed = preview(run.space, metrics)
    stops |= prepare_sentinels(grading, run.id, previewed, stops, nightly=nightly)
    probes, stopped = probe(grading, previewed, stops, retry_errors=retry_errors)
    if unlabelled and grade_unlabelled(grading, metrics, stops | stopped):
        metrics = measure(grading)
    decided = decide(
        grading, run.id, metrics, probes, stops | stopped, label_ages=label_ages, synthetic=items.synthetic
    )
    notify(run.space.project, decided.alerts)
    return Qualified(items, label_ages, packets, metrics, probes, decided, decided.stops)
