"""What makes one judge better than another: a lower expected cost, within the limits of the role that is wanted."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from requal.config.policy import ROLES, Role
from requal.config.settings import Settings
from requal.records.tuning import Doubt
from requal.scale import ERROR
from requal.stats.costs import ItemCosts
from requal.stats.rates import Rate
from requal.stats.tally import Floats, Integers, Mask
from requal.tuning.cases import Answers, Cases

MOST_FALSE_BLOCKS = 0.10
"""Or the present judge's, if it blocks more."""
ROOM = 0.2
"""The one-sided level of the bound that must meet a limit in the search. The cheapest judge lies right at a limit,
where it would break it on half of all other samples, and a grant needs its whole interval to be within it."""
WORTH_THE_RISK = 0.7
"""With few labels, one stray verdict takes that room away. So a candidate with less room is preferred if it costs
this share of the other, or less. The last check of the limits, on both halves, is the same for all."""
_ROUNDING = 1e-9

Reading = Callable[[Rate], float]


@dataclass(frozen=True)
class Candidate:
    config: dict[str, Any]
    """A judge's entry in requal.yaml, less its name."""
    description: str
    answer: Callable[[Cases], Answers]
    parts: int = 1
    """How many judges and choices it is made of."""
    built_on: Sequence[str] = ()
    """The judges whose replies it uses as they are."""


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

    def best(self, cases: Cases, candidates: Iterable[Candidate], *, lenient: bool = False) -> Scored | None:
        """The cheapest within the limits, if it beats the present judge. Of equals, the least paid for and simplest.

        `lenient` lets it be beyond a limit by what chance could explain. That is for a few candidates: of thousands,
        the cheapest would always lie there.
        """
        to_beat, ranked = self.cost(cases, cases.answers[self.present]), []
        for candidate in candidates:
            if (cost := self.cost(cases, answers := candidate.answer(cases))) < to_beat:
                price = float(answers.price.sum())
                order = cost, math.inf if math.isnan(price) else price, float(answers.calls.sum()), candidate.parts
                ranked.append((order, candidate))
        ranked.sort(key=lambda entry: entry[0])
        readings: list[Reading] = [lambda rate: rate.upper(ROOM), lambda rate: rate.value]
        readings += [lambda rate: rate.lower(ROOM)] * lenient
        chosen: Scored | None = None
        for reading in readings:
            broken_limit = self.limits(cases, reading)
            for (cost, *_), candidate in ranked:
                if chosen and cost >= WORTH_THE_RISK * chosen.cost:
                    break
                if not broken_limit((answers := candidate.answer(cases)).outcome):
                    chosen = Scored(candidate, answers, cost)
                    break
        return chosen

    def limits(self, cases: Cases, reading: Reading = lambda rate: rate.value) -> Callable[[Integers], Doubt | None]:
        """A function that names the limit which these outcomes break, if any.

        To do no worse than the present judge is enough, except where that lacks the role's coverage.
        """
        least = {name: self.limit(name) or 0 for name in ("coverage", "failures_decided")}
        most = {name: 1 - share for name, share in least.items()} | {"false_block": MOST_FALSE_BLOCKS}
        most["errors"] = 1 if (errors := self.limit("errors")) is None else errors
        usual = {name: rate.value for name, rate in _unwanted(cases, cases.answers[self.present].outcome)}
        if usual["coverage"] > most["coverage"]:
            del usual["coverage"]

        def broken(outcome: Integers) -> Doubt | None:
            for name, rate in _unwanted(cases, outcome):
                is_worse = rate.value > usual.get(name, 0) + _ROUNDING
                if is_worse and reading(rate) > most[name] + _ROUNDING:
                    return name
            return None

        return broken


def _unwanted(cases: Cases, outcome: Integers) -> Iterator[tuple[Doubt, Rate]]:
    """For each limit, the share that it keeps down, where there is one."""
    tally, scale = cases.tally(outcome), cases.scale
    undecided, everything = outcome >= len(scale.decisions), tally.everything
    shares: dict[Doubt, tuple[Mask, Mask]] = {
        "coverage": (undecided, everything),
        "false_block": (outcome < len(scale.failing), ~cases.failure & ~undecided),
        "errors": (outcome == scale.outcomes.index(ERROR), everything),
        "failures_decided": (undecided, cases.failure),
    }
    return ((name, rate) for name, cells in shares.items() if (rate := tally.rate(*cells)))
