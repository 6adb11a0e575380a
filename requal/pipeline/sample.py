"""The sample step: which items people are asked to label."""

from requal.config.sources import Split
from requal.grading.grading import Grading
from requal.ingest.label_tables import has_only_feedback
from requal.labels.assignment import WrittenPacket
from requal.labels.rounds import label_packets, next_requests
from requal.labels.sampling import Frame, stratifying_judge


def sample(grading: Grading) -> list[WrittenPacket]:
    """The packets that await labels. A project with no label and no sample gets its first round.

    So does one that has only feedback on its traces, as people chose what to give that on, and saw the verdicts.
    """
    space = grading.space
    with space.step("sample"):
        if not space.db.first("samples/last_round")["round"] and (
            has_only_feedback(space.project) or not space.db.first("labels/has_labels")["has_any"]
        ):
            frame = stratified_frame(grading)
            frame.draw(next_requests(frame, [], None, {}))
        return label_packets(space)


def stratified_frame(grading: Grading, split: Split = "qualification") -> Frame:
    if judge := stratifying_judge(grading.space.project):
        grading.grade(judge.name, split=split)
    return Frame(grading.space, split)
