"""The slices that a set of items falls into."""

import json
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from requal.errors import InputError, quoted

MAX_SLICE_VALUES = 200
MAX_SLICES = 2000
BLANK = "(blank)"

Segment = Mapping[str, Any]
"""One combination that occurs among the items: `slice_values`, one for each slice column, and `system`."""
_Key = tuple[tuple[str, str], ...]


def slice_key(part: Mapping[str, str]) -> str:
    """A slice as the ledger holds it."""
    return json.dumps(part, sort_keys=True, ensure_ascii=False)


def enumerate_slices(columns: Sequence[str], segments: Sequence[Segment]) -> list[tuple[dict[str, str], list[Segment]]]:
    """Each slice with the segments in it: pooled, then each value, each system, and the values in twos."""
    has_systems = any(segment["system"] is not None for segment in segments)
    typed = {pair for segment in segments for pair in zip(columns, segment["slice_values"], strict=True) if pair[1]}
    # "High" and "high" are one slice, or a failing one could hide in two halves.
    spelling = {(name, value.casefold()): value for name, value in sorted(typed)}
    members: dict[_Key, list[Segment]] = {(): []}
    for segment in segments:
        pairs = zip(columns, segment["slice_values"], strict=True)
        values = [(name, spelling[name, value.casefold()] if value else BLANK) for name, value in pairs]
        system = [(("system", segment["system"] or BLANK),)] if has_systems else []
        for key in ((), *combinations(values, 1), *system, *combinations(values, 2)):
            members.setdefault(key, []).append(segment)
        if len(members) > MAX_SLICES:
            cause = f"{', '.join(columns)} make over {MAX_SLICES:,} slices, alone and in twos."
            raise InputError(cause, "Slice by fewer columns.")
    order = [*columns, "system"]
    keys = sorted(members, key=lambda key: (len(key), [order.index(name) for name, _ in key], key))
    return [(dict(key), members[key]) for key in keys]


def check_width(column: str, values: int) -> None:
    if values > MAX_SLICE_VALUES:
        cause = f"{quoted(column)} has {values:,} values, too many to be a slice."
        raise InputError(cause, f"Slice by a column with at most {MAX_SLICE_VALUES} values.")
