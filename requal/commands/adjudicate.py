"""`requal labels adjudicate`: a packet for the person who settles what the labellers could not."""

from collections.abc import Collection

from requal.config.settings import PacketFormat
from requal.labels.assignment import Packets, Question, issue_packets
from requal.pipeline.inputs import Inputs
from requal.store.workspace import Folder, Workspace


def adjudicate(
    project: Folder = ".", *, annotator: str = "adjudicator", formats: Collection[PacketFormat] = ()
) -> Packets:
    """Write a packet of the items on which labellers disagree."""
    with Workspace(project) as space, Inputs(space).stored():
        disputes = [
            Question.from_row(row) for row in space.db.rows("labels/disputes", seed=space.project.settings.seed)
        ]
        return Packets(packets=issue_packets(space, disputes, "adjudication", annotators=[annotator], formats=formats))
