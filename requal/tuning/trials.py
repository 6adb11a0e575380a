"""Having judges that are in no config yet grade development items. Only their replies are kept, in the cache."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import numpy as np

from requal.config.judges import Judge, ModelJudge
from requal.content import Content
from requal.errors import InputError, Interrupted
from requal.grading.freezing import chosen_examples
from requal.grading.grading import Grading
from requal.judges.calls.budget import Allowance, OutOfCalls
from requal.judges.engine import Engine
from requal.judges.jobs import Job, Judgment
from requal.records.base import Calls
from requal.tuning.cases import Answers, Cases
from requal.tuning.entries import Entry, copy_of, judge_of
from requal.tuning.objective import Candidate, Objective
from requal.wording import counted

MOST_MISSED, MOST_OTHERS = 100, 200
"""A candidate that needs calls is tried on so many of the items that the present judge misses, and of the rest."""

_log = logging.getLogger("requal.progress")


def search_sample(objective: Objective, cases: Cases) -> Cases:
    """The cases are in a random order. The first of each kind are weighed up to stand for all of it."""
    missed = objective.paid(cases, cases.answers[objective.present]) > 0
    factor = np.zeros(len(cases))
    for kind, most in ((missed, MOST_MISSED), (~missed, MOST_OTHERS)):
        taken = np.flatnonzero(kind)[:most]
        factor[taken] = kind.sum() / max(len(taken), 1)
    return replace(cases, weight=cases.weight * factor, max_weight=cases.max_weight * factor.max()).take(factor > 0)


class Trials:
    def __init__(self, grading: Grading, allowance: Allowance, objective: Objective, cases: Cases, name: str) -> None:
        """`cases` are both halves, and `name` is that of every candidate."""
        self._grading, self._allowance, self._cases, self._name = grading, allowance, cases, name
        self.objective, self.space = objective, grading.space
        self.sample = search_sample(objective, cases.take(~cases.held_out))
        self.ambiguous = {name for name, uses in Counter(cases.name).items() if uses > 1}
        """Names that cannot stand for one example, as several sources or epochs share them."""
        self._reserved = 0
        """The calls that measuring the dearest finalist will take."""
        self._contents: dict[str, Content] = {}
        self._judgments: dict[str, dict[str, Judgment]] = {}

    def candidate(self, entry: Entry, description: str, parts: int) -> Candidate:
        return Candidate(entry, description, partial(self._answers, entry), parts)

    def copy_for_thresholds(self, judge: Judge) -> Entry | None:
        """A copy of the judge to give thresholds, unless a run would refuse those or show it other examples."""
        space, entry = self.space, copy_of(self.space, self._cases.criterion, judge)
        if not isinstance(judge, ModelJudge):
            return entry
        copy = self._judge(entry | {"thresholds": {"fail_below": 0, "pass_from": 0}})
        for criterion in space.project.criteria_of(copy) if copy.examples else ():
            if (
                chosen_examples(space, copy, criterion)["examples"]
                != space.lock.frozen_for(judge.name, criterion.id).examples
            ):
                return None
        with suppress(InputError), self.engine(copy) as engine:
            engine.check(copy.name, keys=False)
            return entry
        return None

    def mends(self, candidate: Candidate, base: Answers) -> bool:
        """Whether it costs less on what `base` misses. If not it cannot win, and the other items need no call.

        Raises OutOfCalls unless enough are left both to try it and to measure it afterwards.
        """
        halves = self.sample, self._cases.take(self._cases.held_out)
        with self.engine(judge := self._judge(candidate.config)) as engine:
            to_try, to_measure = (engine.estimate(judge.name, self.jobs(half)).calls for half in halves)
        self.afford(to_try + max(0, to_measure - self._reserved))
        _log.info("Candidate %d: %s.", len(self._judgments) + 1, candidate.description)
        missed = self.objective.paid(self.sample, base) > 0
        cases = self.sample.take(missed)
        if self.objective.cost(cases, candidate.answer(cases)) >= self.objective.cost(cases, base.take(missed)):
            return False
        self._reserved = max(self._reserved, to_measure)
        return True

    def afford(self, calls: int) -> None:
        if calls + self._reserved > self._allowance.left:
            raise OutOfCalls("there are too few calls left.")

    def measured_on(self, candidate: Candidate) -> tuple[Cases, Cases]:
        """The searched cases that it has answered, and the held-out ones."""
        searched = self.sample if repr(candidate.config) in self._judgments else self._cases.take(~self._cases.held_out)
        return searched, self._cases.take(self._cases.held_out)

    def jobs(self, cases: Cases) -> list[Job]:
        self._contents |= self.space.contents(set(cases.revision) - self._contents.keys())
        return [
            Job(revision, self._contents[revision], (cases.criterion,), high_risk=bool(high_risk))
            for revision, high_risk in zip(cases.revision, cases.high_risk, strict=True)
        ]

    @contextmanager
    def engine(self, judge: Judge) -> Iterator[Engine]:
        """For the project as it would be with that judge."""
        space, grading = self.space, self._grading
        project, lock = space.project.with_judge(judge), space.lock.model_copy(deep=True)
        for criterion in project.criteria_of(judge) if judge.examples else ():
            lock.freeze(judge.name, criterion.id, **chosen_examples(space, judge, criterion))
        with Engine(project, lock, now=space.now, on_progress=grading.progress, allowance=self._allowance) as engine:
            try:
                yield engine
            finally:
                used = engine.calls
                grading.calls = Calls(made=grading.calls.made + used.made, cached=grading.calls.cached + used.cached)

    def _judge(self, entry: Entry) -> Judge:
        return judge_of({"name": self._name} | entry)

    def _answers(self, entry: Entry, cases: Cases) -> Answers:
        """An item from the cluster of one of its own examples counts as the present judge answered it."""
        judge, known = self._judge(entry), self._judgments.setdefault(repr(entry), {})
        taught = np.isin(cases.cluster, self._cases.cluster[np.isin(self._cases.name, entry.get("examples") or [])])
        if jobs := [job for job in self.jobs(cases) if job.revision not in known]:
            judgments: list[Judgment] = []
            with self.engine(judge) as engine:
                engine.grade(judge.name, jobs, judgments.extend)
            if lost := [judgment for judgment in judgments if judgment.error_cause == "transport"]:
                message = f"{counted(len(lost), 'call')} did not get through.\nTune again to resume."
                raise Interrupted(message, f"{lost[0].error}.")
            known |= {judgment.revision: judgment for judgment in judgments if judgment.claim is None}
        answers = Answers.of([known[revision] for revision in cases.revision], cases.scale)
        return replace(
            answers, outcome=np.where(taught, cases.answers[self.objective.present].outcome, answers.outcome)
        )
