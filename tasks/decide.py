from requal.authority.stored import decide_store
from requal.monitoring.renewal import renew
from requal.pipeline.run import Run
from requal.tasks.step import step


@step
def decide(run: Run) -> None:
    with run.step("decide", always=True):
        run.results = decide_store(run.space, run.metrics, run.probes, run.id)
        renew(run)
