"""One judge's verdicts on the labelled items, item by item: what they cost, and whether they beat another's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from requal.config.policy import Costs, Limits
from requal.measures.evidence import Evidence, Subject
from requal.measures.paired import Marks, compare_two
from requal.measures.rates import NO_LABELS
from requal.records.base import Measure
from requal.records.tries import Change, Gain, GainFinding
from requal.scale import ERROR, Scale
from requal.stats.agreement import Estimate
from requal.stats.costs import ItemCosts, cost_saving
from requal.stats.means import clustered_mean
from requal.stats.tally import Tally


@dataclass(frozen=True)
class Answers:
    """`rows` are those of the query `tries/answers`. Every judge has them in the same order."""

    subject: Subject
    rows: Sequence[Mapping[str, Any]]
    scale: Scale
    costs: Costs
    max_weight: float

    def column(self, name: str, kind: type = float) -> Any:
        return np.array([row[name] for row in self.rows], dtype=kind)

    @cached_property
    def cases(self) -> set[int]:
        return {row["case_id"] for row in self.rows}

    @cached_property
    def tally(self) -> Tally:
        """With a cell for each item."""
        ones = np.ones(len(self.rows))
        cells = {"label": self.column("label_at"), "verdict": self.column("verdict_at"), "count": ones, "copies": ones}
        return Tally.of(
            cells | {"unit": self.column("cluster", np.uint64), "weight": self.column("weight")}, self.max_weight
        )

    @cached_property
    def marks(self) -> Marks:
        return Marks.of(self.subject.judge, self.tally, self.scale)

    @cached_property
    def item_costs(self) -> ItemCosts:
        passed = self.tally.verdict >= len(self.scale.failing)
        high_risk = self.column("high_risk", bool)
        return ItemCosts.of(self.marks.decided, passed, self.marks.wrong, high_risk, **self.costs.model_dump())

    def only(self, cases: Collection[int]) -> "Answers":
        return replace(self, rows=[row for row in self.rows if row["case_id"] in cases])

    def expected_cost(self) -> Measure:
        most = float(self.item_costs.at_stake.max(initial=0)) or 1
        mean = clustered_mean(self.tally, self.item_costs.paid / most, self.tally.everything, least=0)
        return Measure.of(mean and Estimate(*(most * bound for bound in astuple(mean))), len(self.rows), NO_LABELS)


def read_answers(evidence: Evidence, costs: Costs, max_weights: Mapping[str, float]) -> list[Answers]:
    """For each subject. `max_weights` are by criterion."""
    rows = evidence.db.rows("tries/answers")
    return [
        Answers(
            subject,
            [row for row in rows if (row["judge"], row["criterion"]) == (subject.judge, subject.criterion)],
            evidence.scales[subject.criterion],
            costs,
            max_weights[subject.criterion],
        )
        for subject in evidence.subjects
    ]


def earlier_answers(evidence: Evidence, now: Answers, version: str) -> Answers:
    """What that version of the judge said, on the same items as far as it graded them."""
    if version == now.subject.version:
        return now
    said = {
        row["case_id"]: row for row in evidence.db.rows("tries/earlier_answers", **now.subject.scope, version=version)
    }
    return replace(now, rows=[{**row, **said[row["case_id"]]} for row in now.rows if row["case_id"] in said])


def changes(before: Answers, now: Answers) -> list[Change]:
    """The items that just one of the two gets right."""
    return [
        Change(**{key: new[key] for key in ("judge", "criterion", "id", "system", "label")}, before=was, after=became)
        for old, new in zip(before.rows, now.only(before.cases).rows, strict=True)
        for was, became in [(old["verdict"], new["verdict"])]
        if (was == new["label"]) != (became == new["label"])
    ]


def gain(answers: Answers, other: Answers, limits: Limits) -> Gain:
    """On the items that both have. To be called the better of the two, a judge must decide as many as `limits` ask."""
    own, other = answers.only(other.cases), other.only(answers.cases)
    tally, paired = own.tally, compare_two(own.tally, own.marks, other.marks)
    saving = cost_saving(other.item_costs, own.item_costs, tally.weight, tally.unit)
    finding: GainFinding = "unclear"
    if own.rows and (tally.verdict == other.tally.verdict).all():
        finding = "same"
    elif saving and not saving.lower <= 0 <= saving.upper:
        finding, cheaper, dearer = ("better", own, other) if saving.value > 0 else ("worse", other, own)
        finding = "too_few_decided" if _saves_by_silence(cheaper, dearer, limits) else finding
    cost = saving and Estimate(0 - saving.value, 0 - saving.upper, 0 - saving.lower)
    return Gain(
        **own.subject.scope,
        against=None if other.subject == own.subject else other.subject.judge,
        only_it_right=paired.only_first_right,
        only_other_right=paired.only_second_right,
        cost=Measure.of(cost, len(own.rows), "they have fewer than two clusters in common"),
        right=paired.right,
        false_pass=paired.false_pass,
        false_block=paired.false_block,
        finding=finding,
    )


def _saves_by_silence(cheaper: Answers, dearer: Answers, limits: Limits) -> bool:
    """A review costs less than an error, so by cost alone a prompt whose replies cannot be read beats a poor one."""

    def gaps(answers: Answers) -> list[float]:
        tally = answers.tally
        unreadable = tally.verdict == answers.scale.outcomes.index(ERROR)
        return [tally.total(cells) / tally.total(tally.everything) for cells in (~answers.marks.decided, unreadable)]

    allowed = 1 - (limits.coverage or 0), 1 if limits.errors is None else limits.errors
    return any(own > max(other, most) for own, other, most in zip(gaps(cheaper), gaps(dearer), allowed, strict=True))
