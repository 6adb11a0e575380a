"""The measure step: every judge's verdicts against the qualification split's labels."""

from requal.grading.grading import Grading
from requal.grading.seal import note_listed
from requal.measures.stored import measure_store
from requal.records.figures import Metrics


def measure(grading: Grading) -> Metrics:
    with grading.space.step("measure"):
        metrics = measure_store(grading)
        note_listed(grading.space, {disagreement.criterion for disagreement in metrics.disagreements})
        return metrics
