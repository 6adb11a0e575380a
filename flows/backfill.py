"""After a rubric bump: history under the new version, bridged to the old."""

from datetime import date

from prefect import flow

from requal.monitoring.backfill import Backfill, check_request, history_shards
from requal.pipeline.run import open_run
from requal.tasks.grade import prepare_judges
from requal.tasks.import_labels import import_labels
from requal.tasks.ingest import ingest
from requal.tasks.notify import notify_unfinished, notifying_failure
from requal.tasks.upkeep import bridge, regrade_shard
from requal.tasks.workers import Workers


@flow(name="backfill", persist_result=False)
def backfill(
    project: str,
    since: date | None = None,
    until: date | None = None,
    judge: str | None = None,
    max_calls: int | None = None,
) -> Backfill:
    """It decides nothing. Both dates are included."""
    with notifying_failure(project), open_run(project) as run:
        check_request(run.project, since, until, judge, max_calls)
        ingest(run)
        import_labels(run)
        run.grading.use_workers(Workers(run.grading.cleanup))
        prepare_judges(run)
        owed = {}
        for name in [judge] if judge else run.project.judges:
            shards = history_shards(run.grading, name, since, until)
            owed[name] = sum(len(shard.items) for shard in shards)
            for shard in shards:
                if name not in run.stops:
                    regrade_shard.with_options(task_run_name=f"regrade-{shard.name}")(run, shard, max_calls)
        notify_unfinished(run)
        return bridge(run, owed, since, until)
