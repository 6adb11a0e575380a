"""After a rubric bump: history under the new version, bridged to the old."""

from datetime import date

from prefect import flow

from requal.pipeline.backfill import check_request, history_shards
from requal.pipeline.run import open_run
from requal.records.monitoring import Backfill
from requal.tasks.backfill import bridge, regrade
from requal.tasks.grade import prepare_judges
from requal.tasks.import_labels import import_labels
from requal.tasks.ingest import ingest
from requal.tasks.notify import notify_unfinished, notifying_failure
from requal.tasks.step import flow_body


@flow(name="backfill", persist_result=False)
def backfill(
    project: str,
    since: date | None = None,
    until: date | None = None,
    judge: str | None = None,
    max_calls: int | None = None,
) -> Backfill:
    """Grade under the present judge versions what earlier ones graded, from `since` to `until`, both included.

    It decides nothing: the next run does.
    """
    with flow_body(), notifying_failure(project), open_run(project) as run:
        config, grading = run.space.project, run.grading
        check_request(config, since, until, judge, max_calls)
        ingest(run.inputs.items)
        import_labels(run.inputs.labels)
        stops, owed = prepare_judges(grading), {}
        for name in [judge] if judge else config.judges:
            shards = history_shards(grading, name, since, until)
            owed[name] = sum(len(shard.items) for shard in shards)
            stops |= regrade(grading, shards, stops, max_calls)
        notify_unfinished(config, stops)
        return bridge(grading, owed, stops, since, until)
