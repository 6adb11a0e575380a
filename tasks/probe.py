import re

from requal.pipeline.probe import Subjects, keep, probe_judge, reach_monitoring
from requal.pipeline.run import Run
from requal.tasks.step import step


def probe(run: Run, *, retry_errors: bool = False) -> None:
    """A task for each judge. Those that have not reached monitoring cost no call."""
    due = choose_judges(run)
    for judge in run.project.judges:
        probe_one.with_options(task_run_name=re.sub(r"[{}]", "", f"probe-{judge}"))(run, judge, due, retry_errors)
    keep_probes(run)


@step
def choose_judges(run: Run) -> Subjects:
    return reach_monitoring(run.space, run.metrics)


@step
def probe_one(run: Run, judge: str, due: Subjects, retry_errors: bool) -> None:
    with run.step("probe"):
        probe_judge(run, judge, due, retry_errors=retry_errors)


@step
def keep_probes(run: Run) -> None:
    with run.step("probe"):
        keep(run.space, run.probes)
