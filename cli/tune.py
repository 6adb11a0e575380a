"""`requal tune`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.wording import counted, percent, printable

if TYPE_CHECKING:
    from requal.records.tuning import Confirmation, Searched, Tuning

_TRIED = {
    "combinations": "thresholds, panels and cascades",
    "examples": "sets of examples",
    "votes": "numbers of votes",
    "guidance": "drafts of guidance",
    "together": "all that helped, together",
}


@click.command()
@options.project
@options.judge
@click.option(
    "--role", type=click.Choice(options.ROLES), default="monitoring", show_default=True, help="The role that you want."
)
@click.option("--criterion", metavar="ID", help="The criterion. Default: the one on which its errors cost most.")
@click.option("--with", "writer", metavar="JUDGE", help="Have this model judge write guidance from the errors.")
@click.option("--max-calls", type=click.IntRange(0), metavar="N", help="The most new calls to make.")
@click.option("--apply", is_flag=True, help="Add the proposal to requal.yaml, as a new judge.")
@click.option("--dry-run", is_flag=True, help="Say what the search may spend, and make no call.")
@options.as_json
def tune(project: Path, as_json: bool, **asked: Any) -> None:
    """Look for a better judge on the development split, and propose it if it is clearly better.

    It tries thresholds, panels and cascades, which need no call, then examples and votes, then written guidance.

    \b
    requal tune --judge mini
    requal tune --judge mini --with strong --max-calls 2000 --apply
    """
    from requal.cli.printing import print_lines

    with showing_progress():
        tuning = requal.tune(project, **asked)
    if as_json:
        print_lines(tuning, (), as_json=True)
    else:
        _print_tuning(tuning)


def _print_tuning(tuning: "Tuning") -> None:
    from requal.cli.printing import print_table, say
    from requal.config.editing import entry_text

    say(tuning.headline, "bold")
    if gain := tuning.gain:
        say(f"\nOn {counted(gain.saving.denominator, 'development label')} that the search did not see:\n")
        print_table(["", tuning.judge, "proposal" if tuning.proposal else "candidate"], _side_by_side(gain))
        say(f"\n{_saving(gain)}")
    if tried := [_tried(each) for each in tuning.searched if each.tried or each.thrown_out]:
        say(f"Tried: {'; '.join(tried)}.")
    if tuning.proposal:
        say(f"\n{'Added to' if tuning.applied else 'The entry for'} the judges in requal.yaml:\n")
        click.echo(printable(entry_text(tuning.proposal)), nl=False)  # Unwrapped, so that it can be pasted.
    if tuning.notes or tuning.next_steps:
        say()
    for note in tuning.notes:
        say(note)
    later = "Then" if tuning.proposal else "Or"
    for place, step in enumerate(tuning.next_steps):
        say(f"{later if place else 'Next'}: {step}", "" if place else "bold")
    if tuning.searched:
        say(f"Calls: {tuning.calls.made:,} made, {tuning.calls.cached:,} cached.")


def _side_by_side(gain: "Confirmation") -> Iterator[list[str]]:
    from requal.report.cells import amount, decimal

    both = gain.before, gain.after
    yield ["expected cost of an item", *(decimal(each.expected_cost) for each in both)]
    rates = {"false_pass": "failures that it passes", "false_block": "good outputs that it fails"}
    for name, title in (
        rates | {"agreement": "agreement with the labels", "coverage": "items that it decides"}
    ).items():
        if any(values := [getattr(each, name).value for each in both]) or None not in values:
            yield [title, *map(percent, values)]
    yield ["calls for 1,000 items", *(f"{each.calls_per_1000:,.0f}" for each in both)]
    if any(each.price_per_1000 is not None for each in both):
        yield ["price of 1,000 items", *(amount(each.price_per_1000) for each in both)]


def _saving(gain: "Confirmation") -> str:
    from requal.report.cells import decimal, interval

    bounds = f" (95% interval {interval(gain.saving, decimal)})" if gain.saving.lower is not None else ""
    return f'The saving is {decimal(gain.saving.value)} an item{bounds}, in the unit of "costs".'


def _tried(searched: "Searched") -> str:
    quoting = f", less {counted(searched.thrown_out, 'rule')} that quoted an item" if searched.thrown_out else ""
    return f"{_TRIED[searched.kind]} ({searched.tried:,}{quoting})"
