"""Labels and verdicts in the one shape that every measure reads.

`compare` fills `case_rows`, `verdicts` and `votes` (see sql/inputs/) from a file, and a run fills them from the store.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from requal.errors import InputError, quoted
from requal.records.figures import Slice
from requal.scale import Scale
from requal.slices import BLANK, MAX_SLICE_VALUES, MAX_SLICES
from requal.store.database import Database


@dataclass(frozen=True)
class Subject:
    """A judge on a criterion."""

    judge: str
    criterion: str
    version: str | None = None
    recorded: bool = True

    @property
    def scope(self) -> dict[str, Any]:
        """As the queries and the records name it."""
        return {"judge": self.judge, "criterion": self.criterion}


class Evidence:
    """The database, with the judges, scales and slices to measure."""

    def __init__(
        self, db: Database, scales: Mapping[str, Scale], subjects: Sequence[Subject], slice_columns: Sequence[str]
    ) -> None:
        self.db, self.scales, self.subjects, self.slice_columns = db, scales, subjects, slice_columns
        db.supply("outcomes", _outcomes(scales))
        self.slices = self._number_slices()
        self._focus: Subject | None = None

    def focus(self, subject: Subject) -> Database:
        """The database, with the table `focused` holding this subject's rows of `graded`."""
        if subject != self._focus:
            self.db.build("measures/focused", judge=subject.judge, criterion=subject.criterion)
            self._focus = subject
        return self.db

    @cached_property
    def has_repeats(self) -> bool:
        """Whether any item was graded more than once."""
        return bool(self.db.first("measures/has_repeats")["has_repeats"])

    def _number_slices(self) -> list[Slice]:
        """Pooled first; then each value of each column; then each two columns together, `system` aside."""
        for found in self.db.rows("measures/slice_widths", names=list(self.slice_columns)):
            if found["n_values"] > MAX_SLICE_VALUES:
                cause = f"{quoted(found['name'])} has {found['n_values']:,} values, too many to be a slice."
                raise InputError(cause, f"Slice by a column with at most {MAX_SLICE_VALUES} values.")
        segments = self.db.rows("measures/segment_values")
        has_systems = any(segment["system"] is not None for segment in segments)
        members: dict[tuple[tuple[str, str], ...], list[int]] = {(): []}
        # "High" and "high" are one slice, or a failing one could hide in two halves.
        typed = {pair for segment in segments for pair in zip(self.slice_columns, segment["slice_values"], strict=True)}
        spelling = {(name, value.casefold()): value for name, value in sorted(pair for pair in typed if pair[1])}
        for segment in segments:
            pairs = zip(self.slice_columns, segment["slice_values"], strict=True)
            values = [(name, spelling[name, value.casefold()] if value else BLANK) for name, value in pairs]
            system = [(("system", segment["system"] or BLANK),)] if has_systems else []
            for key in ((), *combinations(values, 1), *system, *combinations(values, 2)):
                members.setdefault(key, []).append(segment["segment"])
            if len(members) > MAX_SLICES:
                cause = f"{', '.join(self.slice_columns)} make over {MAX_SLICES:,} slices, alone and in twos."
                raise InputError(cause, "Slice by fewer columns.")
        order = [*self.slice_columns, "system"]
        keys = sorted(members, key=lambda key: (len(key), [order.index(name) for name, _ in key], key))
        rows = ({"slice_id": i, "segment": segment} for i, key in enumerate(keys) for segment in members[key])
        self.db.supply("slice_members", rows)
        return [dict(key) for key in keys]


def _outcomes(scales: Mapping[str, Scale]) -> Iterator[dict[str, object]]:
    for name, scale in scales.items():
        for position, outcome in enumerate(scale.outcomes):
            decided, passes = outcome in scale.decisions, scale.passes(outcome)
            yield {"criterion": name, "outcome": outcome, "position": position, "decided": decided, "passes": passes}
