"""Measuring the one best candidate on the half of the clusters that had no part in choosing it."""

import math
from collections.abc import Iterator

import numpy as np

from requal.measures.rates import slice_measures
from requal.records.base import Measure
from requal.records.tuning import Confirmation, Doubt, Performance
from requal.stats.costs import ItemCosts, cost_saving
from requal.tuning.cases import Answers, Cases
from requal.tuning.entries import without_keys
from requal.tuning.objective import Candidate, Objective


def confirm(objective: Objective, candidate: Candidate, searched: Cases, held_out: Cases) -> Confirmation:
    """The searched half counts only in the last check of the limits."""
    present, answers = held_out.answers[objective.present], candidate.answer(held_out)
    before, after = (objective.item_costs(held_out, each.outcome) for each in (present, answers))
    saving, *over_chance = (
        cost_saving(rival, after, held_out.weight, held_out.cluster)
        for rival in (before, *_lucky_rivals(objective, held_out, present, answers))
    )
    doubt: Doubt | None
    if saving is None or saving.lower <= 0:
        doubt = "unclear" if saving is None or saving.value > 0 else "no_saving"
    elif any(each is None or each.lower <= 0 for each in over_chance):
        doubt = "chance"
    else:
        doubt = objective.limits(searched + held_out)(np.r_[candidate.answer(searched).outcome, answers.outcome])
    return Confirmation(
        candidate=candidate.description,
        config=without_keys(candidate.config),
        before=_performance(objective, held_out, present),
        after=_performance(objective, held_out, answers),
        saving=Measure.of(saving, len(held_out), "too few clusters are held out"),
        doubt=doubt,
    )


def _lucky_rivals(objective: Objective, cases: Cases, present: Answers, answers: Answers) -> Iterator[ItemCosts]:
    """Judges that lower the cost with no more knowledge of the items. A candidate must beat these too.

    One gives the candidate's verdicts to items at random. The other is the present judge, with a random share of its
    decisions handed to a person, so that it decides as seldom as the candidate does.
    """
    shares = np.bincount(answers.outcome, cases.weight) / cases.weight.sum()
    always = [objective.item_costs(cases, np.full(len(cases), outcome)) for outcome in range(len(shares))]
    yield ItemCosts(shares @ [costs.paid for costs in always], shares @ [costs.at_stake for costs in always])

    before, after = (float(cases.weight @ (each.outcome < len(cases.scale.decisions))) for each in (present, answers))
    if after < before and objective.cost(cases, present) > objective.costs.review:
        kept, costs = after / before, objective.item_costs(cases, present.outcome)
        yield ItemCosts(*(kept * part + (1 - kept) * objective.costs.review for part in (costs.paid, costs.at_stake)))


def _performance(objective: Objective, cases: Cases, answers: Answers) -> Performance:
    measures = slice_measures(cases.tally(answers.outcome), cases.scale)
    calls, price = (
        round(1000 * float(np.average(used, weights=cases.weight)), 6) for used in (answers.calls, answers.price)
    )
    return Performance(
        expected_cost=objective.cost(cases, answers),
        **{name: measures[name] for name in ("false_pass", "false_block", "coverage")},
        agreement=measures.get("agreement_at_threshold", measures["agreement"]),
        calls_per_1000=calls,
        price_per_1000=None if math.isnan(price) else price,
    )
