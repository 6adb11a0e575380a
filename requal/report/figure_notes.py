"""What the reader must know of the labels behind an audit's figures."""

from collections.abc import Callable, Iterator

from requal.errors import quoted
from requal.records.audit import Audit, RunAudit
from requal.records.decisions import Result
from requal.report.cells import decimal
from requal.stats.looks import FREE_TRIES
from requal.wording import counted


def warning_notes(audit: Audit) -> Iterator[str]:
    """Those that may call for action."""
    yield from _by_criterion(audit, _warnings)
    for name in audit.text_slices:
        note = f"The slice {quoted(name)} holds item text. With --public, and in Markdown, its values are withheld."
        yield f"{note} requal.lock names any that holds a grant." if isinstance(audit, RunAudit) else note


def background_notes(audit: Audit) -> Iterator[str]:
    """Those that most audits have."""
    return _by_criterion(audit, _background)


def _by_criterion(audit: Audit, notes: Callable[[Audit, Result], Iterator[str]]) -> Iterator[str]:
    pooled = {result.criterion: result for result in reversed(audit.results) if not result.slice}
    for criterion in (criteria := audit.criteria):
        prefix = f"{criterion}: " if len(criteria) > 1 else ""
        yield from (prefix + note for note in notes(audit, pooled[criterion]))


def _warnings(audit: Audit, pooled: Result) -> Iterator[str]:
    support = pooled.support
    if support.excluded:
        yield f"The figures leave out {counted(support.excluded, 'doubtful item')} that a named person excluded."
    if support.set_apart:
        yield f"The figures leave out {counted(support.set_apart, 'label')}, as a copy of the item is in development."
    if pooled.tries > FREE_TRIES:
        stricter = f"the chance of a lucky pass is cut to {FREE_TRIES}/{pooled.tries} of the usual"
        yield f"{_tried(pooled)}. One may pass by luck, so a new grant needs tighter bounds: {stricter}."
    if support.stale:
        yield (
            f"The figures leave out {counted(support.stale, 'stale label')}: the text or the rubric has changed. "
            'If an edit of the rubric changed no right answer, "labels_from" there keeps its labels.'
        )
    if any(group.criterion == pooled.criterion and group.confounded for group in audit.labellers):
        yield "Who labelled is confounded with which system was labelled, so a gap may be the labellers'."


def _background(audit: Audit, pooled: Result) -> Iterator[str]:
    support = pooled.support
    if support.unknown:
        yield f'The figures leave out {counted(support.unknown, "item")} labelled "cannot tell".'
    if support.unresolved:
        yield f"The figures leave out {counted(support.unresolved, 'item')} on which the labellers disagree."
    if support.doubtful:
        doubtful = f"{counted(support.doubtful, 'item')} without a usable label may be the hard ones"
        yield f"{doubtful}, so a role also needs its limit met if each that the judge passed is a failure."
    if 1 < pooled.tries <= FREE_TRIES:
        yield f"{_tried(pooled)}. Past {FREE_TRIES} a new grant needs tighter bounds, so tune on the development split."
    if support.selection_unknown:
        unsampled = counted(support.selection_unknown, "label")
        yield f"Selection unknown for {unsampled}: the rates describe those items, and others only if they are alike."
    for group in audit.labellers:
        if group.criterion == pooled.criterion and (alpha := group.alpha).value is not None:
            measured = f"{decimal(alpha.value)}, where 1 is perfect, on {counted(alpha.denominator, 'item')}"
            yield f"The labellers' own agreement beyond chance (Krippendorff's alpha) is {measured}."


def _tried(result: Result) -> str:
    return f"{result.tries} judge versions were tried on the labels of {result.criterion}, under any name"
