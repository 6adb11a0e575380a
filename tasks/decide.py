from requal.authority.stored import decide_store
from requal.pipeline import Run
from requal.tasks.step import step
from requal.upkeep.renewal import renew


@step
def decide(run: Run) -> None:
    with run.step("decide", always=True):
        run.results = decide_store(run.space, run.metrics, run.probes, run.id)
        renew(run)
