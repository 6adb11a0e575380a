"""Judges that are called for each item: the order of a pair, ballots, and what each call used."""

import logging
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from requal.config.judges import ModelJudge, PythonJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import quoted
from requal.hashing import digest
from requal.judges.calls.broker import Broker
from requal.judges.calls.call import Call, Reply, Sender, Undelivered
from requal.judges.combine import vote
from requal.judges.grader import Grader, JudgeQuestion, failure
from requal.judges.jobs import Job, Judgment
from requal.judges.packet import Packet
from requal.judges.reading import Said, Unreadable, read
from requal.judges.versions import asked_with
from requal.records.lock import LockFile
from requal.scale import unswap

CriterionGroup = tuple[Criterion, ...]


def pair_order(job: Job, seed: int, ballot: int = 0) -> str:
    """A seeded coin gives each order to half of the pairs. Further ballots alternate."""
    first = job.order == "BA" if job.order else int(digest("order", seed, job.revision), 16)
    return ("AB", "BA")[(first + ballot) % 2]


class CalledGrader(Grader):
    judge: PythonJudge | ModelJudge

    def __init__(self, project: Project, judge: PythonJudge | ModelJudge, lock: LockFile, broker: Broker) -> None:
        super().__init__(project, judge, lock)
        self._broker = broker
        self._groups = {c.id: asked_with(project, judge, c) for c in project.criteria_of(judge)}
        self.guidance = {name: judge.guidance_on(name) for name in self._groups}
        self._grades_together = any(len(group) > 1 for group in self._groups.values())

    @abstractmethod
    def call(self, group: CriterionGroup, packet: Packet, repeat: tuple[int, int]) -> Call:
        """The call that asks about `group`. Another `repeat` (trial and ballot) makes it another call."""

    @abstractmethod
    def said(self, reply: Reply, group: CriterionGroup, criterion: Criterion, packet: Packet) -> Said:
        """What the reply says on one criterion. Raises Unreadable."""

    @property
    @abstractmethod
    def sender(self) -> Sender: ...

    @property
    def width(self) -> int:
        return self.sender.concurrency

    def require_price(self, example: str) -> None:
        price = self.judge.price
        if self.project.settings.budget.money is not None and not (price and price.model_fields_set):
            cause = f"the budget limits money, and {quoted(self.judge.name)} has no price."
            raise self.project.judge_error(self.judge, "price", cause, f'Add one, such as "price: {example}".')

    def warn(self, caution: str) -> None:
        """Of what is most likely a slip, but could be meant."""
        _warn_once(f"Check the judge {quoted(self.judge.name)}: {caution}.")

    def plan(self, question: JudgeQuestion) -> Iterator[Call]:
        for group in self._grouped(question):
            yield from (call for call, _, _ in self._ballots(question, group))

    async def consider(self, question: JudgeQuestion) -> list[Judgment]:
        ballots: dict[str, list[Judgment]] = {criterion.id: [] for criterion in question.criteria}
        for group in self._grouped(question):
            wanted = [criterion for criterion in group if criterion.id in ballots]
            for call, packet, order in self._ballots(question, group):
                try:
                    reply = await self._broker.fetch(call)
                except Undelivered as error:
                    readings = [failure(error, "transport") for _ in wanted]
                else:
                    used = _usage(reply, call, len(group))
                    readings = [self._read(reply, group, criterion, packet, order) | used for criterion in wanted]
                for criterion, fields in zip(wanted, readings, strict=True):
                    ballots[criterion.id].append(self.judgment(question, criterion, order_shown=order, **fields))
        return [vote(ballots[criterion.id], criterion.scale) for criterion in question.criteria]

    def _grouped(self, question: JudgeQuestion) -> Sequence[CriterionGroup]:
        """The criteria of each call. A judge that grades together is always asked all that it ships with."""
        if not self._grades_together:
            return [(criterion,) for criterion in question.criteria]
        given = {criterion.id: criterion for criterion in question.job.criteria}
        groups: dict[str, CriterionGroup] = {}
        for criterion in question.criteria:
            shipped = self._groups[criterion.id]
            ids = [other.id for other in shipped]
            if all(name in given for name in ids):
                groups[ids[0]] = tuple(other for other in given.values() if other.id in ids)
            else:
                groups[ids[0]] = tuple(given.get(other.id, other) for other in shipped)
        return list(groups.values())

    def _ballots(self, question: JudgeQuestion, group: CriterionGroup) -> Iterator[tuple[Call, Packet, str | None]]:
        job, is_pair = question.job, group[0].design == "pairwise"
        guidance = self.guidance.get(group[0].id, ())
        for ballot in range(self.judge.votes):
            order = pair_order(job, self.project.settings.seed, ballot) if is_pair else None
            packet = Packet.of(job.content, group[0], question.claim, order, guidance)
            yield self.call(group, packet, (job.trial, ballot)), packet, order

    def _read(
        self, reply: Reply, group: CriterionGroup, criterion: Criterion, packet: Packet, order: str | None
    ) -> dict[str, Any]:
        try:
            if reply.fault:
                raise Unreadable(reply.fault)
            fields = read(self.said(reply, group, criterion, packet), criterion, packet, self.judge.values)
        except Unreadable as error:
            return failure(error)
        return fields | {"verdict": unswap(fields["verdict"])} if order == "BA" else fields


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("requal").warning("%s", message)


def _usage(reply: Reply, call: Call, criteria: int) -> dict[str, Any]:
    """Criteria that share a call share its tokens and its price."""
    cost = call.cost(reply)
    return {
        "calls": 1,
        "served_model": reply.model,
        "input_tokens": reply.input_tokens and round(reply.input_tokens / criteria),
        "output_tokens": reply.output_tokens and round(reply.output_tokens / criteria),
        "cost": cost and cost / criteria,
        "latency_ms": reply.latency_ms,
    }
