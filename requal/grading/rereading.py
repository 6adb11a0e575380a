"""After a fix to requal's parsing, stored judgments are read again from the cached replies. No call is made."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from operator import attrgetter

from requal.config.judges import ColumnJudge
from requal.errors import quoted
from requal.hashing import digest
from requal.judges.engine import Engine
from requal.judges.jobs import BASELINE, PARSING_VERSION, Job, Judgment
from requal.store.tables import JUDGMENTS
from requal.store.workspace import Workspace
from requal.wording import counted

_reading = attrgetter("verdict", "score", "confidence", "rationale", "error", "invented_citations", "stopped_at")
_job_key = attrgetter("revision", "variant", "trial")
_key = attrgetter("revision", "variant", "trial", "criterion")

ItemJudgments = dict[str | None, Judgment]
"""The judgments of one item on one criterion, by claim. That of the whole item is under None."""


class Rereading:
    """One judge's. A new reading is stored only where it differs, and its `parsing_version` sets the old one aside."""

    def __init__(
        self, space: Workspace, judge: str, versions: Mapping[tuple[str, str], str], open_engine: Callable[[], Engine]
    ) -> None:
        self._space, self._judge, self._open_engine = space, judge, open_engine
        self._scope = {"judge": judge, "parsing_version": PARSING_VERSION}
        has_replies = not isinstance(space.project.judge(judge), ColumnJudge)
        self._last_part = space.db.first("judgments/last_old_reading", **self._scope)["part"] if has_replies else None
        self.has_changed = False
        self._versions = [version for (name, _), version in versions.items() if name == judge]

    def baseline(self) -> None:
        """Of every item as it is."""
        self._once(BASELINE, self._baseline_jobs)

    def jobs(self, jobs: Sequence[Job]) -> list[Job]:
        """Returns those that are owed a call: a cascade that now reads a stage differently may need the next."""
        return self._once([(*_job_key(job), *(c.id for c in job.criteria)) for job in jobs], lambda: jobs)

    def _once(self, what: object, jobs: Callable[[], Sequence[Job]]) -> list[Job]:
        if self._last_part is None:
            return []
        work, inputs = f"reread_{digest(self._judge, what)}", (self._scope, self._versions, self._last_part)
        if self._space.is_done(work, inputs):
            return []
        if not (owed := self._reread(jobs())):
            self._space.mark_done(work, inputs)
        return owed

    def _baseline_jobs(self) -> list[Job]:
        rows = self._space.db.rows("judgments/old_readings", **self._scope)
        contents, criteria = self._space.contents({row["revision"] for row in rows}), self._space.project.criteria
        return [
            Job(
                row["revision"],
                contents[row["revision"]],
                tuple(criterion for name, criterion in criteria.items() if name in row["criteria"]),
                trial=row["trial"],
                high_risk=row["high_risk"],
            )
            for row in rows
        ]

    def _reread(self, jobs: Sequence[Job]) -> list[Job]:
        rows = self._space.db.rows("judgments/last_judgments", judge=self._judge, variants=[*{j.variant for j in jobs}])
        stored = {key: old for key, old in _answers(Judgment(**row) for row in rows).items() if _is_old(old[None])}
        wanted, judgments = {key[:3] for key in stored}, list[Judgment]()
        if not (jobs := [job for job in jobs if _job_key(job) in wanted]):
            return []
        with self._open_engine() as engine:
            engine.grade(self._judge, jobs, judgments.extend)

        changed, owed, lost = list[Judgment](), set[object](), 0
        for key, new in _answers(judgments).items():
            if (old := stored.get(key)) is None:
                continue
            if not _has_same_replies(old[None], new[None]):
                lost += old[None].error is None
            elif new[None].error_cause == "transport":
                owed.add(key[:3])
                changed += new.values() if new[None].variant == BASELINE else ()  # The next grading sees it.
            elif any(claim not in old or _reading(old[claim]) != _reading(new[claim]) for claim in new):
                changed += new.values()
        self.has_changed |= self._space.append(JUDGMENTS, map(asdict, changed)) > 0
        if lost:
            logging.getLogger("requal").warning(
                "%s of %s cannot be read again, as the cache has lost their replies. "
                'To have them graded anew, give the judge a new "version".',
                counted(lost, "stored judgment"),
                quoted(self._judge),
            )
        return [job for job in jobs if _job_key(job) in owed]


def _answers(judgments: Iterable[Judgment]) -> dict[tuple[object, ...], ItemJudgments]:
    answers: dict[tuple[object, ...], ItemJudgments] = defaultdict(dict)
    for judgment in judgments:
        answers[_key(judgment)][judgment.claim] = judgment
    return answers


def _is_old(judgment: Judgment) -> bool:
    answered = judgment.calls > 0 and judgment.error_cause != "transport"
    return answered and (judgment.parsing_version or 0) < PARSING_VERSION


def _has_same_replies(old: Judgment, new: Judgment) -> bool:
    """A reply that was asked for again is another draw, which its time shows. A cascade may use more or fewer."""
    if new.calls == old.calls:
        return new.latency_ms == old.latency_ms
    return new.calls > old.calls or new.error_cause != "transport"
