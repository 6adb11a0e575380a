from requal.authority.ledger import Ledger
from requal.authority.stored import decide_store
from requal.monitoring.checks import Checks
from requal.monitoring.sentinel import Sentinel
from requal.pipeline.run import Run
from requal.tasks.step import step


@step
def check_sentinels(run: Run) -> None:
    """Before any other call, so that a short budget goes to the grants that stand."""
    ledger, checks = Ledger(run.space), Checks(run.grading, run.id)
    for judge in run.project.judges:
        sentinel = Sentinel(run.grading, checks, judge, nightly=run.flow == "nightly")
        with run.step("sentinel"), run.calling(judge):
            sentinel.grade(sentinel.watched(ledger))


@step
def prepare_sentinels(run: Run) -> None:
    """For the judges that are about to get a grant."""
    ledger, checks = Ledger(run.space), Checks(run.grading, run.id)
    results = decide_store(run.space, run.metrics, [], None)
    for judge in (judge for judge in run.project.judges if judge not in run.stops):
        sentinel = Sentinel(run.grading, checks, judge, nightly=run.flow == "nightly")
        with run.step("sentinel"), run.calling(judge):
            sentinel.grade(sentinel.qualified(ledger, results))
