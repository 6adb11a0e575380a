"""`requal labels adjudicate`: a packet for the person who settles what the labellers could not."""

from collections.abc import Collection

from requal.config.settings import PacketFormat
from requal.labels.assignment import Packets, issue_packets
from requal.labels.settling import doubtful_items, questions_for
from requal.pipeline.inputs import Inputs
from requal.records.labels import DoubtfulItem
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


class Adjudication(Packets):
    doubtful: list[DoubtfulItem]
    for_another: int
    """The items left off the packet: this person alone has seen them, or has been asked and could not tell."""


def adjudicate(
    project: Folder = ".",
    *,
    annotator: str = "adjudicator",
    formats: Collection[PacketFormat] = (),
    excluded: bool = False,
) -> Adjudication:
    """Write a second person's packet of the doubtful items: disputed, "cannot tell", withdrawn or skipped.

    With `excluded` it also holds those that were set aside, and a ruling on one ends its exclusion.
    """
    with synced_workspace(project) as space, Inputs(space).stored():
        questions, for_another = questions_for(space, annotator, excluded=excluded)
        packets = issue_packets(space, questions, "adjudication", annotators=[annotator], formats=formats)
        return Adjudication(packets=packets, doubtful=doubtful_items(space, sealed=True), for_another=for_another)
