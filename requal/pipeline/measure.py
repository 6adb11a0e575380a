"""The measure step: every judge's verdicts against the qualification split's labels."""

from requal.grading.grading import Grading
from requal.measures.stored import measure_store
from requal.records.figures import Metrics


def measure(grading: Grading) -> Metrics:
    with grading.space.step("measure"):
        return measure_store(grading)
