"""How often the product fails, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from requal.records.audit import Audit
from requal.records.decisions import Result
from requal.report.cells import estimate
from requal.report.outline import entries
from requal.wording import counted, percent, slice_name

LISTED = 4


@dataclass(frozen=True)
class ProductRate:
    """One criterion's failure rate, by the best judge whose verdicts tighten it."""

    pooled: Result
    slices: list[Result]
    """Those that have labels, the worst first."""
    is_named: bool

    @property
    def sentence(self) -> str:
        rate, on = self.pooled.failure_rate, f" on {self.pooled.criterion}" if self.is_named else ""
        span = f"95% interval {percent(rate.lower)} to {percent(rate.upper)}"
        return f"The product fails{on} in {percent(rate.value)} of items ({span})."

    @property
    def basis(self) -> str:
        return " ".join(self._basis())

    def _basis(self) -> Iterator[str]:
        rate, support = self.pooled.failure_rate, self.pooled.support
        labels = counted(rate.denominator, "label")
        if rate.uses_verdicts:
            verdicts = f"{self.pooled.judge}'s verdicts on {counted(rate.verdicts, 'more item')}"
            yield f"From {labels} and {verdicts}: as tight as {counted(rate.worth, 'label')} alone."
        else:
            yield f"From {labels} alone{', as no verdicts tighten it' if rate.verdicts else ''}."
        if rate.assumes_random and support.labelled + support.doubtful < support.items:
            yield "It assumes that the labelled items were drawn at random."
        if support.doubtful:
            yield f"Its upper bound takes {counted(support.doubtful, 'doubtful item')} to be failing."
        if support.by_model:
            yield f"{counted(support.by_model, 'label')} came from a model, so it is only as right as that model."

    def breakdowns(self) -> Iterator[str]:
        """A line for each slice column, that of the worst slice first."""
        columns: dict[str, list[str]] = {}
        for part in self.slices:
            if len(part.slice) == 1:
                [(name, value)] = part.slice.items()
                columns.setdefault(name, []).append(f"{value} {estimate(part.failure_rate)}")
        for name, values in columns.items():
            rest = f", and {len(values) - LISTED:,} more in the report" if len(values) > LISTED else ""
            yield f"By {name}, the worst first: {', '.join(values[:LISTED])}{rest}."


def product_rates(audit: Audit) -> list[ProductRate]:
    best: dict[str, Result] = {}
    for pooled in (entry.pooled for entry in entries(audit) if entry.pooled.failure_rate.value is not None):
        held = best.setdefault(pooled.criterion, pooled)
        if pooled.failure_rate.uses_verdicts and not held.failure_rate.uses_verdicts:
            best[pooled.criterion] = pooled
    slices: dict[str, list[Result]] = {criterion: [] for criterion in best}
    for part in audit.results:
        if part.slice and part.failure_rate.value is not None and part.judge == best[part.criterion].judge:
            slices[part.criterion].append(part)
    is_named = len({result.criterion for result in audit.results}) > 1
    return [ProductRate(pooled, sorted(slices[name], key=_worst_first), is_named) for name, pooled in best.items()]


def _worst_first(part: Result) -> tuple[int, float, str]:
    return len(part.slice), -(part.failure_rate.value or 0), slice_name(part.slice)
