"""The sample step: which items people are asked to label."""

from requal.config.sources import Split
from requal.grading.grading import Grading
from requal.labels.rounds import next_requests
from requal.labels.sampling import Frame, stratifying_judge


def first_round(grading: Grading) -> None:
    """A project with no label and no sample gets one, so that its first run ends with something to do."""
    space = grading.space
    if not space.db.first("samples/last_round")["round"] and not space.db.first("labels/has_any")["has_any"]:
        frame = stratified_frame(grading)
        frame.draw(next_requests(frame, [], None, {}))


def stratified_frame(grading: Grading, split: Split = "qualification") -> Frame:
    if judge := stratifying_judge(grading.space.project):
        grading.grade(judge.name, split=split)
    return Frame(grading.space, split)
