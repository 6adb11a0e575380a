"""The first lines of an audit: what may be used today, and what may be used no longer."""

from collections.abc import Iterator, Sequence

from requal.config.policy import ROLES, Role
from requal.records.audit import Audit, JudgeSummary, RunAudit
from requal.report.answers import LEADING_ERRORS, USES, error_headline, role_name
from requal.wording import slice_name

MOST_LOSSES = 5


def headlines(audit: Audit) -> list[str]:
    """The audit's answers must be there, best first."""
    named, best = len(audit.criteria) > 1, list(audit.best.values())
    errors = [error_headline(error, named=named) for error in audit.common_errors[:LEADING_ERRORS]]
    verdicts = [_verdict(audit, best)] if audit.criteria else []
    losses = list(_losses(audit, named=named)) if isinstance(audit, RunAudit) else []
    if len(losses) > MOST_LOSSES:
        losses[MOST_LOSSES:] = [f'{len(losses) - MOST_LOSSES:,} more roles are lost or ending: see "requal status".']
    if any(answer.fit_for != "exploration" for answer in best):
        return [*verdicts, *losses, *errors]
    return [*errors, *verdicts, *losses]


def _verdict(audit: Audit, best: Sequence[JudgeSummary]) -> str:
    total, able = len(audit.criteria), [answer for answer in best if answer.fit_for != "exploration"]
    if not best:
        what = f"{audit.criteria[0]} until it has" if total == 1 else f"the {total} criteria until they have"
        return f"Nothing can be said about {what} labels."
    if not able:
        return _none_able(audit, f" on any of the {total} criteria" if total > 1 else "")
    every = "both criteria" if total == 2 else f"all {total} criteria"
    first, share = able[0], f"{len(able)} of the {total} criteria" if len(able) < total else every
    use = f"{USES[first.fit_for]} ({role_name(first.fit_for)})"
    if not isinstance(audit, RunAudit):
        if total > 1:
            return f"The figures support a judge on {share}."
        opening = f"{first.judge} is the best judge" if len(audit.answers) > 1 else f"The judge {first.judge}"
        return f"{opening}: its figures support {use}."
    said = (
        f"A judge may be used today on {share}" if total > 1 else f"The judge {first.judge} may be used today for {use}"
    )
    is_trial = any(audit.authority_of(answer).synthetic for answer in able)
    return f"{said}, but only as a trial, since the data is synthetic." if is_trial else f"{said}."


def _none_able(audit: Audit, on: str) -> str:
    if any(answer.role != "exploration" or answer.is_stopped for answer in audit.answers):
        return f"No judge may be used today{on}."
    is_open = any(r.supports["diagnostic"] == "inconclusive" for r in audit.results if not r.slice)
    return f"No judge can be trusted{on}{' yet' if is_open else ''}."


def _losses(audit: RunAudit, *, named: bool) -> Iterator[str]:
    """What was taken back, once for all the criteria on which it was taken for the same reason."""
    if audit.gate_error:
        yield 'The gate refuses every judge, as it cannot read the project. "requal status" shows the fault.'
    stops: dict[tuple[str, str, str], list[str]] = {}
    for judge, criterion, role, where, reason in _stops(audit):
        use = "" if role == ROLES[1] else f" for {USES[role]}"
        stops.setdefault((judge, use + where, reason.rstrip(".")), []).append(criterion)
    for (judge, use, reason), criteria in stops.items():
        yield f"Do not use {judge}{f' on {_and(criteria)}' if named else ''}{use}: {reason}."
    yield from dict.fromkeys(row.member_warning for row in audit.authority if row.revoked_members)
    told = {(answer.judge, answer.criterion) for answer in audit.answers if answer.is_stopped}
    for alert in audit.alerts:
        if alert.event != "run.failed" and (alert.judge, alert.criterion) not in told:
            yield alert.text


def _stops(audit: RunAudit) -> Iterator[tuple[str, str, Role, str, str]]:
    """Each with its judge, criterion, lowest role, slice and reason."""
    for act in audit.revocations:
        where = f" where {slice_name(act.slice, audit.text_slices)}" if act.slice else ""
        yield act.judge, act.criterion, act.role, where, act.describe()
    for row in (audit.authority_of(answer) for answer in audit.answers if answer.is_stopped):
        if row.next_role and row.next_state != "revoked":
            yield row.judge, row.criterion, row.next_role, "", row.holds_back


def _and(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
