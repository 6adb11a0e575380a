"""What is measured for some designs only, and across judges, as it appears in JSON.

All of it is pooled over the slices. Shares are weighted as the labels are; whole numbers count items.
"""

from typing import Literal

from requal.records.base import Measure, Record


class OfJudge(Record):
    judge: str
    criterion: str


class Level(Record):
    level: str
    labels: int
    verdicts: int
    label_share: float
    verdict_share: float


class Ordinal(OfJudge):
    levels: list[Level]
    """Worst first, over the items that both the labels and the judge decided."""
    alpha: Measure
    """Krippendorff's ordinal alpha of the judge with the labels."""
    spearman: Measure
    """The judge's raw scores against the raters' mean, on every rated item, whether or not the raters agree."""


class Orders(OfJudge):
    """Agreement on pairs, by the order in which they were shown."""

    shown_ab: Measure
    shown_ba: Measure


class ReliabilityBin(Record):
    lower: float
    upper: float
    stated: float
    """The mean probability given."""
    observed: Measure


class RiskPoint(Record):
    """What happens if the judge decides only where it is at least this sure."""

    confidence: float
    coverage: float
    risk: float
    """The share of those decisions that are wrong."""


class BandCost(Record):
    """Thresholds in force, and what they cost on the items measured."""

    risk: Literal["default", "high_risk"]
    fail_below: float
    pass_from: float
    frozen: bool
    """Chosen on the development split, as against written in the config."""
    items: int
    expected_cost: float | None
    """For one item, in the unit of the project's `costs`."""
    review_cost: float
    """The same, if a person saw every item."""


class Calibration(OfJudge):
    source: Literal["score", "confidence"]
    """A score is the probability of a pass; a confidence, the probability that the verdict is right."""
    items: int
    without: int
    """Labelled items that came with no probability."""
    brier: Measure
    ece: float
    """Expected calibration error over ten equal bins."""
    auc: Measure
    reliability: list[ReliabilityBin]
    risk_coverage: list[RiskPoint]
    """Surest first."""
    thresholds: list[BandCost] = []


class Claims(OfJudge):
    """Single claims in place of items. The claims of an item are in its cluster."""

    labelled: int
    clusters: int
    false_pass: Measure
    false_block: Measure
    agreement: Measure
    kappa: Measure
    coverage: Measure


class Citations(OfJudge):
    invented: Measure
    """Of the evidence spans and claim ids cited, the share that are not in the packet."""
    items_with_invented: Measure


class ErrorOverlap(Record):
    """Two judges on the labelled items that both decided."""

    criterion: str
    first: str
    second: str
    items: int
    first_wrong: int
    second_wrong: int
    both_wrong: Measure
    both_wrong_if_independent: float
    second_given_first: Measure
    """Of the first judge's errors, the share that the second makes too."""
    first_given_second: Measure
    phi: Measure


class FamilyGap(OfJudge):
    """An association, not a cause. For pairs, an item is of the family whose answer lost."""

    family: str
    own: Measure
    """The judge's error rate on answers from its own family."""
    others: Measure
    gap: Measure


class Stop(Record):
    stage: str
    """A judge's name, or `person`."""
    reason: str
    share: Measure
    wrong: int


class Saving(Record):
    """A cascade beside its last stage alone, on the same labelled items."""

    last_stage: str
    items: int
    calls_saved: Measure
    """The share of items, or of claims, that never reach the last stage."""
    errors_added: int
    """Items that the cascade gets wrong and the last stage does not."""
    errors_removed: int
    false_passes_added: int
    false_passes_removed: int
    error_change: Measure
    """The cascade's wrong decisions for each item, less the last stage's."""


class Combination(OfJudge):
    """A panel or a cascade, on the labelled items."""

    type: Literal["panel", "cascade"]
    members: list[str]
    review_queue: Measure
    """The items that it leaves to a person: its abstentions and errors."""
    wrong_when_deciding: Measure
    wrong_per_input: Measure
    stops: list[Stop] = []
    saving: Saving | None = None


class Usage(OfJudge):
    calls_per_1000: float
    """A recorded verdict counts as the one call that it once was."""
    cost_per_1000: float | None
    """Null unless every call had a price."""


class PairedComparison(Record):
    """Two judges on the same items. Each difference is the first's less the second's."""

    first: str
    second: str
    only_first_right: int
    only_second_right: int
    right: Measure
    """The difference in the share of labelled items got right. An abstention or an error is not right."""
    false_pass: Measure
    """The difference on the labelled failures that both decided."""
    false_block: Measure


class Cheapest(Record):
    role: str
    judge: str
    calls_per_1000: float
    cost_per_1000: float | None
    unpriced: list[str] = []
    """Other judges that reach the role, and might be cheaper."""


class Choice(Record):
    criterion: str
    comparisons: list[PairedComparison]
    """Every two judges; of more than twelve, those with the highest kappa."""
    cheapest: list[Cheapest] = []
    """For each role above exploration that a judge reaches."""
    caution: str | None = None
    """A sentence, when the best judge is not clearly ahead of the next."""


class Projection(Record):
    prevalence: float
    false_passes_per_1000: float
    false_passes_per_1000_upper: float
    contamination: float | None
    review_load: float


class Outlook(OfJudge):
    """What to expect where failures are more or less common, if the judge treats each class as it did here."""

    projections: list[Projection]
