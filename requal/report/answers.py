"""The answer in plain words: which judge, good for what, what holds it back, and what would settle it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from requal.config.policy import ROLES, Policy, Role
from requal.errors import quoted
from requal.records.audit import Audit, JudgeSummary, RunAudit
from requal.records.decisions import Result
from requal.records.figures import CommonError, Ranking
from requal.report.choosing import advise
from requal.report.forecasts import forecast_lines
from requal.stats.looks import FREE_TRIES
from requal.wording import counted, percent, slice_name

USES: dict[Role, str] = {
    "exploration": "looking at examples, never for a number",
    "diagnostic": "finding failures to read, not for tracking a rate",
    "monitoring": "tracking quality over time",
    "optimization": "ranking systems and training against",
    "release_blocking": "deciding what ships",
}
LISTED_SLICES = 4
LEADING_ERRORS = 3

AnyAudit = TypeVar("AnyAudit", bound=Audit)


def explained(audit: AnyAudit, policy: Policy) -> AnyAudit:
    """The audit with its headline, answers and policy filled in, and its notes added to."""
    rankings = {(ranking.judge, ranking.criterion): ranking for ranking in audit.rankings}
    subjects = [list(group) for _, group in groupby(audit.results, key=lambda part: (part.judge, part.criterion))]
    criteria = list(dict.fromkeys(result.criterion for result in audit.results))
    audit.headline += [error_headline(error, named=len(criteria) > 1) for error in audit.common_errors[:LEADING_ERRORS]]
    for criterion in criteria:
        judges = sorted((parts for parts in subjects if parts[0].criterion == criterion), key=lambda p: _merit(p[0]))
        if not judges[0][0].support.labelled:
            audit.headline.append(f"Nothing can be said about {criterion} until it has labels.")
        else:
            audit.headline.append(_headline([parts[0] for parts in judges], named=len(criteria) > 1))
            audit.answers += [
                _answer(parts, rankings.get((parts[0].judge, criterion)), audit.text_slices) for parts in judges
            ]
        prefix = f"{criterion}: " if len(criteria) > 1 else ""
        audit.notes += [prefix + note for note in _label_notes(audit, judges[0][0])]
    for answer in audit.answers:
        answer.details[:0] = _error_details(audit, answer)
        answer.details += _probe_details(audit, answer)
    audit.notes += _text_slice_notes(audit)
    advise(audit)
    audit.policy, audit.policy_hash = policy.model_dump(exclude_none=True), policy.hash
    return audit


def role_name(role: str) -> str:
    return role.replace("_", " ")


def error_headline(error: CommonError, *, named: bool) -> str:
    on = f" on {error.criterion}" if named else ""
    return (
        f"{error.judge} gives no verdict{on} for {error.errors:,} of {counted(error.replies, 'item')}: {error.reason}."
    )


def _merit(result: Result) -> tuple[int, bool, float]:
    """Smaller is better: the role, then whether the next one is still open, then kappa."""
    closed = result.next_role is not None and result.supports[result.next_role] == "not_qualified"
    return -ROLES.index(result.role), closed, -(result.kappa.value if result.kappa.value is not None else -2)


def _headline(judges: Sequence[Result], *, named: bool) -> str:
    best, on = judges[0], f" on {judges[0].criterion}" if named else ""
    if best.role == "exploration":
        yet = " yet" if any(judge.supports["diagnostic"] == "inconclusive" for judge in judges) else ""
        return f"No judge can be trusted{on}{yet}."
    opening = f"{best.judge} is the best judge{on}: its" if len(judges) > 1 else f"{best.judge}{on}: its"
    return f"{opening} figures support {role_name(best.role)} ({USES[best.role]})."


def _answer(parts: Sequence[Result], ranking: Ranking | None, texts: Sequence[str]) -> JudgeSummary:
    pooled, slices = parts[0], parts[1:]
    details = [
        *_held_back(pooled),
        *_verdict_details(pooled),
        *_ranking_details(ranking),
        *_slice_details(pooled, slices, texts),
    ]
    headline = f"supports {role_name(pooled.role)}{' only' if pooled.role == 'exploration' else ''}"
    if (rate := pooled.false_pass).value is not None:
        headline += f"; it passes {percent(rate.value)} of failures (at most {percent(rate.upper)})"
    elif (rate := pooled.agreement).value is not None:
        headline += f"; it agrees on {percent(rate.value)} (at least {percent(rate.lower)})"
    return JudgeSummary(
        judge=pooled.judge, criterion=pooled.criterion, role=pooled.role, headline=headline, details=details
    )


def holds_back(result: Result) -> str:
    """Why the result stops short of its next role; empty at the top."""
    if result.next_role is None:
        return ""
    decision = result.decisions[result.next_role]
    status = "failed" if decision.outcome == "not_qualified" else "undecided"
    return "; ".join([part.explanation for part in decision.requirements if part.status == status][:2])


def _held_back(result: Result) -> Iterator[str]:
    if (role := result.next_role) is None:
        return
    decision = result.decisions[role]
    opening = "Not for" if decision.outcome == "not_qualified" else "Not yet proven for"
    yield f"{opening} {role_name(role)}: {holds_back(result)}."
    if decision.forecast:
        yield " ".join(forecast_lines(decision.forecast))
    elif decision.more_labels:
        yield f"About {counted(decision.more_labels, 'more label')} would likely settle it."
    elif decision.outcome == "inconclusive" and any(p.leaning and not p.remedy for p in decision.requirements):
        yield "It is too close to the limit for labels to settle it."
    if any(decision.provisional for decision in result.decisions.values()):
        yield "The figures are provisional until the labelled failures have grown by half."


def _verdict_details(result: Result) -> Iterator[str]:
    if skipped := result.support.not_asked:
        yield f"It was not asked about {counted(skipped, 'labelled item')}, and its figures leave them out."
    if result.changed_verdicts:
        changed = f"{counted(result.changed_verdicts, 'verdict')} changed under this version"
        yield f'{changed}, and the worst of each counts. If the judge itself has changed, give it a new "version:".'


def _error_details(audit: Audit, answer: JudgeSummary) -> Iterator[str]:
    for error in audit.common_errors:
        if (error.judge, error.criterion) == (answer.judge, answer.criterion):
            yield f"For most items, {error.reason}. {error.remedy}"


def _probe_details(audit: Audit, answer: JudgeSummary) -> Iterator[str]:
    probes = [p for p in audit.probes if (p.judge, p.criterion) == (answer.judge, answer.criterion)]
    for probe in probes:
        if probe.outcome in ("flagged", "void", "errored") and not any(probe.reason in told for told in answer.details):
            yield f"The {role_name(probe.probe)} probe is {probe.outcome}: {probe.reason}."
    if any(probe.outcome != "skipped" for probe in probes):
        states = Counter("pending" if probe.pending else role_name(probe.outcome) for probe in probes)
        yield f"Probes: {', '.join(f'{n} {state}' for state, n in states.most_common())}."
    yield from (caution.reason for caution in audit.cautions if caution.judge == answer.judge)


def _ranking_details(ranking: Ranking | None) -> Iterator[str]:
    if ranking is None or not ranking.reversed:
        return
    reversals = f"It reverses {ranking.reversed} of {counted(ranking.pairs, 'pair')} of systems"
    rates = {system.system: system.by_labels for system in ranking.systems}
    if rates[ranking.top_by_judge] < rates[ranking.top_by_labels]:
        place = 1 + sum(rate > rates[ranking.top_by_judge] for rate in rates.values())
        winner = f"{ranking.top_by_judge}, number {place} by the labels, which put {ranking.top_by_labels} first"
        yield f"{reversals} and picks the wrong winner: {winner}."
    else:
        yield f"{reversals}."


def _slice_details(pooled: Result, slices: Sequence[Result], texts: Sequence[str]) -> Iterator[str]:
    level = ROLES.index(pooled.role)
    for role in reversed(ROLES[level + 1 :]):
        if better := _widest([part for part in slices if part.role == role]):
            yield f"It supports {role_name(role)} on {_listed(better, texts)} alone."
            break
    if unproven := _widest([part for part in slices if ROLES.index(part.role) < level]):
        yield f"{role_name(pooled.role).capitalize()} is not proven on {_listed(unproven, texts)}."


def _widest(parts: Sequence[Result]) -> list[Result]:
    return [part for part in parts if not any(other.slice.items() < part.slice.items() for other in parts)]


def _listed(parts: Sequence[Result], texts: Sequence[str]) -> str:
    names = dict.fromkeys(slice_name(part.slice, texts) for part in parts[:LISTED_SLICES])
    return ", ".join(names) + (f" and {len(parts) - len(names)} more" if len(parts) > len(names) else "")


def _tries_note(result: Result) -> str:
    tried = f"{result.tries} judge versions were tried on the labels of {result.criterion}, under any name"
    if result.tries > FREE_TRIES:
        factor = f"alpha times {FREE_TRIES}/{result.tries}"
        return f"{tried}. One may pass by luck, so a new grant needs tighter bounds ({factor})."
    return f"{tried}. Past {FREE_TRIES} a new grant needs tighter bounds, so tune on the development split."


def _text_slice_notes(audit: Audit) -> Iterator[str]:
    for name in audit.text_slices:
        note = f"The slice {quoted(name)} holds item text. With --public, and in Markdown, its values are withheld."
        yield f"{note} requal.lock names any that holds a grant." if isinstance(audit, RunAudit) else note


def _label_notes(audit: Audit, pooled: Result) -> Iterator[str]:
    support = pooled.support
    if support.unknown:
        yield f'{counted(support.unknown, "item")} labelled "cannot tell" enter no estimate.'
    if support.unresolved:
        yield f"{counted(support.unresolved, 'item')} on which the labellers disagree enter no estimate."
    if support.doubtful:
        doubtful = f"{counted(support.doubtful, 'item')} without a usable label may be the hard ones"
        yield f"{doubtful}, so a role also needs its limit met if each that the judge passed is a failure."
    if support.excluded:
        yield f"{counted(support.excluded, 'doubtful item')} excluded by a named person enter no estimate."
    if support.set_apart:
        yield f"{counted(support.set_apart, 'label')} enter no estimate, as a copy of the item is in development."
    if pooled.tries > 1:
        yield _tries_note(pooled)
    if support.stale:
        yield f"{counted(support.stale, 'stale label')} enter no estimate: the text or the rubric has changed since."
    if support.selection_unknown:
        unsampled = counted(support.selection_unknown, "label")
        yield f"Selection unknown for {unsampled}: the rates describe those items, and others only if they are alike."
    for labellers in audit.labellers:
        if labellers.criterion == pooled.criterion and (alpha := labellers.alpha).value is not None:
            yield f"The labellers' own agreement is alpha {alpha.value:.2f}, on {counted(alpha.denominator, 'item')}."
        if labellers.criterion == pooled.criterion and labellers.confounded:
            yield "Who labelled is confounded with which system was labelled, so a gap may be the labellers'."
