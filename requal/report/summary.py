"""What the page, the Markdown and the notebook all open with: who may be used for what, and what to do next."""

import shlex
from collections.abc import Iterator

from requal.records.audit import Audit, RunAudit
from requal.records.grants import Standing
from requal.report.answers import holds_back, role_name
from requal.report.outline import JudgeOutline, entries
from requal.wording import counted

MOST_ALERTS = 5


def cautions(audit: Audit) -> Iterator[str]:
    """What a reader must not miss, however little they read."""
    if not isinstance(audit, RunAudit):
        yield "A comparison grants nothing, and cannot know who made the labels."
        return
    yield from [alert.text for alert in audit.alerts if alert.event != "run.failed"][:MOST_ALERTS]
    if audit.status == "incomplete":
        yield "This run did not finish, so some evidence is missing."
    if audit.status == "awaiting_labels":
        yield "This run is waiting for labels."
    if audit.synthetic:
        yield "The data is synthetic, so it says nothing of real traffic."


def standing(grant: Standing) -> str:
    """Figures can support a role whose grant is suspended, so this is shown wherever the role is."""
    until = f" until {grant.expires:%Y-%m-%d}" if grant.state == "live" and grant.expires else ""
    return f"{role_name(grant.role)} {'granted' if grant.state == 'live' else role_name(grant.state)}{until}"


def next_steps(audit: Audit) -> list[str]:
    """The run's own steps; failing those, what follows from the best judge of each criterion."""
    if isinstance(audit, RunAudit) and audit.next_steps:
        return audit.next_steps
    best: dict[str, JudgeOutline] = {}
    for entry in entries(audit):
        best.setdefault(entry.pooled.criterion, entry)
    steps = [step for entry in best.values() for step in _steps_for(entry, audit, named=len(best) > 1)]
    if not isinstance(audit, RunAudit):
        steps.append('to probe judges and grant them a role, start a project with "requal init DIR --from FILE".')
    return steps


def as_sentence(step: str, audit: Audit) -> str:
    """Steps are written to follow "Next:". A judge's name keeps its case."""
    return step if any(step.startswith(f"{answer.judge} ") for answer in audit.answers) else step[:1].upper() + step[1:]


def _steps_for(entry: JudgeOutline, audit: Audit, *, named: bool) -> Iterator[str]:
    pooled, role = entry.pooled, entry.pooled.next_role
    who = f"{entry.judge} on {pooled.criterion}" if named else entry.judge
    if isinstance(audit, RunAudit) and (live := [grant for grant in entry.grants if grant.state == "live"]):
        words = ["requal", "gate", "--judge", entry.judge, "--criterion", pooled.criterion, "--role", live[0].role]
        yield f'check {who} in CI with "{shlex.join(words + ["--allow-synthetic"] * audit.synthetic)}".'
    if role is None:
        return
    decision = pooled.decisions[role]
    failed = {part.name for part in decision.requirements if part.status == "failed"}
    if decision.more_labels:
        yield f"add about {counted(decision.more_labels, 'label')} toward {role_name(role)} for {who}."
    elif "labellers" in failed:
        yield f"tighten the rubric of {pooled.criterion} until the labellers agree, then label again."
    elif failed and all(name.endswith("_probe") for name in failed):
        yield f"for {role_name(role)}, mend what the probes found in {who}."
    elif failed - {"probes"}:
        yield f"for {role_name(role)}, improve {who} or try another judge: start from its disagreements."
    elif not failed:
        yield f"see what {who} still needs for {role_name(role)}: {holds_back(pooled)}."
