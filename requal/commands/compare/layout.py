"""Which column of a table holds what."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from requal.errors import InputError, quoted, suggest
from requal.scale import Design


@dataclass(frozen=True)
class Layout:
    """In a long table, `judge_column` names the judge of each row and `judges` holds the one verdict column."""

    labels: tuple[str, ...]
    judges: tuple[str, ...]
    judge_column: str | None = None
    slices: tuple[str, ...] = ()
    system: str | None = None
    cluster: str | None = None
    weight: str | None = None
    text: str | None = None
    criterion: str | None = None
    id: str | None = None
    order: str | None = None
    trial: str | None = None
    scores: Mapping[str, str] = field(default_factory=dict)
    design: Design = "pointwise"
    levels: tuple[int, ...] = ()
    pass_at: int | None = None
    pass_from: float | None = None
    values: Mapping[str, str] = field(default_factory=dict)
    encoding: str = "utf-8"
    shown: Mapping[str, str | None] = field(default_factory=dict)
    """The columns that are only shown with a disagreement, by their names in the queries."""

    def __post_init__(self) -> None:
        if not self.judges or not self.labels:
            raise InputError("a label and a judge are both needed.", "Name their columns with --label and --judge.")
        if self.judge_column and (len(self.judges) > 1 or not self.id):
            fix = "Give --id, and one --judge that names the column of verdicts."
            raise InputError("a long table has a row for each item and judge.", fix)
        if self.order and self.design != "pairwise":
            raise InputError("--order is for pairs.", "Add --design pairwise.")
        if self.shown.get("output_b") and self.design != "pairwise":
            raise InputError("--text-b is for pairs.", "Add --design pairwise.")
        if (self.levels or self.pass_at is not None) and self.design != "ordinal":
            raise InputError("--levels and --pass-at are for ratings.", "Add --design ordinal.")
        if self.pass_from is not None and self.design != "pointwise":
            fix = "For ratings, use --pass-at." if self.design == "ordinal" else "Leave it out for pairs."
            raise InputError("--pass-from turns scores into pass or fail.", fix)
        if self.pass_from is not None and not 0 <= self.pass_from < math.inf:
            raise InputError(
                f"--pass-from {self.pass_from:g} is no score.", "Give the lowest that passes, such as 0.5."
            )
        for judge in self.scores.keys() - set(self.judges):
            raise InputError(f"--score names {quoted(judge)}, which is no --judge.", suggest(judge, self.judges))
        for column in set(self.labels) & set(self.judges):
            raise InputError(f"{quoted(column)} is both label and judge.", "A judge cannot be its own reference.")

    @property
    def key(self) -> dict[str, str | None]:
        """The columns that tell one item from another, by the names that the queries use."""
        return {"id": self.id, "system": self.system, "criterion": self.criterion}

    @property
    def about_items(self) -> dict[str, str]:
        """The columns that may also come from a second file of labels."""
        named = {"cluster": self.cluster, "weight": self.weight, "output": self.text, **self.shown}
        named |= {f"slice_{i}": column for i, column in enumerate(self.slices)}
        named |= {f"label_{i}": column for i, column in enumerate(self.labels)}
        return {name: column for name, column in named.items() if column}

    @property
    def about_verdicts(self) -> dict[str, str]:
        named = self.key | {"order_shown": self.order, "trial": self.trial, "judge": self.judge_column}
        named |= {f"verdict_{i}": column for i, column in enumerate(self.judges)}
        named |= {f"score_{i}": self.scores.get(judge) for i, judge in enumerate(self.judges)}
        return {name: column for name, column in named.items() if column}
