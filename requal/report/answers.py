"""One judge in plain words: what it may be used for, what holds it back, and what would mend that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from requal.config.policy import ROLES, Role
from requal.records.audit import Audit, JudgeSummary, Remark, RunAudit
from requal.records.authority import STOPPED, Authority
from requal.records.decisions import Requirement, Result
from requal.records.figures import CommonError, Slice
from requal.report import links
from requal.report.cells import decimal
from requal.report.forecasts import forecast_lines, shortage
from requal.report.outline import gated
from requal.wording import capitalised, command_line, counted, percent, slice_name

USES: dict[Role, str] = {
    "exploration": "looking at examples only",
    "diagnostic": "finding problems to read",
    "monitoring": "tracking quality over time",
    "optimization": "comparing and tuning systems",
    "release_blocking": "deciding what ships",
}
UNPROVEN = "Not yet proven for"
LISTED_SLICES = 4
LEADING_ERRORS = 3
PLAIN_MISTAKES = 0.25

_ITEM_KINDS: dict[str, links.KindFilter | None] = {
    **dict.fromkeys(("false_pass", "copies", "never_shown", "former_items", "selection"), "false_pass"),
    **dict.fromkeys(("coverage", "failures_decided"), "undecided"),
    **dict.fromkeys(("agreement", "kappa", "slices", "ranking", "every_slice", "other_order")),
    "false_block": "false_block",
    "errors": "error",
}
"""The disagreements behind each requirement that has any."""
_MEASURES = ("labels", "false_pass", "false_block", "agreement", "coverage", "kappa")
_PROBE_TALLY = {
    "flagged": "found a fault",
    "within_threshold": "found no fault",
    "skipped": "did not apply",
}


def role_name(role: str) -> str:
    return role.replace("_", " ")


def error_headline(error: CommonError, *, named: bool) -> str:
    on = f" on {error.criterion}" if named else ""
    return (
        f"{error.judge} gives no verdict{on} for {error.errors:,} of {counted(error.replies, 'item')}: {error.reason}."
    )


def answer_for(audit: Audit, parts: Sequence[Result]) -> JudgeSummary:
    """`parts` are one judge's results on one criterion, the pooled one first."""
    pooled = parts[0]
    answer = JudgeSummary(
        judge=pooled.judge, criterion=pooled.criterion, role=pooled.role, headline=_figures(pooled), details=[]
    )
    slices: list[tuple[Slice, Role]] = [(part.slice, part.role) for part in parts[1:]]
    refusals: list[Remark] = []
    if isinstance(audit, RunAudit):
        rows = [row for row in audit.authority if (row.judge, row.criterion) == (pooled.judge, pooled.criterion)]
        answer.usable_for = rows[0].role if rows else "exploration"
        slices = [(row.slice, row.role) for row in rows[1:]]
        refusals = list(_gate_remarks(pooled, rows[0] if rows else None))
    evidence = list(_held_back(pooled))
    for remark in evidence if refusals else ():  # It is the gate that stands in the way, before any figure does.
        remark.leading = False
    answer.remarks = [
        *_error_remarks(audit, pooled),
        *refusals,
        *evidence,
        *_verdict_remarks(pooled),
        *_ranking_remarks(audit, pooled),
        *_slice_remarks(audit, answer, slices),
        *_probe_remarks(audit, pooled, {remark.topic for remark in evidence}),
    ]
    answer.details = [" ".join(filter(None, (remark.text, remedy))) for remark, remedy in with_remedies(answer.remarks)]
    return answer


def with_remedies(remarks: Sequence[Remark]) -> Iterator[tuple[Remark, str | None]]:
    """Each with its remedy, which is told once where neighbours share it."""
    for remark, following in zip_longest(remarks, remarks[1:]):
        yield remark, None if following and following.remedy == remark.remedy else remark.remedy


def unmet(result: Result) -> list[Requirement]:
    """What chiefly keeps the result from its next role. Labellers who disagree make all its other figures moot."""
    if result.next_role is None:
        return []
    decision = result.decisions[result.next_role]
    status = "failed" if decision.outcome == "not_qualified" else "undecided"
    parts = [part for part in decision.requirements if part.status == status]
    return [part for part in parts if part.name == "labellers"] or parts[:2]


def holds_back(result: Result) -> str:
    """Why the result stops short of its next role, and the remedy; empty at the top."""
    parts = unmet(result)
    return "; ".join([*(part.reason for part in parts), *dict.fromkeys(part.remedy for part in parts if part.remedy)])


def gate_refusal(answer: JudgeSummary) -> str | None:
    """Why the gate allows less than the figures would."""
    return next((remark.text for remark in answer.remarks if remark.topic in ("stopped", "approval", "gate")), None)


def items_link(result: Result, requirement: Requirement) -> links.Link | None:
    """Where the report shows the items behind a requirement."""
    name = "drift_probe" if requirement.name == "steadiness" else requirement.name
    if name.endswith("_probe"):
        return links.probe(result.judge, result.criterion, name.removesuffix("_probe"))
    if name in ("labellers", "unresolved", "doubtful", "exclusions"):
        return links.Link("#labellers")
    if name not in _ITEM_KINDS:
        return None
    kind = None if result.design == "pairwise" and _ITEM_KINDS[name] == "false_pass" else _ITEM_KINDS[name]
    kinds = ("abstained", "error") if kind == "undecided" else (kind,)
    counts = [count.items for name, count in result.differing.items() if kind is None or name in kinds]
    has_items = any(counts) or "differing" not in result.model_fields_set  # An older requal did not count them.
    return links.disagreements(result.judge, result.criterion, kind, requirement.slice) if has_items else None


def _figures(pooled: Result) -> str:
    headline = f"supports {role_name(pooled.role)}{' only' if pooled.role == 'exploration' else ''}"
    if (rate := pooled.false_pass).value is not None:
        bound = f" (at most {percent(rate.upper)})" if rate.value < 1 else ""
        return f"{headline}; it passes {percent(rate.value)} of failures{bound}"
    if (rate := pooled.agreement).value is not None:
        return f"{headline}; it agrees on {percent(rate.value)} (at least {percent(rate.lower)})"
    return headline


def _gate_remarks(pooled: Result, row: Authority | None) -> Iterator[Remark]:
    """Where the gate allows less than the figures would, or has taken a role back."""
    if row is None:
        text = "The gate does not answer for it, as it has left requal.yaml or the project cannot be read."
        yield Remark(topic="gate", text=text, remedy='Run "requal run".', leading=True)
        return
    if row.next_role is None:
        return
    use, is_supported = USES[row.next_role], pooled.supports[row.next_role] == "qualified"
    if row.next_state == "awaiting_approval":
        approve = command_line("approve", judge=row.judge, criterion=row.criterion, by="NAME", reason="TEXT")
        text, remedy = f"It is good enough for {use}, once a named person approves.", f"Approve it with {approve}."
        link = (
            links.disagreements(row.judge, row.criterion) if any(c.items for c in pooled.differing.values()) else None
        )
        yield Remark(topic="approval", text=text, remedy=remedy, link=link, leading=True)
    elif row.next_state in STOPPED and (is_supported or row.next_state != "version_changed"):
        text = f"Do not use it{'' if row.role == 'exploration' else f' for {use}'}: {row.holds_back.rstrip('.')}."
        yield Remark(topic="stopped", text=text, remedy=_way_back(pooled, row), leading=True)
    elif is_supported or row.next_state == "version_changed":
        text = f"The gate refuses it for {use}: {row.holds_back.rstrip('.')}."
        yield Remark(topic="gate", text=text, remedy='Run "requal run" to decide on it again.', leading=True)


def _way_back(pooled: Result, row: Authority) -> str:
    if row.next_state == "revoked":
        trying = command_line("try", judge=row.judge)
        return f'Mend what it was revoked for, check that with {trying}, and qualify the new version with "requal run".'
    if row.next_state == "expired":
        return 'Renew it with "requal nightly".'
    if row.next_state == "suspended":
        remedy = next((part.remedy for part in unmet(pooled) if pooled.next_role == row.next_role), None)
        return _sentence(remedy) or 'Mend that, then run "requal nightly" to check it again.'
    return 'Measure it again with "requal run".'


def _held_back(result: Result) -> Iterator[Remark]:
    if (role := result.next_role) is None:
        return
    decision = result.decisions[role]
    opening = f"{'Not for' if decision.outcome == 'not_qualified' else UNPROVEN} {USES[role]}: "
    for place, part in enumerate(unmet(result)):
        reason = capitalised(part.reason) if place else opening + _plainly(result, part)
        text, link = f"{reason}.", items_link(result, part)
        yield Remark(topic=part.name, text=text, remedy=_sentence(part.remedy), link=link, leading=True)
    if forecast := decision.forecast:
        most = max(forecast.next_labels or 0, forecast.even_odds or 0, forecast.four_in_five or 0)
        text = " ".join(forecast_lines(forecast)) + (shortage(result, most) if most else "")
        yield Remark(topic="forecast", text=text, leading=True)
    elif decision.more_labels:
        text = f"About {counted(decision.more_labels, 'more label')} would likely settle it."
        yield Remark(topic="forecast", text=text + shortage(result, decision.more_labels), leading=True)
    elif decision.outcome == "inconclusive" and any(p.leaning and p.name in _MEASURES for p in decision.requirements):
        yield Remark(topic="forecast", text="It is too close to the limit for labels to settle it.", leading=True)
    if any(decision.provisional for decision in result.decisions.values()):
        text = "The figures are provisional until the labelled failures have grown by half."
        yield Remark(topic="provisional", text=text)


def _plainly(result: Result, requirement: Requirement) -> str:
    """A low kappa is told by the mistakes that cause it, where those are plain to see."""
    passes, blocks = result.false_pass.value or 0, result.false_block.value or 0
    mistakes = [f"passes {percent(passes)} of failures"] * (passes > PLAIN_MISTAKES)
    mistakes += [f"fails {percent(blocks)} of good items"] * (blocks > PLAIN_MISTAKES)
    if (requirement.name, requirement.status) != ("kappa", "failed") or not mistakes:
        return requirement.reason
    kappa = f"{decimal(gated(result, 'kappa').value)} (needs {requirement.limit:g})"
    return f"it {' and '.join(mistakes)}, so its agreement beyond chance is only {kappa}"


def _verdict_remarks(result: Result) -> Iterator[Remark]:
    if skipped := result.support.not_asked:
        text = f"It was not asked about {counted(skipped, 'labelled item')}, and its figures leave them out."
        yield Remark(topic="not_asked", text=text, leading=True)
    if result.changed_verdicts:
        text = (
            f"{counted(result.changed_verdicts, 'verdict')} changed under this version, and the worst of each counts."
        )
        remedy = 'If the judge itself has changed, give it a new "version:".'
        yield Remark(topic="changed_verdicts", text=text, remedy=remedy, leading=True)


def _error_remarks(audit: Audit, pooled: Result) -> Iterator[Remark]:
    for error in audit.common_errors:
        if (error.judge, error.criterion) == (pooled.judge, pooled.criterion):
            text, link = f"For most items, {error.reason}.", links.disagreements(error.judge, error.criterion, "error")
            yield Remark(topic="common_error", text=text, remedy=error.remedy, link=link, leading=True)


def _probe_remarks(audit: Audit, pooled: Result, told: set[str]) -> Iterator[Remark]:
    probes = [p for p in audit.probes if (p.judge, p.criterion) == (pooled.judge, pooled.criterion)]
    for probe in probes:
        if probe.outcome in ("flagged", "void", "errored") and (topic := f"{probe.probe}_probe") not in told:
            link = links.probe(probe.judge, probe.criterion, probe.probe)
            yield Remark(topic=topic, text=f"{capitalised(probe.finding)}.", remedy=probe.remedy, link=link)
    if any(probe.outcome != "skipped" for probe in probes):
        states = Counter(
            "have not finished" if p.pending else _PROBE_TALLY.get(p.outcome, "could not tell") for p in probes
        )
        tally = ", ".join(f"{n} {state}" for state, n in states.most_common())
        yield Remark(topic="probe_tally", text=f"Of {counted(len(probes), 'test')} for bias and instability, {tally}.")
    yield from (Remark(topic=each.kind, text=each.reason) for each in audit.cautions if each.judge == pooled.judge)


def _ranking_remarks(audit: Audit, pooled: Result) -> Iterator[Remark]:
    for ranking in audit.rankings:
        if (ranking.judge, ranking.criterion) != (pooled.judge, pooled.criterion) or not ranking.reversed:
            continue
        reversals = f"It reverses {ranking.reversed} of {counted(ranking.pairs, 'pair')} of systems"
        rates, top = {system.system: system.by_labels for system in ranking.systems}, ranking.top_by_judge
        if rates[top] < rates[ranking.top_by_labels]:
            place = 1 + sum(rate > rates[top] for rate in rates.values())
            winner = f"{top}, number {place} by the labels, which put {ranking.top_by_labels} first"
            text = f"{reversals} and picks the wrong winner: {winner}."
            link = links.disagreements(pooled.judge, pooled.criterion, part={"system": top})
            yield Remark(topic="reversals", text=text, link=link, leading=pooled.role != "exploration")
        else:
            yield Remark(topic="reversals", text=f"{reversals}.", link="#rankings")


def _slice_remarks(audit: Audit, answer: JudgeSummary, slices: Sequence[tuple[Slice, Role]]) -> Iterator[Remark]:
    level, texts = ROLES.index(answer.fit_for), audit.text_slices
    for role in reversed(ROLES[level + 1 :]):
        if better := _widest([part for part, reached in slices if reached == role]):
            verb = "may be used for" if isinstance(audit, RunAudit) else "is good enough for"
            text = f"On {listed_slices(better, texts)} alone, it {verb} {USES[role]}."
            yield Remark(topic="better_slices", text=text, link="#slices")
            break
    if unproven := _widest([part for part, reached in slices if ROLES.index(reached) < level]):
        text = f"{role_name(answer.fit_for).capitalize()} is not proven on {listed_slices(unproven, texts)}."
        is_one = len(unproven) == 1 and not unproven[0].keys() & set(texts)
        link = links.disagreements(answer.judge, answer.criterion, part=unproven[0]) if is_one else "#slices"
        yield Remark(topic="unproven_slices", text=text, link=link)


def _widest(parts: Sequence[Slice]) -> list[Slice]:
    return [part for part in parts if not any(other.items() < part.items() for other in parts)]


def listed_slices(parts: Sequence[Slice], texts: Sequence[str]) -> str:
    names = dict.fromkeys(slice_name(part, texts) for part in parts[:LISTED_SLICES])
    return ", ".join(names) + (f" and {len(parts) - len(names)} more" if len(parts) > len(names) else "")


def _sentence(clause: str | None) -> str | None:
    return clause and f"{capitalised(clause)}."
