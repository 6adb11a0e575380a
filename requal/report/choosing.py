"""Choosing among judges, once their roles are decided: the cheapest for each role, and whether the best is clear."""

from collections.abc import Iterator, Sequence
from typing import cast

from requal.config.policy import ROLES, Role
from requal.records.audit import Audit, JudgeSummary
from requal.records.design_figures import Cheapest, Choice, Usage
from requal.report.answers import USES

LEVEL = 2
"""In points. Two judges are about equally accurate when the whole interval of their gap lies within this."""


def advise(audit: Audit) -> None:
    """Complete the audit's choices. Its answers must be there, best first."""
    for choice in audit.choices:
        answers = [answer for answer in audit.answers if answer.criterion == choice.criterion]
        usage = {used.judge: used for used in audit.usage if used.criterion == choice.criterion}
        choice.cheapest = list(
            _cheapest([(answer.fit_for, usage[answer.judge]) for answer in answers if answer.judge in usage])
        )
        rivals = [answer for answer in answers[1:] if not answer.is_stopped]
        choice.caution = (
            _caution(choice, answers[0], rivals) if rivals and answers[0].fit_for != "exploration" else None
        )


def price_line(best: Cheapest) -> str | None:
    """No judge is called the cheapest unless every judge that is fit for the role has a price."""
    if best.cost_per_1000 is None:
        return None
    use, cost = USES[cast(Role, best.role)], f"{round(best.cost_per_1000, 4):,.12g} for 1,000 items"
    if best.unpriced:
        return f"For {use}, {best.judge} costs {cost}. No price is set for {', '.join(best.unpriced)}."
    return f"The cheapest judge for {use} is {best.judge}, at a cost of {cost}."


def _cheapest(judges: Sequence[tuple[str, Usage]]) -> Iterator[Cheapest]:
    """A judge without a price is never taken to be free. Among such judges, fewer calls count as cheaper."""
    for level, role in enumerate(ROLES[1:], start=1):
        if able := [used for reached, used in judges if reached in ROLES[level:]]:
            best = min(
                able, key=lambda used: (used.cost_per_1000 is None, used.cost_per_1000 or 0, used.calls_per_1000)
            )
            unpriced = [used.judge for used in able if used.cost_per_1000 is None and used is not best]
            yield Cheapest(role=role, unpriced=unpriced, **best.model_dump(exclude={"criterion"}))


def _caution(choice: Choice, best: JudgeSummary, others: Sequence[JudgeSummary]) -> str | None:
    leads = [(rival, _lead(choice, best.judge, rival.judge)) for rival in others]
    close = [(rival, lead) for rival, lead in leads if lead and lead[0] <= 0]
    if not close:
        return None
    rival, (lower, value, upper) = close[0]
    names = " or ".join(filter(None, (", ".join(other.judge for other, _ in close[:-1]), close[-1][0].judge)))
    gap = f"is right on {abs(value):.1f} more items in 100 than"
    if max(-lower, upper) <= LEVEL:
        told = f"it is about as accurate as {rival.judge}" if close[1:] else "they are about equally accurate"
    elif round(value, 1) == 0:
        told = "the labels are too few to tell them apart"
    else:
        told = f"it {gap} {rival.judge}" if value > 0 else f"{rival.judge} {gap} it"
        told += ", which may be chance" * (upper >= 0)
    why = " It comes first because it meets more of the requirements." if best.fit_for != rival.fit_for else ""
    return f"{best.judge} is not clearly ahead of {names}: {told}.{why}"


def _lead(choice: Choice, judge: str, rival: str) -> list[float]:
    """In points: the lower bound, the estimate and the upper bound. Empty if the two were not compared."""
    return sorted(
        (100 if pair.first == judge else -100) * end
        for pair in choice.comparisons
        if {pair.first, pair.second} == {judge, rival}
        for end in (pair.right.lower, pair.right.value, pair.right.upper)
        if end is not None
    )
