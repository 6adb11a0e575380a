from requal.grading.freezing import freeze
from requal.grading.grading import Shard
from requal.judges.versions import members_first
from requal.measures.thresholds import freeze_thresholds
from requal.pipeline.run import Run
from requal.tasks.sentinel import check_sentinels
from requal.tasks.step import step
from requal.tasks.workers import Workers


def grade(run: Run, *, retry_errors: bool = False) -> None:
    """A task for each judge and shard. One for each call would cost more than the call."""
    run.grading.use_workers(Workers(run.grading.cleanup))
    prepare_judges(run)
    check_sentinels(run)
    for judge in run.project.judges:
        grade_shards(run, run.grading.shards(judge, retry_errors=retry_errors))


def grade_shards(run: Run, shards: list[Shard]) -> None:
    for shard in shards:
        if shard.judge not in run.stops:
            grade_shard.with_options(task_run_name=f"grade-{shard.name}")(run, shard)


@step
def prepare_judges(run: Run) -> None:
    with run.step("grade"):
        freeze(run.grading)
        for judge in members_first(run.project):
            with run.calling(judge.name):
                freeze_thresholds(run.grading, judge)
        run.grading.record()


@step
def grade_shard(run: Run, shard: Shard) -> None:
    with run.step("grade"), run.calling(shard.judge):
        run.grading.grade_jobs(shard.judge, list(run.grading.jobs(shard)))
