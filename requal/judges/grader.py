"""What every type of judge does for the engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from requal.config.judges import Judge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.content import Claim
from requal.judges.calls.call import Call
from requal.judges.jobs import PARSING_VERSION, Job, Judgment
from requal.judges.thresholds import apply_thresholds, thresholds_for
from requal.judges.versions import judge_version
from requal.records.lock import LockFile
from requal.scale import ERROR

Recorded = Mapping[tuple[str, str], Judgment]
"""A column judge's judgments, by revision and criterion."""


@dataclass(frozen=True, slots=True)
class JudgeQuestion:
    """A job, narrowed to some of its criteria or to one claim."""

    job: Job
    criteria: tuple[Criterion, ...]
    claim: Claim | None
    recorded: Mapping[str, Recorded]


class Grader(ABC):
    def __init__(self, project: Project, judge: Judge, lock: LockFile) -> None:
        self.project, self.judge, self.lock = project, judge, lock
        self.versions = {c.id: judge_version(project, judge, c, lock) for c in project.criteria_of(judge)}

    @property
    @abstractmethod
    def width(self) -> int:
        """How many calls it can have under way at once."""

    @abstractmethod
    def check(self, keys: bool) -> None:
        """Raise InputError for what is wrong with it and needs no call to find."""

    @abstractmethod
    async def consider(self, question: JudgeQuestion) -> list[Judgment]:
        """One judgment for each criterion, in order, before thresholds."""

    @abstractmethod
    def plan(self, question: JudgeQuestion) -> Iterator[Call]:
        """Every call that the question could take."""

    async def answer(self, question: JudgeQuestion) -> list[Judgment]:
        judgments = await self.consider(question)
        if self.judge.thresholds is None:
            return judgments
        bands = (thresholds_for(self.judge, c, self.lock, question.job.high_risk) for c in question.criteria)
        return [
            replace(judgment, verdict=apply_thresholds(judgment.verdict, judgment.score, band))
            for judgment, band in zip(judgments, bands, strict=True)
        ]

    def judgment(self, question: JudgeQuestion, criterion: Criterion, **fields: Any) -> Judgment:
        job, claim = question.job, question.claim.id if question.claim else None
        version = self.versions[criterion.id]
        return Judgment(
            job.revision, criterion.id, self.judge.name, version, job.variant, job.trial, claim=claim, **fields
        )

    def own(self, judgment: Judgment, **changes: Any) -> Judgment:
        """A member's judgment, under this judge's name."""
        name, version = self.judge.name, self.versions[judgment.criterion]
        return replace(judgment, judge=name, judge_version=version, parsing_version=PARSING_VERSION, **changes)


def failure(reason: object, cause: str = "judge") -> dict[str, Any]:
    return {"verdict": ERROR, "error": str(reason), "error_cause": cause}
