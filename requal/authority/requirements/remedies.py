"""What would lift a requirement that is failed or undecided, where its rule has no remedy of its own."""

from requal.authority.requirements.grounds import Grounds
from requal.records.decisions import Requirement
from requal.wording import command_line

BY_NAME = {
    "graded": 'run "requal run" again, which makes only the calls that are missing',
    "labellers": "add rules and examples to the rubric until two labellers agree on a small trial, then label again",
    "label_kind": 'have people label a sample, which "requal sample" draws',
    "design": 'to decide what ships, add a criterion that passes or fails one answer ("design: pointwise")',
    "blind": 'label a new sample from "requal sample", or set "blind: true" on labels made without seeing a verdict',
    "probes": "list it in requal.yaml as a model or a Python function, so that it can be asked again",
}
ABOUT_LABELS = ("labels", "look")
"""No change to a judge would meet these."""


def remedy_for(requirement: Requirement, grounds: Grounds) -> str:
    if requirement.name in BY_NAME:
        return BY_NAME[requirement.name]
    if requirement.status == "failed" or requirement.leaning == "failed":
        return _mend(requirement, grounds)
    is_too_close = requirement.leaning and not requirement.more_labels and requirement.name not in ABOUT_LABELS
    return _mend(requirement, grounds) if is_too_close else _add_labels(grounds)


def _mend(requirement: Requirement, grounds: Grounds) -> str:
    judge, context = grounds.figures.judge, grounds.context
    if context.verified:
        return 'mend the check under "verify" in the rubric, as a program answers this criterion'
    if context.recorded:
        where = "the items without a verdict" if requirement.name in ("errors", "coverage") else "its disagreements"
        version = ' under a new "version"' if grounds.figures.judge_version else ""
        mending = f"read {where}, mend the judge, and record its verdicts again{version}"
        tuning = f"let {command_line('tune', judge=judge)} look for a better use of the verdicts that you have, or "
        return tuning * context.recombinable + mending
    trying = command_line("try", judge=judge)
    if requirement.name == "errors":
        return f'see the errors with {trying}, mend their cause, and run "requal run --retry-errors"'
    aim = {"role": grounds.role} if grounds.role in ("optimization", "release_blocking") else {}
    return (
        f"see its mistakes with {trying}, or let {command_line('tune', judge=judge, **aim)} look for a better version"
    )


def _add_labels(grounds: Grounds) -> str:
    figures = grounds.figures
    if figures.judge_version is None:  # a table, with no project behind it
        return "label more rows, chosen at random"
    if not figures.slice and figures.support.labelled + figures.support.doubtful >= figures.support.items:
        return 'add items to the sources, as all that are there have labels, then run "requal sample"'
    return f"label more items, which {command_line('sample', role=grounds.role)} draws"
