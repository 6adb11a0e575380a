"""The sample step: which items people are asked to label."""

from collections.abc import Mapping, Sequence

from requal.config.policy import Role
from requal.config.sources import Split
from requal.grading.grading import Grading
from requal.grading.screening import Screening
from requal.ingest.label_tables import has_only_feedback
from requal.labels.assignment import WrittenPacket
from requal.labels.rounds import label_packets, next_requests
from requal.labels.sampling import Frame, Round, stratifying_judge
from requal.store.history import last_audit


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


def draw_round(
    grading: Grading,
    *,
    size: int | None,
    role: Role | None,
    split: Split = "qualification",
    part: Mapping[str, str] | None = None,
    failure_rate: float | None = None,
    screen: Sequence[str] | None = None,
) -> Round:
    """`size` more items. Without one, a first round, or a top-up of what the last run left open.

    In the development split it favours likely failures, and items on which judges differ.
    """
    frame = stratified_frame(grading, split)
    frame.failure_rate = failure_rate
    if size is not None:
        requests = [(dict(part or {}), size)] if size else []
    else:
        last = last_audit(grading.space.store)
        requests = next_requests(frame, last.results if last else [], role, dict(part or {}))
    if split != "development":
        return frame.draw(requests, role)
    screening = Screening(grading, frame.candidates(requests))
    drawn = frame.draw(requests, role, screening.suspects(screen))
    return drawn.model_copy(update={"guided_by": screening.guides, "screened": screening.graded})


def stratified_frame(grading: Grading, split: Split = "qualification") -> Frame:
    if judge := stratifying_judge(grading.space.project):
        grading.grade(judge.name, split=split)
    return Frame(grading.space, split)
