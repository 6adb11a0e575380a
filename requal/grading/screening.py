"""The verdicts that guide a draw of development labels to where they teach most.

A called judge guides a draw only if it has graded every candidate. Verdicts on just the items that were labelled
earlier would make an item's rate depend on its having been drawn, and its weight wrong.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa

import requal.compute as pc
from requal.config.judges import CalledJudge, ColumnJudge
from requal.errors import InputError, Interrupted, quoted
from requal.grading.grading import Grading, Shard
from requal.scale import outcome_rows
from requal.wording import counted

_log = logging.getLogger("requal")


@dataclass
class Screening:
    """What judges say of the `candidates`, which are revisions."""

    grading: Grading
    candidates: Sequence[str]
    guides: list[str] = field(default_factory=list)
    graded: dict[str, int] = field(default_factory=dict)

    def suspects(self, screen: Sequence[str] | None) -> list[str]:
        """The revisions that a judge fails or doubts, or on which judges differ.

        The judges in `screen` are called. With None, the first that can be called is, if no verdict is free.
        """
        space = self.grading.space
        if not self.candidates:
            return []
        self.grading.record()
        space.db.supply("outcomes", outcome_rows({name: c.scale for name, c in space.project.criteria.items()}))
        for name in screen or ():
            self._grade(name)
        for name, judge in space.project.judges.items():
            if name not in self.guides and isinstance(judge, ColumnJudge | CalledJudge) and self._is_free(name):
                self._grade(name)
        if screen is None and not self.guides:
            self._call_first()
        return [row["revision"] for row in self._leads(self.guides) if row["suspect"]]

    def _call_first(self) -> None:
        """One verdict on a pair points to nothing, so no call is spent on that."""
        project = self.grading.space.project
        for name, judge in project.judges.items():
            if isinstance(judge, CalledJudge) and any(c.design != "pairwise" for c in project.criteria_of(judge)):
                try:
                    self._grade(name)
                except (InputError, Interrupted) as error:
                    _log.warning("%s could not screen the items, so the draw is even. %s", quoted(name), error)
                return

    def _is_free(self, name: str) -> bool:
        if isinstance(self.grading.space.project.judge(name), ColumnJudge):
            return bool(self._leads([name]))
        try:
            return not self.grading.engine.estimate(name, self.grading.jobs(Shard(name, 1, self._pending(name)))).calls
        except InputError:  # It is told when this judge is used.
            return False

    def _grade(self, name: str) -> None:
        grading = self.grading
        if not isinstance(grading.space.project.judge(name), ColumnJudge) and len(pending := self._pending(name)):
            grading.engine.check(name, keys=False)
            if calls := grading.engine.estimate(name, grading.jobs(Shard(name, 1, pending))).calls:
                screens = f"{quoted(name)} screens {counted(len(pending), 'item')} in {counted(calls, 'call')}"
                _log.info("%s, to find those worth a label.", screens)
                self.graded[name] = len(pending)
            for shard in grading.sharded(name, pending):
                grading.grade_jobs(name, list(grading.jobs(shard)))
            if left := len(self._pending(name)):
                cause = f"{counted(left, 'item')} of the screening did not get through.\nSample again to resume."
                raise Interrupted(cause, grading.why_ungraded(name, "development"))
        self.guides.append(name)

    def _pending(self, name: str) -> pa.Table:
        scope = {"split": "development", "labelled": False, "retry_errors": False}
        pending = self.grading.space.db.table("judgments/pending", judge=name, **scope)
        return pending.filter(pc.is_in(pending["revision"], pa.array(self.candidates, pa.string())))

    def _leads(self, judges: Sequence[str]) -> list[dict[str, str]]:
        project = self.grading.space.project
        recorded = [name for name in judges if isinstance(project.judge(name), ColumnJudge)]
        return self.grading.space.db.rows("samples/leads", judges=list(judges), recorded=recorded)
