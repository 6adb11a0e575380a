"""`requal sample`: draw items to label, and write their packets."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from requal.config.policy import Role
from requal.config.settings import PacketFormat
from requal.config.sources import Split
from requal.errors import InputError
from requal.grading.grading import Grading
from requal.labels.assignment import Packets
from requal.labels.rounds import label_packets
from requal.labels.sampling import Round
from requal.pipeline.inputs import Inputs
from requal.pipeline.sample import draw_round
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


class Sample(Round, Packets):
    pass


def sample(
    project: Folder = ".",
    *,
    size: int | None = None,
    role: Role | None = None,
    split: Split = "qualification",
    slice: Mapping[str, str] | None = None,
    annotators: Sequence[str] = (),
    overlap: float | None = None,
    formats: Collection[PacketFormat] = (),
    now: datetime | None = None,
) -> Sample:
    """Draw `size` more items and write their packets.

    Without a size, the first round is sized for `role`, and a later one tops up what the last run left open.
    """
    if (size is not None and size < 0) or not 0 <= (overlap or 0) <= 1:
        raise InputError("a size cannot be negative, and an overlap is a share.", "Use an overlap from 0 to 1.")
    with synced_workspace(project, now) as space:
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            drawn = draw_round(grading, size=size, role=role, split=split, part=slice)
            return Sample(**dict(drawn), packets=label_packets(space, annotators, overlap, formats))
