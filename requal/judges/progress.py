"""What grading has used so far, and what it would use."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    """Since one call of `Engine.grade` began."""

    judge: str
    done: int
    """Jobs finished."""
    total: int | None
    made: int
    cached: int
    tokens: int
    cost: float
    seconds: float

    @property
    def rate(self) -> float:
        """Jobs a second."""
        return self.done / self.seconds if self.seconds else 0.0

    @property
    def seconds_left(self) -> float | None:
        return max(0, self.total - self.done) / self.rate if self.total is not None and self.rate else None


@dataclass(frozen=True, slots=True)
class CallEstimate:
    """Tokens and cost are for the calls still to make. A cascade is counted as if no item stopped early."""

    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """None if a call to make has no price."""
