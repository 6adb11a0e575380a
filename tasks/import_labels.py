from requal.labels.resolution import resolve_labels
from requal.pipeline.run import Run
from requal.tasks.step import step


@step
def import_labels(run: Run) -> None:
    with run.step("import_labels"):
        run.inputs.labels.commit()
        resolve_labels(run.space)
