"""`requal labels review`: a packet that shows a judge's verdicts to a person."""

from collections.abc import Collection

from requal.config.settings import PacketFormat
from requal.grading.grading import Grading
from requal.grading.seal import note_listed, note_reviewed
from requal.labels.assignment import Packets, Question, issue_packets
from requal.pipeline.inputs import Inputs
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


def review(
    project: Folder = ".",
    *,
    judge: str,
    queue: bool = False,
    recent: int | None = None,
    annotator: str = "reviewer",
    formats: Collection[PacketFormat] = (),
) -> Packets:
    """Write a packet of the items on which a judge differs from the labels or, with `queue`, left undecided.

    With `recent`, it holds so many of its latest verdicts on traffic, for the nightly offline-to-live check.
    It shows the verdicts, so its answers are kept as not blind and enter no estimate, and it holds no sealed item.
    """
    with synced_workspace(project) as space:
        space.project.judge(judge)
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            grading.record()
            query, choice = (
                ("labels/recent_verdicts", {"most": recent}) if recent else ("labels/for_review", {"queue": queue})
            )
            rows = space.db.rows(query, judge=judge, seed=space.project.settings.seed, **choice)
            note_reviewed(space, rows)
            if rows and not recent:
                note_listed(space, {row["criterion"] for row in rows})
            questions = [Question.from_row(row) for row in rows]
            return Packets(packets=issue_packets(space, questions, "review", annotators=[annotator], formats=formats))
