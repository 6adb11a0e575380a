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
    failure_rate: float | None = None,
    now: datetime | None = None,
    screen: Sequence[str] | None = None,
) -> Sample:
    """Draw `size` more items and write their packets.

    Without a size, the first round is one sitting's work, or all that `role` takes if one is named. A later one tops
    up what the last run left open. `failure_rate` is the share of outputs that you expect to fail.

    A draw from the development split favours likely failures and items on which judges differ, by the verdicts that
    cost nothing. If there are none, the first judge that can be called grades about four items for each one in the
    sample. `screen` names the judges to call instead, and an empty list forbids all calls for this.
    """
    if screen and split != "development":
        raise InputError("only a draw from the development split is screened.", "Add --split development.")
    if (size is not None and size < 0) or not 0 <= (overlap or 0) <= 1:
        raise InputError("a size cannot be negative, and an overlap is a share.", "Use an overlap from 0 to 1.")
    if failure_rate is not None and not 0 < failure_rate < 1:
        raise InputError("a failure rate is a share between 0 and 1.", "For 8% failures, write --failure-rate 0.08.")
    with synced_workspace(project, now) as space:
        screen = screen and [space.project.judge(name).name for name in dict.fromkeys(screen)]
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            drawn = draw_round(
                grading, size=size, role=role, split=split, part=slice, failure_rate=failure_rate, screen=screen
            )
            return Sample(**dict(drawn), packets=label_packets(space, annotators, overlap, formats))
