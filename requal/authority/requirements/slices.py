"""The requirements on the parts of the whole: its slices and its systems."""

from collections.abc import Iterator

from requal.authority.requirements.grounds import Grounds, finding
from requal.authority.requirements.rates import bounds
from requal.config.policy import Limits
from requal.records.decisions import Requirement, Result
from requal.records.figures import Figures
from requal.stats.rates import REPORTED_ALPHA
from requal.wording import counted, slice_name


def none_failed(grounds: Grounds) -> Iterator[Requirement]:
    labelled = [part for part in grounds.within if part.support.labelled]
    if not labelled:
        return
    alpha, texts = REPORTED_ALPHA / len(labelled), grounds.context.text_slices
    tested = Limits(false_pass=grounds.limits.false_pass, agreement=grounds.limits.agreement)
    failed = [
        (bound.faults[0].lower(alpha) - bound.faults[1], f"on {slice_name(part.slice, texts)} {bound.describe()}", part)
        for part in labelled
        for bound in bounds(part, tested)
        if bound.faults and bound.status(alpha, alpha) == "failed"
    ]
    if not failed:
        yield finding("met", "no slice has failed")
        return
    _, reason, worst = max(failed, key=lambda failure: failure[:2])
    yield finding("failed", reason, slice=None if worst.slice.keys() & set(texts) else worst.slice)


def all_qualified(grounds: Grounds) -> Iterator[Requirement]:
    short = [part for part in grounds.within if part.supports["release_blocking"] != "qualified"]
    if not short:
        return
    refused = [part for part in short if part.supports["release_blocking"] == "not_qualified"]
    named = ", ".join(dict.fromkeys(slice_name(p.slice, grounds.context.text_slices) for p in (refused or short)[:3]))
    reason = f"{counted(len(short), 'slice')} must qualify on evidence of their own, such as {named}"
    requirement = finding("failed" if refused else "undecided", reason)
    needs = [_spread(part, grounds.figures) for part in short]
    if not refused and all(needs):
        requirement.more_labels, requirement.leaning = max(needs), "met"
    yield requirement


def ranking(grounds: Grounds) -> Iterator[Requirement]:
    if (check := grounds.figures.ranking) and not grounds.context.recorded:
        yield finding(check.status, check.reason)


def _spread(part: Result, whole: Figures) -> int:
    """The labels to add to the whole for a slice to get the ones that it needs. 0 if that cannot be told."""
    decision = part.decisions["release_blocking"]
    more = 0 if decision.forecast and decision.forecast.chance is None else decision.more_labels or 0
    return round(more * whole.support.items / max(part.support.items, 1))
