"""The result in sentences and tables, the same on the terminal, in Markdown and in HTML."""

from collections.abc import Iterator
from dataclasses import dataclass

from requal.commands.score.scores import Scores, SystemScore
from requal.records.base import Measure
from requal.report.cells import estimate, points, span
from requal.wording import command_line, counted, percent, slice_name

LISTED_REFUSALS = 10
LISTED_SLICES = 30


@dataclass(frozen=True)
class TextTable:
    headings: list[str]
    rows: list[list[str]]


def headline(scores: Scores) -> Iterator[str]:
    if scores.refused:
        yield f"Refused: {scores.judge} does not hold {scores.role} on {scores.criterion}. Nothing was scored."
        return
    checks: dict[str, list[str]] = {"failed": [], "undecided": [], "met": []}
    if scores.drop:
        checks[scores.drop].append(_drop(scores))
    if statuses := {system.min_pass for system in scores.systems} - {None}:
        status, least = next(name for name in checks if name in statuses), percent(scores.min_pass)
        checks[status].append(
            {
                "met": f"every pass rate is at least {least}.",
                "failed": f"a pass rate is below {least}.",
                "undecided": f"an interval includes {least}. More outputs would narrow it.",
            }[status]
        )
    for outcome, opening in zip(checks, ("Failed", "Inconclusive", "Passed"), strict=True):
        yield from (f"{opening}: {sentence}" for sentence in checks[outcome])
    if scores.comparisons:
        yield _change(scores)
    elif scores.status == "scored":
        graded = sum(system.items - system.unproven for system in scores.systems)
        yield f"{scores.judge} graded {graded:,} on {scores.criterion}."


def details(scores: Scores) -> Iterator[str]:
    if scores.refused:
        yield from (f"  {slice_name(part.slice)}: {part.reason}." for part in scores.refused[:LISTED_REFUSALS])
        if more := len(scores.refused[LISTED_REFUSALS:]):
            yield f"  And {more} more slices, which --json lists."
        if all(part.slice for part in scores.refused) and not scores.unproven:
            yield "Add --proven-only to score any other slices, and count these items as undecided."
        if any(part.state == "out_of_scope" for part in scores.refused):
            yield (
                f'"requal status" says what each slice lacks. Most often that is labels, which '
                f"{command_line('sample', role=scores.role)} draws."
            )
        yield "Qualify it there, or add --exploration for figures that prove nothing."
        return
    if scores.comparisons:
        yield from _of_comparison(scores)
    if scores.unproven:
        items = counted(sum(system.unproven for system in (*scores.systems, *scores.baseline_systems)), "item")
        names = "; ".join(slice_name(part.slice) for part in scores.unproven[:LISTED_REFUSALS])
        rest = " and more" if scores.unproven[LISTED_REFUSALS:] else ""
        yield f"{items} went ungraded and undecided, as {scores.judge} is not proven on {names}{rest}."
    if (missed := scores.false_pass) and (blocked := scores.false_block):
        passes = f"passed {percent(missed.value)} of failures (at most {percent(missed.upper)})"
        fails = f"failed {percent(blocked.value)} of good outputs (at most {percent(blocked.upper)})"
        yield f"When measured, {scores.judge} {passes} and {fails}."
        yield "The corrected figures allow for those errors. They decide nothing."
    yield from scores.notes


def broken_heading(scores: Scores, shown: int) -> str:
    broken = scores.comparisons[0].broken
    return f"Broken ({broken:,})" if shown >= broken else f"Broken ({shown} of {broken:,}; --out lists all)"


def grids(scores: Scores) -> Iterator[TextTable]:
    if scores.comparisons:
        pooled, *parts = scores.comparisons
        if len(parts) > LISTED_SLICES:
            parts = sorted(parts, key=lambda part: part.difference.upper or 0)[:LISTED_SLICES]
        rows = [
            [
                slice_name(part.slice),
                *(f"{count:,}" for count in (part.pairs, part.fixed, part.broken, part.undecided)),
                *(estimate(measure, points) for measure in (part.difference, part.corrected)),
            ]
            for part in (pooled, *parts)
        ]
        yield TextTable(["slice", "pairs", "fixed", "broken", "undecided", "points (95%)", "corrected (95%)"], rows)
    if scores.systems:
        rows = [_system(system, "baseline") for system in scores.baseline_systems]
        rows += [_system(system, "new" if scores.comparisons else "") for system in scores.systems]
        headings = ["system", "items", "pass rate (95%)", "abstained", "errors", "corrected (95%)", "minimum"]
        width = len(headings) - (scores.min_pass is None)
        yield TextTable(headings[:width], [row[:width] for row in rows])


def _system(system: SystemScore, side: str) -> list[str]:
    name = f"{system.system} ({side})" if system.system and side else system.system or side or "all"
    counts = [f"{count:,}" for count in (system.abstained, system.errors)]
    return [name, f"{system.items:,}", span(system.pass_rate), *counts, span(system.corrected), system.min_pass or ""]


def _size(share: float) -> str:
    return "1 point" if (number := percent(share)[:-1]) == "1" else f"{number} points"


def _drop(scores: Scores) -> str:
    drop = f"a drop of more than {_size(scores.max_drop)}" if scores.max_drop else "a drop"
    return f"{drop} is " + {"met": "ruled out.", "failed": "shown."}.get(
        scores.drop or "", "neither shown nor ruled out."
    )


def _direction(difference: Measure) -> str:
    assert difference.lower is not None and difference.upper is not None
    return "is better" if difference.lower > 0 else "is worse" if difference.upper < 0 else "is not clearly different"


def _in_points(difference: Measure) -> str:
    return f"{points(difference.value)} points (95%: {points(difference.lower)} to {points(difference.upper)})"


def _change(scores: Scores) -> str:
    """Labels outrank the judge, and a version does not win by leaving items out."""
    pooled, dropped = scores.comparisons[0], scores.pairing and scores.pairing.with_dropped
    measure = scores.spot_check.difference if scores.spot_check else pooled.difference
    direction = _direction(measure)
    if direction == "is better" and dropped and _direction(dropped) != direction:
        direction += " only on the items that it kept"
    if check := scores.spot_check:
        return f"By {check.kind} labels, the new version {direction}: {_in_points(measure)}."
    counts = f"{pooled.fixed:,} fixed and {pooled.broken:,} broken of {pooled.pairs:,}"
    return f"By {scores.judge}, the new version {direction}: {_in_points(measure)}, with {counts}."


def _of_comparison(scores: Scores) -> Iterator[str]:
    pooled, pairing = scores.comparisons[0], scores.pairing
    assert pairing
    if check := scores.spot_check:
        yield (
            f"{check.labelled} of the packet's {counted(check.pairs, 'pair')} are labelled, and the labels overturn "
            f"{counted(check.overturned, 'verdict')}. By {scores.judge} alone it is {_in_points(pooled.difference)}."
        )
    unpaired = f"{pairing.only_baseline:,} only in the baseline and {pairing.only_new:,} only in the new version"
    left = f"Left unpaired: {unpaired}." if pairing.only_baseline or pairing.only_new else "Nothing was left unpaired."
    yield f"Items were paired by {pairing.by}. {left}"
    if pairing.with_dropped:
        yield f"If the items that the new version lacks are broken, it is {_in_points(pairing.with_dropped)}."
    if pairing.other_inputs:
        yield f"In {counted(pairing.other_inputs, 'pair')} the inputs differ. Check that an id means one item in both."
    if pooled.undecided:
        yield f"Undecided on either side: {counted(pooled.undecided, 'pair')}. None counts for the new version."
    if pooled.detectable is None:
        yield "These pairs are too few to be sure of showing any drop."
    else:
        yield f"These pairs would show a drop of {_size(pooled.detectable)} four times in five."
    if len(scores.comparisons) > LISTED_SLICES + 1:
        yield f"The table has the {LISTED_SLICES} slices that look worst. --json lists all."
    if scores.packet:
        forms = ", ".join(file for file in scores.packet if not file.endswith((".txt", ".xml")))
        yield f"Label one of these, then score again with --labels FILE --kind human: {forms}"
    elif not check:
        yield "The judge may err otherwise on a changed product. --packet writes a small blind packet that tests it."
