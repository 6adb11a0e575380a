"""What `score` finds, as it appears in JSON."""

from typing import Literal

from requal.config.policy import Role
from requal.config.sources import LabelKind
from requal.records.base import Calls, Measure, Record
from requal.records.figures import RequirementStatus, Slice
from requal.records.grants import Figure

PairBy = Literal["id", "input"]


class SystemScore(Record):
    system: str | None
    items: int
    abstained: int
    errors: int
    unproven: int = 0
    """Items that were not graded, as the judge is not proven on their slice."""
    pass_rate: Measure
    """Passes among all items. An abstention or an error is not a pass."""
    corrected: Measure
    """The share of good outputs, given the judge's measured errors. It decides nothing."""
    min_pass: RequirementStatus | None = None


class Refused(Record):
    slice: Slice
    state: str
    reason: str


class VersionComparison(Record):
    """The new version against the baseline, on the items that both answered."""

    slice: Slice
    pairs: int
    fixed: int
    """Failed before, and passed now."""
    broken: int
    """Passed before, and failed or undecided now."""
    undecided: int
    """Pairs with an abstention, an error or an unproven slice on either side."""
    difference: Measure
    """The new pass rate less the old, as a share."""
    corrected: Measure
    """That difference, given the judge's measured errors. It decides nothing."""
    detectable: float | None
    """The least drop that these pairs would show four times in five."""


class Pairing(Record):
    by: PairBy
    pairs: int
    only_baseline: int
    only_new: int
    other_inputs: int
    """Pairs whose two items have different inputs."""
    with_dropped: Measure | None = None
    """The difference on all the baseline's items, if those that the new version lacks are broken."""


class BrokenItem(Record):
    id: str
    system: str | None
    verdict: str
    reason: str | None
    """The judge's rationale, or the error."""
    input: str | None
    output: str | None
    baseline_output: str | None


class SpotCheck(Record):
    """What the labels on a packet say of the change."""

    kind: LabelKind
    pairs: int
    """On the packet."""
    labelled: int
    """Of those, the pairs with a pass or a fail for both answers."""
    difference: Measure
    overturned: int
    """Answers whose label contradicts the judge's verdict."""


class Scores(Record):
    judge: str
    judge_version: str
    criterion: str
    role: Role
    """The role that was asked for."""
    exploration: bool
    """Whether the judge was used without being asked for a role."""
    min_pass: float | None
    status: Literal["scored", "passed", "failed", "inconclusive", "refused"] = "scored"
    exit_code: int = 0
    refused: list[Refused] = []
    systems: list[SystemScore] = []
    false_pass: Figure | None = None
    """The judge's, as measured for its grant."""
    false_block: Figure | None = None
    acceptance_uses: int | None = None
    """How often the acceptance split has been scored, this time included."""
    calls: Calls = Calls()
    notes: list[str] = []
    unproven: list[Refused] = []
    """The slices whose items count as undecided."""
    max_drop: float | None = None
    drop: RequirementStatus | None = None
    """`met` if a drop beyond `max_drop` is ruled out, and `failed` if it is shown."""
    baseline_systems: list[SystemScore] = []
    comparisons: list[VersionComparison] = []
    """Pooled first, then by slice."""
    pairing: Pairing | None = None
    broken_items: list[BrokenItem] = []
    """The first of them. `out` has all."""
    warnings: list[str] = []
    """Ways in which the versions differ that could sway the judge."""
    packet: list[str] = []
    """The files of the packet that was written."""
    spot_check: SpotCheck | None = None
