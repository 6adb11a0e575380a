"""Grading one whole item: which criteria go to a program, which to the judge, and which claim by claim."""

from collections.abc import Iterator, Mapping

from requal.config.rubric import Criterion
from requal.judges.calls.call import Call
from requal.judges.claims import claims_of
from requal.judges.combine import whole_item
from requal.judges.grader import Grader, JudgeQuestion, Recorded, failure
from requal.judges.jobs import Job, Judgment
from requal.judges.packet import Packet
from requal.judges.verified import load_check, verify
from requal.scale import ABSTAIN

MAX_CLAIMS = 200


class ItemGrader:
    def __init__(self, grader: Grader) -> None:
        self.grader = grader
        criteria = grader.project.criteria_of(grader.judge)
        self._checks = {c.id: load_check(grader.project, c) for c in criteria if c.verify}

    async def grade(self, job: Job, recorded: Mapping[str, Recorded]) -> list[Judgment]:
        judgments: list[Judgment] = []
        for questions in self._questions(job, recorded):
            first = questions[0]
            if ungradable := self._ungradable(first):
                judgments.append(ungradable)
            elif first.claim is None:
                judgments += await self._answer(first)
            else:
                by_claim = [(await self._answer(question))[0] for question in questions]
                judgments += [whole_item([q.claim for q in questions if q.claim], by_claim), *by_claim]
        return judgments

    def plan(self, job: Job) -> Iterator[Call]:
        for questions in self._questions(job, {}):
            if not (questions[0].criteria[0].verify or self._ungradable(questions[0])):
                for question in questions:
                    yield from self.grader.plan(question)

    def _questions(self, job: Job, recorded: Mapping[str, Recorded]) -> Iterator[list[JudgeQuestion]]:
        """Lists of one question, or of one for each claim."""
        judged: list[Criterion] = []
        for criterion in job.criteria:
            if criterion.design == "claims":
                claims = claims_of(job.content)
                gradable = len(claims) <= MAX_CLAIMS and any(claim.material for claim in claims)
                yield [JudgeQuestion(job, (criterion,), claim, recorded) for claim in (claims if gradable else (None,))]
            elif criterion.verify or _lacks_a_side(job, criterion):
                yield [JudgeQuestion(job, (criterion,), None, recorded)]
            else:
                judged.append(criterion)
        if judged:
            yield [JudgeQuestion(job, tuple(judged), None, recorded)]

    def _ungradable(self, question: JudgeQuestion) -> Judgment | None:
        job, criterion = question.job, question.criteria[0]
        if _lacks_a_side(job, criterion):
            return self.grader.judgment(question, criterion, **failure("the pair has no second answer"))
        if criterion.design != "claims" or question.claim:
            return None
        if len(claims_of(job.content)) > MAX_CLAIMS:
            return self.grader.judgment(question, criterion, **failure(f"the item has over {MAX_CLAIMS} claims"))
        return self.grader.judgment(question, criterion, verdict=ABSTAIN, rationale="It makes no material claim.")

    async def _answer(self, question: JudgeQuestion) -> list[Judgment]:
        criterion = question.criteria[0]
        if criterion.verify is None:
            return await self.grader.answer(question)
        packet = Packet.of(question.job.content, criterion, question.claim)
        return [
            self.grader.judgment(question, criterion, **await verify(self._checks[criterion.id], criterion, packet))
        ]


def _lacks_a_side(job: Job, criterion: Criterion) -> bool:
    return criterion.design == "pairwise" and job.content.output_b is None
