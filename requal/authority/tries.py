"""How many judge versions were ever measured on a criterion. The more there were, the likelier a lucky one."""

from collections.abc import Sequence
from typing import Any

from requal.hashing import digest
from requal.records.figures import Figures
from requal.store.workspace import Workspace


class Tries:
    """A criterion is known by its id or by its question, so that renaming it starts no new count."""

    def __init__(self, space: Workspace, figures: Sequence[Figures]) -> None:
        criteria = space.project.criteria
        self._questions = {name: digest(" ".join(c.question.casefold().split())) for name, c in criteria.items()}
        in_ledger = space.db.rows("ledger/tries")
        noted = {(row["judge_version"], row["criterion"]) for row in in_ledger if row["question"]}
        measured = {
            (part.judge_version, part.criterion): part.judge
            for part in figures
            if not part.slice and part.support.labelled > part.ungraded
        }
        self.new: list[dict[str, Any]] = [
            {"event": "try", "judge": judge, "judge_version": version, "criterion": criterion, "slice": "{}"}
            | {"question": self._questions[criterion]}
            for (version, criterion), judge in measured.items()
            if (version, criterion) not in noted
        ]
        """The ledger's rows for the versions that are measured for the first time."""
        self.rows: list[dict[str, Any]] = [*in_ledger, *(vars(entry) for entry in space.lock.history), *self.new]
        """Every try: the ledger's, any that only requal.lock still knows of, and the new ones."""

    def on(self, criterion: str) -> int:
        # Two criteria of today's rubrics may ask the same question, and each has its own count.
        same = [
            row
            for row in self.rows
            if row["criterion"] == criterion
            or (row["question"] == self._questions[criterion] and row["criterion"] not in self._questions)
        ]
        return max(1, len({row["judge_version"] for row in same}))
