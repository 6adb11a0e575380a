"""Labels and verdicts in the one shape that every measure reads.

`compare` fills `case_rows`, `verdicts`, `votes` and `outcomes` (see sql/inputs/) from a file, and a run from the store.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from requal.records.figures import Slice, Support
from requal.scale import Scale
from requal.slices import check_width, enumerate_slices
from requal.stats.tally import Tally
from requal.store.database import Database

NO_SEGMENT = 0
"""The segment of a case that counts in the pooled figures alone."""


@dataclass(frozen=True)
class Subject:
    """A judge on a criterion."""

    judge: str
    criterion: str
    version: str | None = None
    recorded: bool = True
    changed_verdicts: int = 0
    has_former: bool = False
    """Whether this version has verdicts on labelled items that are measured no more."""
    is_mended: bool = False
    """Whether its instructions are new since some of the items were shown."""
    picked_by: tuple[float, str] | None = None
    """If the labels seem picked by a recorded judge's verdicts: what its passes should weigh, and its name."""

    @property
    def scope(self) -> dict[str, Any]:
        """As the queries and the records name it."""
        return {"judge": self.judge, "criterion": self.criterion}


class Evidence:
    """The database, with the judges, scales and slices to measure."""

    def __init__(
        self,
        db: Database,
        scales: Mapping[str, Scale],
        subjects: Sequence[Subject],
        slice_columns: Sequence[str],
        fill_unlabelled: Callable[[Subject, int], object],
    ) -> None:
        """`fill_unlabelled` fills `unlabelled_verdicts` for one subject, with about so many at most."""
        self.fill_unlabelled = fill_unlabelled
        self.db, self.scales, self.subjects, self.slice_columns = db, scales, subjects, slice_columns
        db.supply("sealed_cases", [])
        db.supply("copied_cases", [])
        self.slices = self._number_slices()
        self._focus: Subject | None = None
        self._doubts_focus: Subject | None = None

    def focus(self, subject: Subject) -> Database:
        """The database, with the table `focused` holding this subject's rows of `graded`."""
        if subject != self._focus:
            self.db.drop("focused")  # or memory holds two judges' rows at once
            self.db.build("measures/focused", judge=subject.judge, criterion=subject.criterion)
            self._focus = subject
        return self.db

    def focus_doubts(self, subject: Subject) -> Database:
        """The database, with the table `focused_doubts` holding this subject's doubtful cases."""
        if subject != self._doubts_focus:
            pairwise = self.scales[subject.criterion].design == "pairwise"
            self.db.build("measures/focused_doubts", **subject.scope, pairwise=pairwise)
            self._doubts_focus = subject
        return self.db

    def tallies(self, supports: Mapping[int, Support]) -> dict[int, Tally]:
        """The rows of `tallied`, counted for each of these slices."""
        rows, tallies = self.db.arrays("measures/tally"), {}
        for slice_id, support in supports.items():
            start, end = np.searchsorted(rows["slice_id"], [slice_id, slice_id + 1])
            tallies[slice_id] = Tally.of({name: column[start:end] for name, column in rows.items()}, support.max_weight)
        return tallies

    @cached_property
    def has_repeats(self) -> bool:
        """Whether any item was graded more than once."""
        return bool(self.db.first("measures/has_repeats")["has_repeats"])

    @cached_property
    def has_copies(self) -> bool:
        """Whether any labelled text stands more than once."""
        return bool(self.db.first("measures/has_copies")["has_copies"])

    def _number_slices(self) -> list[Slice]:
        for column in self.db.rows("measures/slice_widths", names=list(self.slice_columns)):
            check_width(column["name"], column["n_values"])
        slices = enumerate_slices(self.slice_columns, self.db.rows("measures/segment_values"))
        rows = ({"slice_id": i, **segment} for i, (_, segments) in enumerate(slices) for segment in segments)
        self.db.supply("slice_members", [{"slice_id": 0, "segment": NO_SEGMENT}, *rows])
        return [part for part, _ in slices]
