from requal.measures.stored import measure_store
from requal.pipeline.run import Run
from requal.tasks.step import step


@step
def measure(run: Run) -> None:
    with run.step("measure"):
        run.metrics = measure_store(run.grading)
