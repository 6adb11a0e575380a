"""What is measured, as it appears in JSON."""

from typing import Any, Literal

from pydantic import Field

from requal.records.base import Measure, Record
from requal.records.design_figures import (
    Calibration,
    Choice,
    Citations,
    Claims,
    Combination,
    ErrorOverlap,
    FamilyGap,
    Orders,
    Ordinal,
    Outlook,
    Usage,
)
from requal.scale import Design

Slice = dict[str, str]
RequirementStatus = Literal["met", "failed", "undecided"]
DisagreementKind = Literal["false_pass", "false_block", "differs", "abstained", "error"]
"""`differs` is another pick of a pair, or another rating on the same side of the pass mark."""


class Support(Record):
    """The labels behind one slice's figures, and those that could not be used."""

    items: int = 0
    labelled: int = 0
    failures: int = 0
    unknown: int = 0
    """The labeller could not tell."""
    unresolved: int = 0
    """Labellers disagree, and nobody has adjudicated."""
    doubtful: int = 0
    """Marked "cannot tell", in dispute, withdrawn or skipped."""
    excluded: int = 0
    """Doubtful until a named person set them aside."""
    set_apart: int = 0
    """Labelled, but in a cluster that touches the development split."""
    not_asked: int = 0
    """Labelled, but not among the items that this recorded judge was meant to grade."""
    stale: int = 0
    """The text or the codebook changed after labelling."""
    by_model: int = 0
    not_blind: int = 0
    selection_unknown: int = 0
    """Labels that did not come from a sample, and so weigh 1."""
    max_weight: float = 1
    label_set: str = ""
    """A hash of the labels used."""
    asked_set: str = ""
    """A hash of the items that are labelled, doubtful or excluded."""


class FailureRate(Measure):
    """How often the product fails, by the labels and the judge's verdicts together. `denominator` is the labels."""

    worth: int = 0
    """The labels that would be as tight alone."""
    uses_verdicts: bool = False
    """False where the labels alone are as tight."""
    verdicts: int = 0
    """The unlabelled items whose verdicts were at hand."""
    unlabelled: int = 0
    """The unlabelled items that those stand for."""
    assumes_random: bool = False
    """Some labels did not come from a sample, and are taken to be a random one."""


class RankingCheck(Record):
    status: RequirementStatus
    reason: str


class DisagreementCount(Record):
    items: int
    sealed: int
    """Those among them that no list shows."""


class Figures(Record):
    """One judge on one criterion and slice. The positive class is `fail`."""

    judge: str
    judge_version: str | None = None
    criterion: str
    design: Design
    pass_at: int | None = None
    """For ratings, the lowest level that passes."""
    slice: Slice
    support: Support
    clusters: int
    """Independent clusters among the labelled items that the judge decided."""
    basis: int = 0
    """Independent clusters among the labelled failures; for pairs, among the labels."""
    changed_verdicts: int = 0
    """Labelled items, in all slices, that this version has given different verdicts. The worst of each counts."""
    ungraded: int = 0
    """Labelled items that an outage or the budget kept from the judge. They are among the errors."""
    confusion: dict[str, dict[str, int]]
    """Items by label, then verdict."""
    differing: dict[DisagreementKind, DisagreementCount] = {}
    """How many disagreements there are of each kind, listed or not."""
    false_pass: Measure
    escape: Measure
    contamination: Measure
    false_block: Measure
    agreement: Measure
    kappa: Measure
    coverage: Measure
    prevalence: Measure
    precision: Measure
    recall: Measure
    failures_decided: Measure
    abstention_rate: Measure
    error_rate: Measure
    automatic_acceptance: Measure
    review_load: Measure
    failure_rate: FailureRate = Field(default_factory=lambda: FailureRate(reason="it was not measured"))
    agreement_at_threshold: Measure | None = None
    kappa_at_threshold: Measure | None = None
    quadratic_kappa: Measure | None = None
    stressed: Measure | None = None
    """`false_pass` (for pairs, disagreement) if each doubtful item that the judge passed were a failure."""
    with_excluded: Measure | None = None
    """`stressed`, with the excluded items treated as doubtful."""
    reweighted: Measure | None = None
    """`false_pass` with a recorded judge's passes given their share of all items, if the labels hold too few."""
    with_former: Measure | None = None
    """`stressed`, with the labelled items that have left the sources or been edited."""
    copies_once: Measure | None = None
    """`false_pass` with each text counted once, if some labelled items are copies of others."""
    never_shown: Measure | None = None
    """`false_pass` on the items never shown, for a judge that was edited after some were."""
    other_order: Measure | None = None
    """Of the pairs that were also shown the other way round, the share on which it was then not right."""
    ranking: RankingCheck | None = None
    """Whether the judge orders the systems of this slice as the labels do."""


class SystemRates(Record):
    system: str
    items: int
    by_labels: float
    by_judge: float


class ReversedPair(Record):
    ahead_by_labels: str
    ahead_by_judge: str
    separated: bool
    """Whether the labels tell the two apart beyond chance."""


class Ranking(Record):
    """Systems' pass rates over the labelled items that the judge decided."""

    judge: str
    criterion: str
    pairs: int
    reversed: int
    separated: int
    top_by_labels: str
    top_by_judge: str
    kendall_tau: Measure
    requirement: RankingCheck
    systems: list[SystemRates]
    reversed_pairs: list[ReversedPair]


class Habits(Record):
    """What a judge does beside being right or wrong, over all slices."""

    judge: str
    criterion: str
    length_correlation: Measure
    """Pearson's r of the output's length with a pass."""
    label_length_correlation: Measure
    repeat_consistency: Measure
    """Of the items graded more than once in the same form, the share with one verdict throughout."""
    order_flips: Measure
    """Of the pairs decided in both orders, the share whose outcome changed."""
    error_given_failure: Measure
    """How often the judge is wrong when the graded system was."""
    error_given_pass: Measure
    error_phi: Measure
    """The correlation of the judge's errors with the system's."""


class CommonError(Record):
    """Most of a judge's replies on the labelled items give no verdict, for this one reason."""

    judge: str
    criterion: str
    reason: str
    remedy: str
    errors: int
    replies: int
    example: str | None = None
    """One such error in full. It may quote a reply or an item, so a public report leaves it out."""


class Disagreement(Record):
    judge: str
    criterion: str
    id: str
    system: str | None = None
    slice: Slice = {}
    label: str
    verdict: str
    rationale: str | None = None
    notes: str | None = None
    input: str | None = None
    output: str | None = None
    output_b: str | None = None
    kind: DisagreementKind | None = None
    """None in a report that was saved without it."""
    context: str | None = None
    reference: str | None = None
    """The acceptable answers, one to a line."""
    order_shown: str | None = None
    """AB or BA, for a pair. `label` and `verdict` name the answers, wherever they stood."""
    verdict_swapped: str | None = None
    """The verdict on the pair in the other order, if it was shown in both."""


class LabellerPair(Record):
    first: str
    second: str
    agreement: Measure
    kappa: Measure
    agreement_with_unknowns: Measure
    quadratic_kappa: Measure | None = None


class Labellers(Record):
    """How far the labellers of one criterion agree, on the items that two or more of them saw."""

    criterion: str
    annotators: dict[str, int]
    """The number of labels from each."""
    alpha: Measure
    """Krippendorff's, ordinal for an ordinal criterion, without "cannot tell"."""
    alpha_with_unknowns: Measure
    agreement: float | None
    judge_agreement: dict[str, float]
    """Each judge's agreement with single labellers on the same items, to set beside `agreement`."""
    pairs: list[LabellerPair]
    system_association: float | None
    """Cramér's V of who labelled with which system was labelled."""
    confounded: bool


class Findings(Record):
    """What is measured beside each slice's figures."""

    rows: int
    pairs: int | None = None
    """The pairs in a compared table, where each may have several rows."""
    rankings: list[Ranking] = []
    habits: list[Habits] = []
    common_errors: list[CommonError] = []
    labellers: list[Labellers] = []
    disagreements: list[Disagreement] = []
    ordinals: list[Ordinal] = []
    orders: list[Orders] = []
    calibrations: list[Calibration] = []
    claims: list[Claims] = []
    citations: list[Citations] = []
    overlaps: list[ErrorOverlap] = []
    family_gaps: list[FamilyGap] = []
    combinations: list[Combination] = []
    usage: list[Usage] = []
    choices: list[Choice] = []
    outlooks: list[Outlook] = []


class Metrics(Findings):
    figures: list[Figures] = []

    @property
    def findings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Findings.model_fields}
