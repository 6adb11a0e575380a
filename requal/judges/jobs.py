"""What goes into the grading engine, and what comes out."""

from dataclasses import dataclass
from typing import Literal

from requal.config.rubric import Criterion
from requal.content import Content

BASELINE = ""
# Raise it with any fix to how replies are read. Stored judgments are then read again from the cache.
PARSING_VERSION = 1


@dataclass(frozen=True, slots=True)
class Job:
    """One item to grade on some criteria. It holds no label, system or slice, so a judge can see none.

    A probe passes altered `content` or `criteria` under its own `variant`. The cache is keyed on the
    request and the `trial`, so a trial that was never used before is always really called.
    """

    revision: str
    content: Content
    criteria: tuple[Criterion, ...]
    variant: str = BASELINE
    trial: int = 0
    order: Literal["AB", "BA"] | None = None
    """The order in which to show a pair. Default: the engine's seeded, counterbalanced choice."""
    high_risk: bool = False
    """For thresholds and cascades only."""


@dataclass(frozen=True, slots=True)
class Judgment:
    """A row of the judgments table, less what the run adds. store/tables.py explains each field."""

    revision: str
    criterion: str
    judge: str
    judge_version: str
    variant: str
    trial: int
    verdict: str
    claim: str | None = None
    score: float | None = None
    confidence: float | None = None
    rationale: str | None = None
    order_shown: str | None = None
    error: str | None = None
    error_cause: Literal["judge", "transport"] | None = None
    citations: int | None = None
    invented_citations: int | None = None
    stopped_at: str | None = None
    stop_reason: str | None = None
    served_model: str | None = None
    calls: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    latency_ms: float | None = None
    parsing_version: int | None = PARSING_VERSION
