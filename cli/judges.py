"""`requal try` and `requal request`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.errors import quoted

if TYPE_CHECKING:
    from requal.commands.try_judge import Try

SHOWN_CHARACTERS = 300


@click.command("try")
@options.project
@options.judge
@options.as_json
def try_judge(project: Path, judge: str, as_json: bool) -> None:
    """Tune a judge on the development split: see what a change fixed and broke.

    \b
    requal try --judge mini
    """
    from requal.cli.printing import print_lines

    with showing_progress():
        tried = requal.try_judge(project, judge=judge)
    if as_json:
        print_lines(tried, (), as_json=True)
    else:
        _print_try(tried)


@click.command()
@options.project
@options.judge
@click.option("--id", metavar="ID", help="The item. Default: the first.")
@click.option("--system", metavar="NAME", help="The item's system, where several share an id.")
@options.as_json
def request(project: Path, judge: str, id: str | None, system: str | None, as_json: bool) -> None:
    """Print the exact request for an item, without sending it. The output is always JSON."""
    from requal.cli.printing import print_lines

    print_lines(requal.requests(project, judge=judge, id=id, system=system), (), as_json=True)


def _print_try(tried: "Try") -> None:
    """The figures come last, where they stay in view."""
    from requal.cli.printing import FIGURE_HEADINGS, figure_cells, print_table, say
    from requal.report.answers import error_headline

    for item in tried.disagreements:
        say(f"{item.id} ({item.criterion}): labelled {item.label}, judged {item.verdict}", "bold")
        told = {"input": item.input, "output": item.output, "judge": item.rationale, "labeller": item.notes}
        for name, text in told.items():
            if text:
                say(f"{name + ':':<10}{quoted(text, SHOWN_CHARACTERS)}", indent=2)
    say()
    for error in tried.common_errors:
        say(f"{error_headline(error, named=True)} {error.remedy}", "bold")
    print_table(
        ["criterion", *FIGURE_HEADINGS], [[r.criterion, *figure_cells(r)] for r in tried.results if not r.slice]
    )
    say()
    for name, changes in (("Fixed", tried.fixed), ("Broken", tried.broken)):
        if not tried.first:
            ids = ", ".join(change.id for change in changes)
            say(f"{name} since the last try: {len(changes)}{f' ({ids})' if ids else ''}", "bold")
    say(f"Calls: {tried.calls.made:,} made, {tried.calls.cached:,} cached. The development split decides nothing.")
