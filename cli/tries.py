"""A try on the terminal: some errors, then what they share, then the figures, where they stay in view."""

import json
from collections.abc import Iterator, Sequence

from requal.cli.printing import FIGURE_HEADINGS, figure_cells, print_table, say
from requal.commands.try_judge import Try
from requal.errors import quoted
from requal.labels.assignment import labelling_task
from requal.records.base import Measure
from requal.records.tries import Change, DisputedLabel, ErrorKind, Gain, JudgeErrors, TriedItem
from requal.report.answers import error_headline
from requal.wording import capitalised, counted, percent, slice_name

SHOWN_CHARACTERS, SHOWN_PARTS, SHOWN_IDS = 300, 6, 8
KIND_NAMES: dict[ErrorKind, tuple[str, str, str]] = {
    "false_pass": ("false pass", "false passes", "failures"),
    "wrong_preference": ("wrong preference", "wrong preferences", "pairs"),
    "false_block": ("false block", "false blocks", "good items"),
    "unreadable": ("reply without a verdict", "replies without a verdict", "items"),
    "abstention": ("abstention", "abstentions", "items"),
    "wrong_level": ("wrong level", "wrong levels", "items"),
}
"""One, several, and the items on which it can happen."""
FINDINGS = {
    "better": "better, by more than chance",
    "worse": "worse, by more than chance",
    "unclear": "the difference could be chance",
    "too_few_decided": "the one that costs less gives too few verdicts for monitoring, so it is not called better",
}


def print_try(tried: Try, show: int, *, rechecked: bool) -> None:
    named = len({errors.criterion for errors in tried.errors}) > 1
    is_cut = [_print_item(item, named=named, whole=False) for item in tried.items[:show]]
    hints = ["Long text is cut; --id ID prints one item whole."] * any(is_cut)
    if len(tried.items) > show > 0:
        hints.insert(0, f"Shown: {show} of {counted(len(tried.items), 'item')} with errors; --show N prints more.")
    if hints:
        say(f"{' '.join(hints)}\n")
    for error in tried.common_errors:
        say(f"{error_headline(error, named=True)} {error.remedy}", "bold")
    for errors in tried.errors:
        _print_errors(errors, named=named)
    if tried.items and not any(errors.groups for errors in tried.errors):
        say("No slice, length or word in the labellers' notes has more errors than chance would give it.")
    say()
    pooled = {(figures.judge, figures.criterion): figures for figures in tried.results if not figures.slice}
    rows = [
        [f"{e.judge} / {e.criterion}" if named else e.judge, _amount(e.cost.value), *figure_cells(pooled[key])]
        for e in tried.errors
        for key in [(e.judge, e.criterion)]
    ]
    print_table(["judge", "cost per item", *FIGURE_HEADINGS], rows)
    say()
    for gain in tried.gains:
        _print_gain(tried, gain, named=named)
    for line in _dispute_lines(tried, rechecked=rechecked):
        say(line)
    say(f"Calls: {tried.calls.made:,} made, {tried.calls.cached:,} cached. The development split decides nothing.")
    if {errors.judge for errors in tried.errors if errors.cost.value} == set(tried.judges):
        say('Next: change the judge and try again, or let "requal tune" look for a better one.', "bold")
    else:
        say('Next: "requal run" measures a judge on the qualification split.', "bold")


def print_items(tried: Try) -> None:
    for item in tried.items:
        _print_item(item, named=True, whole=True)
    if not tried.items:
        say("That item is an example in a judge's prompt, or the judge was never asked about it, so it is not tried.")


def _print_item(item: TriedItem, *, named: bool, whole: bool) -> bool:
    """Returns whether any of it was cut."""
    about = [item.criterion] * named + [slice_name(item.slice)] * bool(item.slice)
    alone = len(item.verdicts) == 1
    judged = ", ".join(said.verdict if alone else f"{said.verdict} by {said.judge}" for said in item.verdicts)
    say(" ".join(f"{_name(item)}{_aside(about)}: labelled {item.label}, judged {judged}".split()), "bold")
    parts, is_cut = list(_parts(item, None if whole else SHOWN_PARTS)), False
    width = max((len(name) for name, _ in parts), default=0) + 2
    for name, text in parts:
        if text is None:
            say(name, indent=2)
            is_cut = True
        elif whole:
            say(f"{name}:", indent=2)
            for line in text.splitlines():
                say(line, indent=4)
        else:
            say(f"{name + ':':<{min(width, 12)}} {quoted(text, SHOWN_CHARACTERS)}", indent=2)
            is_cut |= len(text) > SHOWN_CHARACTERS
    for said in item.verdicts:
        if said.order_shown:
            swapped = ", and its reason calls that one A" if said.order_shown == "BA" and said.rationale else ""
            say(f"{said.judge} was shown output {said.order_shown[0]} first{swapped}.", indent=2)
    say()
    return is_cut


def _parts(item: TriedItem, most: int | None) -> Iterator[tuple[str, str | None]]:
    """Each text under its name. One without a text tells what was left out."""
    seen = item.seen
    messages = seen.get("messages", [])
    if most and len(messages) > most:
        yield f"({counted(len(messages) - most, 'earlier message')})", None
    for message in messages[-(most or 0) :]:
        calls = [json.dumps(call, ensure_ascii=False) for call in message.get("tool_calls") or ()]
        yield quoted(message["role"], 20)[1:-1], "\n".join(filter(None, [str(message.get("content") or ""), *calls]))
    yield from ((name, seen[name]) for name in ("input", "context") if name in seen)
    references = seen.get("reference", [])
    yield from (("reference", reference) for reference in references[:most])
    if most and len(references) > most:
        yield f"({counted(len(references) - most, 'more reference')})", None
    if "output_b" in seen:
        yield from (("output A", seen["output"]), ("output B", seen["output_b"]))
    elif "output" in seen:
        yield "output", seen["output"]

    claims = sorted(item.claims, key=lambda claim: {*claim.verdicts.values(), claim.label or item.label} <= {"pass"})
    for claim in claims[:most] if most else item.claims:
        marks = [f"labelled {claim.label}"] * bool(claim.label) + [f"{v} by {j}" for j, v in claim.verdicts.items()]
        yield f"claim {quoted(claim.id, 20)[1:-1]}{_aside(marks)}", claim.text
        yield from ((f"  {judge}", why) for judge, why in claim.rationales.items() if not most)
    if most and len(claims) > most:
        yield f"({counted(len(claims) - most, 'more claim')})", None
    for said in item.verdicts:
        if said.rationale:
            yield "judge" if len(item.verdicts) == 1 else said.judge, said.rationale
    if item.notes:
        yield "labeller", item.notes


def _print_errors(errors: JudgeErrors, *, named: bool) -> None:
    who, total = f"{errors.judge}{f' on {errors.criterion}' if named else ''}", errors.cost.value
    kinds = [
        f"{count.items:,} {KIND_NAMES[count.kind][count.items != 1]}"
        + (f" ({count.cost / total:.0%} of its cost)" if total and count.cost and len(errors.kinds) > 1 else "")
        for count in errors.kinds
    ]
    wrong = sum(count.items for count in errors.kinds)
    labels = counted(errors.items, "label")
    if wrong:
        say(f"{who} differs from {wrong:,} of {labels}: {', '.join(kinds)}.", "bold")
    else:
        say(f"{who} agrees with all {labels}." if errors.items else f"{who} has no label to be tried on.", "bold")
    for group in errors.groups:
        _, several, among = KIND_NAMES[group.kind]
        others = f"{_share(group.outside)} {'with another note' if group.by == 'notes' else 'elsewhere'}"
        where = " ".join(f"{among} {group.shared}".split())
        say(f"{several.capitalize()} gather on {where}: {_share(group.inside)}, against {others}.", indent=2)
    if errors.not_given:
        say(f"Its prompt leaves out what the labellers saw: {', '.join(errors.not_given)}.", indent=2)


def _print_gain(tried: Try, gain: Gain, *, named: bool) -> None:
    who = f"{gain.judge}{f' on {gain.criterion}' if named else ''}"
    opening = f"{who} against {gain.against}" if gain.against else f"{who} since the last try"
    if gain.finding == "same":
        say(f"{opening}: no verdict differs.")
        return
    if gain.cost.value is None:
        say(f"{opening}: too few items in common to compare.")
        return
    say(f"{opening}: {FINDINGS[gain.finding]}.", "bold")
    cost = f"{gain.cost.value:+z.2f} (95% interval {gain.cost.lower:+z.2f} to {gain.cost.upper:+z.2f})"
    say(f"Cost per item {cost}, on {counted(gain.cost.denominator, 'item')}.", indent=2)
    rates = {"right verdicts": gain.right, "false passes": gain.false_pass, "false blocks": gain.false_block}
    moves = [f"{name} {_points(change)}" for name, change in rates.items() if change.value is not None]
    say(f"In percentage points: {', '.join(moves)}.", indent=2)
    if gain.against:
        alone = f"It alone is right on {counted(gain.only_it_right, 'item')}"
        say(f"{alone}, and {gain.against} alone on {gain.only_other_right:,}.", indent=2)
        return
    for name, changes in (("Fixed", tried.fixed), ("Broken", tried.broken)):
        own = [change for change in changes if (change.judge, change.criterion) == (gain.judge, gain.criterion)]
        say(f"{name} since the last try: {len(own):,}{f' ({_names(own)})' if own else ''}", indent=2)


def _dispute_lines(tried: Try, *, rechecked: bool) -> Iterator[str]:
    if not tried.disputed:
        yield from ["No label is disputed by every judge, so there is nothing to recheck."] * rechecked
        return
    judges = ", ".join(sorted({judge for label in tried.disputed for judge in label.judges}))
    labels = f"{counted(len(tried.disputed), 'label')}: {_names(tried.disputed)}"
    yield f"Every judge with a verdict ({judges}) disputes {labels}."
    for packet in tried.packets:
        yield f"{capitalised(labelling_task(packet))}, in any one of these files:"
        yield from (f"  {file}" for file in packet.files)
    if tried.packets:
        yield 'Next: "requal labels import FILE --kind human" for the filled packet.'
    else:
        yield "They may share a blind spot, or a label may be wrong: --recheck NAME has a second person look."


def _name(item: TriedItem | Change | DisputedLabel) -> str:
    return " ".join((item.id if (item.system or "") in item.id else f"{item.id} of {item.system}").split())


def _aside(remarks: Sequence[str]) -> str:
    return f" ({', '.join(remarks)})" if remarks else ""


def _names(items: Sequence[Change | DisputedLabel]) -> str:
    more = f" and {len(items) - SHOWN_IDS:,} more" if len(items) > SHOWN_IDS else ""
    return ", ".join(map(_name, items[:SHOWN_IDS])) + more


def _share(rate: Measure) -> str:
    """The percentage is weighted, so it may differ from the counts."""
    return f"{rate.numerator:,} of {rate.denominator:,} ({percent(rate.value)})"


def _points(change: Measure) -> str:
    value, lower, upper = (f"{100 * (bound or 0):+z.0f}" for bound in (change.value, change.lower, change.upper))
    return f"{value} ({lower} to {upper})"


def _amount(cost: float | None) -> str:
    return "n/a" if cost is None else f"{cost:.2f}"
