"""`requal probe`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.errors import Interrupted, quoted
from requal.wording import percent

if TYPE_CHECKING:
    from requal.commands.probe import Probed
    from requal.records.decisions import ProbeResult

SHOWN_CHARACTERS = 300


@click.command()
@options.project
@options.judge
@click.option("--probe", "probes", multiple=True, metavar="NAME", help="A probe to run. Default: all that apply.")
@click.option("--criterion", metavar="ID", help="The criterion. Default: all that the judge grades.")
@click.option("--retry-errors", is_flag=True, help="Repeat the calls on which the judge crashed.")
@options.as_json
def probe(
    project: Path, judge: str, probes: tuple[str, ...], criterion: str | None, retry_errors: bool, as_json: bool
) -> None:
    """Test a judge for bias and instability. It needs no labels.

    \b
    requal probe --judge mini
    requal probe --judge mini --probe length --probe injection
    """
    from requal.cli.printing import print_lines

    with showing_progress():
        probed = requal.probe(project, judge=judge, probes=probes, criterion=criterion, retry_errors=retry_errors)
    if as_json:
        print_lines(probed, (), as_json=True)
    else:
        _print(probed)
    if probed.status == "incomplete":
        raise SystemExit(Interrupted.exit_code)


def _print(probed: "Probed") -> None:
    """The table comes last, where it stays in view."""
    from requal.cli.printing import print_table, say

    several = len({result.criterion for result in probed.probes}) > 1
    rows = []
    for result in probed.probes:
        name, outcome = f"{result.probe} / {result.criterion}" if several else result.probe, _outcome(result)
        rows.append([name, outcome, _effect(result), percent(result.threshold), result.n or ""])
        if result.outcome == "within_threshold":
            continue
        style = "dim" if result.outcome == "skipped" else "bold"
        say(f"{name}, {outcome}: {result.reason}. {result.remedy or ''}".strip(), style)
        for example in result.examples[:1]:
            say(f"{example.id} was {example.verdict_before}: {quoted(example.before, SHOWN_CHARACTERS)}", indent=2)
            say(f"and became {example.verdict_after}: {quoted(example.after, SHOWN_CHARACTERS)}", indent=2)
    say()
    print_table(["probe", "outcome", "effect (95%)", "threshold", "items"], rows)
    say()
    for caution in probed.cautions:
        say(caution.reason)
    if probed.stopped:
        say(f"It could not finish, and the same command resumes it: {probed.stopped}", "bold")
    say(f"Calls: {probed.calls.made:,} made, {probed.calls.cached:,} cached.")


def _outcome(result: "ProbeResult") -> str:
    return "pending" if result.pending and result.outcome == "skipped" else result.outcome.replace("_", " ")


def _effect(result: "ProbeResult") -> str:
    if result.effect is None:
        return ""
    return f"{percent(result.effect)} ({percent(result.lower)} to {percent(result.upper)})"
