"""Judges made of other judges: panels and cascades, and the recorded judges that they may consult."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from requal.config.judges import PERSON, CascadeJudge, PanelJudge, Stage
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.judges.calls.call import Call
from requal.judges.combine import panel, totals
from requal.judges.grader import Grader, JudgeQuestion, failure
from requal.judges.jobs import Judgment
from requal.judges.thresholds import apply_thresholds
from requal.records.lock import LockFile
from requal.scale import ABSTAIN, ERROR, PASS


class RecordedGrader(Grader):
    """Looks verdicts up. Each counts as the call that it once was, so that a cascade's saving shows."""

    @property
    def width(self) -> int:
        return 1

    def check(self, keys: bool) -> None:
        """Its columns are checked when the source is read."""

    def plan(self, question: JudgeQuestion) -> Iterator[Call]:
        return iter(())

    async def answer(self, question: JudgeQuestion) -> list[Judgment]:
        return await self.consider(question)  # Stored judgments have been through their thresholds.

    async def consider(self, question: JudgeQuestion) -> list[Judgment]:
        job, recorded = question.job, question.recorded[self.judge.name]
        return [
            replace(stored, variant=job.variant, trial=job.trial, calls=stored.calls or 1)
            if (stored := recorded.get((job.revision, criterion.id)))
            else self.judgment(question, criterion, calls=1, **failure("no verdict was recorded"))
            for criterion in question.criteria
        ]


class CompositeGrader(Grader):
    def __init__(
        self, project: Project, judge: PanelJudge | CascadeJudge, lock: LockFile, members: Sequence[Grader]
    ) -> None:
        super().__init__(project, judge, lock)
        self.members = members

    @property
    def width(self) -> int:
        return sum(member.width for member in self.members)

    def check(self, keys: bool) -> None:
        for member in self.members:
            member.check(keys)

    def plan(self, question: JudgeQuestion) -> Iterator[Call]:
        for member in self.members:
            yield from member.plan(question)


class PanelGrader(CompositeGrader):
    judge: PanelJudge

    async def consider(self, question: JudgeQuestion) -> list[Judgment]:
        by_member = [await member.answer(question) for member in self.members]
        return [
            self.own(panel(judgments, criterion.scale, self.judge.rule))
            for criterion, *judgments in zip(question.criteria, *by_member, strict=True)
        ]


class CascadeGrader(CompositeGrader):
    judge: CascadeJudge

    async def consider(self, question: JudgeQuestion) -> list[Judgment]:
        trails: dict[str, list[Judgment]] = {criterion.id: [] for criterion in question.criteria}
        settled: dict[str, Judgment] = {}
        for stage, member in zip(self.judge.stages, self.members, strict=True):
            unsettled = tuple(criterion for criterion in question.criteria if criterion.id not in settled)
            is_last = member is self.members[-1]
            too_cheap = question.job.high_risk and not (stage.program or is_last)
            if too_cheap or not unsettled:
                continue
            judgments = await member.answer(replace(question, criteria=unsettled))
            for criterion, judgment in zip(unsettled, judgments, strict=True):
                trails[criterion.id].append(judgment)
                if ending := _ending(stage, criterion, judgment, is_last):
                    settled[criterion.id] = self.own(ending, **totals(trails[criterion.id]))
        return [settled[criterion.id] for criterion in question.criteria]


def _ending(stage: Stage, criterion: Criterion, judgment: Judgment, is_last: bool) -> Judgment | None:
    """The cascade's judgment if the item goes to no further judge."""
    if judgment.error_cause == "transport":
        return judgment  # Going on would make the verdict depend on an outage.
    verdict = apply_thresholds(judgment.verdict, judgment.score, stage.band)
    doubt = _doubt(stage, criterion, judgment, verdict)
    if doubt is None:
        reason = "score" if stage.band else "confident" if stage.min_confidence else "decided"
        return replace(judgment, verdict=verdict, stopped_at=stage.judge, stop_reason=reason)
    if not is_last:
        return None
    # A person sees it either way, but an error must still count as one.
    return replace(judgment, verdict=ERROR if verdict == ERROR else ABSTAIN, stopped_at=PERSON, stop_reason=doubt)


def _doubt(stage: Stage, criterion: Criterion, judgment: Judgment, verdict: str) -> str | None:
    if verdict == ERROR:
        return "error"
    if verdict == ABSTAIN:
        return "abstained" if judgment.verdict == ABSTAIN else "score_between"
    if stage.stop_on is not None and verdict not in map(criterion.scale.read, stage.stop_on):
        return "verdict_not_final"
    confidence = judgment.confidence
    if confidence is None and judgment.score is not None and PASS in criterion.scale.decisions:
        confidence = judgment.score if verdict == PASS else 1 - judgment.score
    if stage.min_confidence and (confidence or 0) < stage.min_confidence:
        return "low_confidence"
    return None
