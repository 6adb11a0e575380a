"""What `init --from` is told about a file, and what it proposes for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from requal.config.sources import LabelKind
from requal.scale import Scale


@dataclass(frozen=True)
class Choices:
    """What the user says of the file. Each stands in place of a guess."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    judges: tuple[str, ...] = ()
    slices: tuple[str, ...] = ()
    values: Mapping[str, str] = field(default_factory=dict)
    origins: Mapping[str, str] = field(default_factory=dict)
    kind: LabelKind | None = None


@dataclass(frozen=True)
class RecordedJudge:
    column: str
    score: str | None = None
    rationale: str | None = None
    is_score: bool = False
    """Whether the column holds scores from 0 to 1 in place of verdicts."""
    gives_partial: bool = False
    """Whether it gives partial credit, as Inspect's scorers do. That is on no scale."""


@dataclass(frozen=True)
class ProposedCriterion:
    id: str
    question: str
    scale: Scale
    judges: tuple[RecordedJudge, ...] = ()
    labels: tuple[str, ...] = ()
    """The column of final labels, or one for each labeller."""
    kind: LabelKind | None = None
    """Who made the labels, if that is known."""
    outcomes: tuple[str | None, ...] = ()
    """The labels themselves."""


@dataclass(frozen=True)
class Proposal:
    rows: int
    columns: dict[str, str]
    """The file's column for each field of an item."""
    criteria: tuple[ProposedCriterion, ...]
    slices: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """What was left out or assumed for want of evidence, each with the way to settle it."""
    reference_separator: str | None = None

    @property
    def judges(self) -> tuple[RecordedJudge, ...]:
        return tuple(judge for criterion in self.criteria for judge in criterion.judges)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(column for criterion in self.criteria for column in criterion.labels)
