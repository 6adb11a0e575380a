"""What to do next, the most useful first. No step quotes an item or a provider, so all of them may be published."""

from collections.abc import Iterator, Sequence

from requal.config.policy import ROLES
from requal.records.audit import Audit, JudgeSummary, RunAudit, RunSteps
from requal.report.answers import USES, listed_slices, unmet
from requal.report.forecasts import shortage
from requal.wording import as_clause, command_line


def next_steps(audit: Audit) -> list[str]:
    """Each is written to follow "Next:"."""
    best = list(audit.best.values())
    if isinstance(audit, RunAudit):
        return list(dict.fromkeys(_of_run(audit, best, audit.run_steps or RunSteps())))
    start = '"requal init DIR --from FILE"'
    winners = [answer for answer in best if ROLES.index(answer.role) >= ROLES.index("monitoring")]
    if len(winners) == 1:
        first = [f"to put {winners[0].judge} to work and test it for bias, start a project with {start}."]
    else:
        first = [f"to put these judges to work and test them for bias, start a project with {start}."] * bool(winners)
    steps = [*_error_steps(best), *_rubric_steps(audit, best), *first, *_rising_steps(audit, best, RunSteps())]
    return steps if winners else [*steps, f"to draw labels and improve a judge, start a project with {start}."]


def _of_run(audit: RunAudit, best: Sequence[JudgeSummary], of_run: RunSteps) -> Iterator[str]:
    """A judge that can track quality is worth using at once. Short of that, the evidence comes first."""
    ready = [answer for answer in best if ROLES.index(answer.fit_for) >= ROLES.index("monitoring")]
    if audit.gate_error:
        yield 'mend the fault that "requal status" shows, then run "requal run".'
        return
    yield from of_run.urgent
    yield from _error_steps(best)
    stopped = [answer for answer in audit.answers if answer.is_stopped]
    yield from _recovery_steps(audit, [answer for answer in stopped if not _has_stand_in(audit, answer)])
    if not of_run.urgent and any(remark.topic == "gate" for answer in best for remark in answer.remarks):
        yield 'run "requal run", as the gate no longer goes by what the last run found.'
    yield from _rubric_steps(audit, best)
    for answer in audit.answers:
        for remark in (remark for remark in answer.remarks if remark.topic == "approval"):
            approve = command_line("approve", judge=answer.judge, criterion=answer.criterion, by="NAME", reason="TEXT")
            reading = "read its disagreements and " * bool(remark.link)
            yield f"to let {_who(audit, answer)} decide what ships, {reading}approve it with {approve}."
    for answer in ready:
        yield _gate_step(audit, answer)
        yield from () if of_run.awaits_labels else _slice_steps(audit, answer)
    yield from _recovery_steps(audit, stopped)
    yield from of_run.later
    yield from _rising_steps(audit, best, of_run)
    yield from (_gate_step(audit, answer) for answer in best if answer.fit_for == "diagnostic")


def _error_steps(best: Sequence[JudgeSummary]) -> Iterator[str]:
    for answer in best:
        for remark in answer.remarks:
            if remark.topic == "common_error" and remark.remedy:
                yield f"get verdicts from {answer.judge}. {remark.remedy}"


def _recovery_steps(audit: RunAudit, stopped: Sequence[JudgeSummary]) -> Iterator[str]:
    """The way to win back a role that was taken away."""
    for answer in stopped:
        row = audit.authority_of(answer)
        state = row.next_state
        if state in ("version_changed", "policy_changed"):
            yield 'run "requal run", as a judge or the policy has changed since the last run.'
        elif state == "expired":
            yield 'renew the grants that have expired with "requal nightly".'
        elif not any(f" {answer.judge} " in step for step in (audit.run_steps.urgent if audit.run_steps else ())):
            remedy = next(remark.remedy or "" for remark in answer.remarks if remark.topic == "stopped")
            use = f" for {USES[row.next_role]}" if row.next_role and row.role != "exploration" else ""
            yield f"to use {_who(audit, answer)}{use} again, {as_clause(remedy)}."


def _has_stand_in(audit: RunAudit, stopped: JudgeSummary) -> bool:
    """Whether another judge may be used, and it takes more than a command to bring this one back."""
    best = audit.best[stopped.criterion]
    is_lasting = audit.authority_of(stopped).next_state in ("revoked", "suspended")
    return is_lasting and best is not stopped and ROLES.index(best.fit_for) >= ROLES.index("monitoring")


def _rubric_steps(audit: Audit, best: Sequence[JudgeSummary]) -> Iterator[str]:
    disputed = [answer.criterion for answer in best if any(remark.topic == "labellers" for remark in answer.remarks)]
    if not disputed:
        return
    which = disputed[0] if len(disputed) == 1 else f"{len(disputed)} criteria"
    opening = f"mend the rubric first, as the labellers barely agree on {which}: add rules and examples"
    if isinstance(audit, RunAudit):
        trial = '"requal sample --size 50 --annotator NAME --annotator OTHER --overlap 1"'
        yield f"{opening}, raise its version, and try it on two people with {trial}."
    else:
        yield f"{opening}, and have two people label 50 items by it before you label the rest."


def _gate_step(audit: RunAudit, answer: JudgeSummary) -> str:
    stopped = [other for other in audit.answers if other.is_stopped and other.criterion == answer.criterion]
    others = [other.judge for other in stopped if ROLES.index(other.fit_for) < ROLES.index(answer.fit_for)]
    instead = f" in place of {', '.join(others)}" if others else ""
    flags = ["--allow-synthetic"] * audit.authority_of(answer).synthetic
    gate = command_line("gate", *flags, judge=answer.judge, criterion=answer.criterion, role=answer.fit_for)
    return f"use {_who(audit, answer)}{instead} for {USES[answer.fit_for]}, and guard that in CI with {gate}."


def _slice_steps(audit: RunAudit, answer: JudgeSummary) -> Iterator[str]:
    """The gate answers for all items, while `score` wants the role on each slice too."""
    parts = [
        result.slice
        for result in audit.results
        if (result.judge, result.criterion) == (answer.judge, answer.criterion)
        if result.slice and result.labels_to_draw("monitoring")
    ]
    if parts:
        yield (
            f'to let "requal score" use {_who(audit, answer)} on {listed_slices(parts, audit.text_slices)}, where it '
            f"is not yet proven, label more items, which {command_line('sample', role='monitoring')} draws."
        )


def _rising_steps(audit: Audit, best: Sequence[JudgeSummary], of_run: RunSteps) -> Iterator[str]:
    """What would take each criterion's best judge to its next role."""
    for answer in best:
        pooled = audit.result(answer.judge, answer.criterion)
        needs, role = unmet(pooled), pooled.next_role
        if answer.is_stopped or role is None or not needs or not (remedy := needs[0].remedy):
            continue
        if needs[0].name in ("labellers", "graded") or any(r.topic == "common_error" for r in answer.remarks):
            continue  # Each has an earlier step of its own.
        if needs[0].name in ("doubtful", "unresolved") and any("labels adjudicate" in step for step in of_run.later):
            continue
        more, who = pooled.decisions[role].more_labels, _who(audit, answer)
        if pooled.supports[role] == "inconclusive" and of_run.awaits_labels:
            continue
        if more and needs[0].leaning != "failed":
            short = "" if "to the sources" in remedy else shortage(pooled, more)
            yield f"to learn if {who} is fit for {USES[role]}, {remedy}.{short}"
        elif "requal try" in remedy and not of_run.has_development_labels:
            drawing = '"requal sample --split development"'
            yield f"to make {who} fit for {USES[role]}, label items to improve it on with {drawing}. Then {remedy}."
        else:
            yield f"to make {who} fit for {USES[role]}, {remedy}."


def _who(audit: Audit, answer: JudgeSummary) -> str:
    return f"{answer.judge} on {answer.criterion}" if len(audit.criteria) > 1 else answer.judge
