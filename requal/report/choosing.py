"""Choosing among judges, once their roles are decided: the cheapest for each role, and whether the best is clear."""

from collections.abc import Iterator, Sequence

from requal.config.policy import ROLES
from requal.records.audit import Audit, JudgeSummary
from requal.records.design_figures import Cheapest, Choice, Usage


def advise(audit: Audit) -> None:
    """Complete the audit's choices. Its answers must be there, best first."""
    for choice in audit.choices:
        answers = [answer for answer in audit.answers if answer.criterion == choice.criterion]
        usage = {used.judge: used for used in audit.usage if used.criterion == choice.criterion}
        choice.cheapest = list(
            _cheapest([(answer.role, usage[answer.judge]) for answer in answers if answer.judge in usage])
        )
        if len(answers) > 1 and answers[0].role != "exploration":
            choice.caution = _caution(choice, answers[0], answers[1:])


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
    gap = f"the difference in items got right is {value:+.1f} points (95%: {lower:+.1f} to {upper:+.1f})"
    also = f" Nor is it of {', '.join(other.judge for other, _ in close[1:])}." if close[1:] else ""
    why = " It comes first for the higher role that it supports." if best.role != rival.role else ""
    return f"{best.judge} is not clearly ahead of {rival.judge}: on the same items, {gap}.{also}{why}"


def _lead(choice: Choice, judge: str, rival: str) -> list[float]:
    """In points: the lower bound, the estimate and the upper bound. Empty if the two were not compared."""
    return sorted(
        (100 if pair.first == judge else -100) * end + 0.0  # adding zero keeps "-0.0" out of the sentence
        for pair in choice.comparisons
        if {pair.first, pair.second} == {judge, rival}
        for end in (pair.right.lower, pair.right.value, pair.right.upper)
        if end is not None
    )
