"""An audit's figures put into words."""

from itertools import groupby
from typing import TypeVar

from requal.config.policy import ROLES, Policy
from requal.records.audit import Audit, JudgeSummary
from requal.records.decisions import Result
from requal.report.answers import answer_for
from requal.report.choosing import advise
from requal.report.figure_notes import background_notes, warning_notes
from requal.report.headlines import headlines
from requal.report.next_steps import next_steps

AnyAudit = TypeVar("AnyAudit", bound=Audit)


def explained(audit: AnyAudit, policy: Policy) -> AnyAudit:
    """The audit with its answers and policy filled in, and its notes added to."""
    audit.background += background_notes(audit)
    audit.notes += [*warning_notes(audit), *audit.background]
    audit.policy, audit.policy_hash = policy.model_dump(exclude_none=True), policy.hash
    return answered(audit)


def answered(audit: AnyAudit) -> AnyAudit:
    """The audit with all written afresh that depends on what the gate says: answers, headline, choices and steps."""
    subjects = [list(group) for _, group in groupby(audit.results, key=lambda part: (part.judge, part.criterion))]
    labelled = {parts[0].criterion for parts in subjects if parts[0].support.labelled}
    answers = [(answer_for(audit, parts), parts[0]) for parts in subjects if parts[0].criterion in labelled]
    places = {criterion: place for place, criterion in enumerate(audit.criteria)}
    answers.sort(key=lambda pair: (places[pair[0].criterion], _merit(*pair)))
    audit.answers = [answer for answer, _ in answers]
    audit.headline = headlines(audit)
    advise(audit)
    audit.next_steps = next_steps(audit)
    return audit


def _merit(answer: JudgeSummary, result: Result) -> tuple[int, bool, int, bool, float]:
    """Smaller is better: what it may be used for, what its figures support, whether the next role is open, kappa."""
    closed = result.next_role is not None and result.supports[result.next_role] == "not_qualified"
    kappa = result.kappa.value if result.kappa.value is not None else -2
    return -ROLES.index(answer.fit_for), answer.is_stopped, -ROLES.index(result.role), closed, -kappa
