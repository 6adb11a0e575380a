from requal.pipeline.run import Run
from requal.tasks.step import step


@step
def ingest(run: Run) -> None:
    with run.step("ingest"):
        run.inputs.items.commit()
        run.space.population()
