"""What makes one judge better than another: a lower expected cost, within the limits of the role that is wanted."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from requal.config.policy import ROLES, Role
from requal.config.settings import Settings
from requal.measures.rates import at_threshold
from requal.records.tuning import Doubt
from requal.stats.costs import ItemCosts
from requal.stats.rates import Rate
from requal.stats.tally import Floats, Integers
from requal.tuning.cases import Answers, Cases

MOST_FALSE_BLOCKS = 0.10
"""Or the present judge's, if it blocks more."""
ROOM = 0.2
"""The one-sided level of the bound that must meet a limit in the search. The cheapest judge lies right at a limit,
where it would break it on half of all other samples, and a grant needs its whole interval to be within it."""


@dataclass(frozen=True)
class Candidate:
    config: dict[str, Any]
    """A judge's entry in requal.yaml, less its name."""
    description: str
    answer: Callable[[Cases], Answers]
    parts: int = 1
    """How many judges and choices it is made of."""


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    answers: Answers
    cost: float


class Objective:
    def __init__(self, settings: Settings, role: Role, present: str) -> None:
        self.costs, self._prices, self.present = settings.costs, settings.costs.model_dump(), present
        self._limits = [settings.policy.limits(each) for each in ROLES[: ROLES.index(role) + 1]]

    def limit(self, name: str) -> float | None:
        """The role's, or else that of the nearest role below it that has one."""
        return next((value for limits in self._limits[::-1] if (value := getattr(limits, name)) is not None), None)

    def item_costs(self, cases: Cases, outcome: Integers) -> ItemCosts:
        scale = cases.scale
        decided, passed = outcome < len(scale.decisions), outcome >= len(scale.failing)
        wrong = outcome != cases.label if scale.design == "pairwise" else passed == cases.failure
        return ItemCosts.of(decided, passed, wrong, cases.high_risk, **self._prices)

    def paid(self, cases: Cases, answers: Answers) -> Floats:
        return self.item_costs(cases, answers.outcome).paid

    def cost(self, cases: Cases, answers: Answers) -> float:
        return round(float(cases.weight @ self.paid(cases, answers) / cases.weight.sum()), 9)

    def best(self, cases: Cases, candidates: Iterable[Candidate]) -> Scored | None:
        """The cheapest within the limits, if it beats the present judge. Of equals, the least paid for and simplest."""
        to_beat, ranked = self.cost(cases, cases.answers[self.present]), []
        for candidate in candidates:
            if (cost := self.cost(cases, answers := candidate.answer(cases))) < to_beat:
                price = float(answers.price.sum())
                order = cost, math.inf if math.isnan(price) else price, float(answers.calls.sum()), candidate.parts
                ranked.append((order, candidate))
        for (cost, *_), candidate in sorted(ranked, key=lambda entry: entry[0]):
            if not self.broken_limit(cases, (answers := candidate.answer(cases)).outcome, with_room=True):
                return Scored(candidate, answers, cost)
        return None

    def broken_limit(self, cases: Cases, outcome: Integers, *, with_room: bool = False) -> Doubt | None:
        """Only coverage is asked of a candidate where the present judge lacks it too."""
        own, present = _rates(cases, outcome), _rates(cases, cases.answers[self.present].outcome)
        undecided = [
            None if (least := self.limit(name)) is None else 1 - least for name in ("coverage", "failures_decided")
        ]
        ceilings: dict[Doubt, float | None] = {
            "coverage": undecided[0],
            "false_block": MOST_FALSE_BLOCKS,
            "errors": self.limit("errors"),
            "failures_decided": undecided[1],
        }
        for name, most in ceilings.items():
            rate, usual = own.get(name), present.get(name)
            if most is None or rate is None:
                continue
            allowed = usual.value if usual and (name != "coverage" or usual.value <= most) else 0
            if rate.value > allowed + 1e-9 and (rate.upper(ROOM) if with_room else rate.value) > most + 1e-9:
                return name
        return None


def _rates(cases: Cases, outcome: Integers) -> dict[Doubt, Rate | None]:
    """Each as a share of what is unwanted, so that every limit is a ceiling."""
    tally, levels = cases.tally(outcome), len(cases.scale.decisions)
    undecided, everything = outcome >= levels, np.ones(len(cases), dtype=bool)
    rates: dict[Doubt, Rate | None] = {
        "coverage": tally.rate(undecided, everything),
        "errors": tally.rate(outcome > levels, everything),
    }
    if cases.scale.design != "pairwise":
        rates["false_block"] = tally.rate(at_threshold(tally, cases.scale).verdict == 0, ~cases.failure & ~undecided)
        rates["failures_decided"] = tally.rate(undecided, cases.failure)
    return rates
