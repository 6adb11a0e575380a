"""A run's steps without Prefect, probes or a report, for tests of labels and decisions."""

from requal.authority.stored import decide_store
from requal.labels.resolution import resolve_labels
from requal.measures.stored import measure_store
from requal.pipeline.run import open_run


def decided(project):
    """The results of one run, pooled first."""
    with open_run(project) as run:
        run.inputs.items.commit()
        run.inputs.labels.commit()
        resolve_labels(run.space)
        for judge in run.space.project.judges:
            run.grading.grade(judge, split="qualification", labelled=True)
        return decide_store(run.space, measure_store(run.grading), [], run.id)
