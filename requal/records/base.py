"""What every record of figures is built from."""

from typing import Any

from pydantic import BaseModel, ConfigDict, SerializationInfo, SerializerFunctionWrapHandler, model_serializer

from requal.stats.agreement import Estimate
from requal.stats.rates import Rate
from requal.stats.tally import Mask, Tally

CHECKPOINT = {"checkpoint": True}
"""The serialisation context that keeps each rate's sums, from which `decide` draws bounds at any level."""


class Record(BaseModel):
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True)


class Measure(Record):
    """An estimate with its two-sided 95% interval. `value` is weighted; the counts are of items."""

    value: float | None = None
    lower: float | None = None
    upper: float | None = None
    numerator: int | None = None
    denominator: int = 0
    reason: str | None = None
    """Why there is no value."""
    rate: Rate | None = None

    @classmethod
    def share(cls, tally: Tally, events: Mask, among: Mask, empty: str, *, prefer_wilson: bool = False) -> "Measure":
        rate = tally.rate(events, among, prefer_wilson=prefer_wilson)
        if rate is None:
            return cls(numerator=0, reason=empty)
        counts = {"numerator": tally.items(events & among), "denominator": tally.items(among)}
        return cls(value=rate.value, lower=rate.lower(), upper=rate.upper(), rate=rate, **counts)

    @classmethod
    def of(cls, estimate: Estimate | None, items: int, undefined: str) -> "Measure":
        if estimate is None:
            return cls(denominator=items, reason=undefined)
        return cls(value=estimate.value, lower=estimate.lower, upper=estimate.upper, denominator=items)

    @model_serializer(mode="wrap")
    def _without_sums(self, serialise: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        fields = serialise(self)
        return fields if info.context == CHECKPOINT else {k: v for k, v in fields.items() if k != "rate"}


class Calls(Record):
    made: int = 0
    cached: int = 0
