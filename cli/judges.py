"""`requal try` and `requal request`."""

from pathlib import Path
from typing import Any

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress

SHOWN_ITEMS = 5


@click.command("try")
@options.project
@click.option(
    "--judge",
    required=True,
    multiple=True,
    metavar="NAME",
    help="The judge to try. Repeat it to compare others with the first.",
)
@click.option("--prompt", "prompts", multiple=True, metavar="FILE", help="Also try the judge with this template.")
@click.option(
    "--show",
    type=click.IntRange(min=0),
    default=SHOWN_ITEMS,
    show_default=True,
    help="How many of its errors to print.",
)
@click.option("--id", metavar="ID", help="Print this item alone, with all of its text.")
@click.option("--system", metavar="NAME", help="That item's system, where several share an id.")
@click.option("--recheck", metavar="NAME", help="Write this person a packet of the labels that all judges dispute.")
@options.as_json
def try_judge(project: Path, show: int, as_json: bool, **choices: Any) -> None:
    """See a judge's errors on the development split, and whether a change or another judge does better.

    \b
    requal try --judge mini
    requal try --judge mini --judge strong
    requal try --judge mini --prompt strict.j2
    """
    with showing_progress():
        from requal.cli.printing import print_lines
        from requal.cli.tries import print_items, print_try

        tried = requal.try_judge(project, **choices)
    if as_json:
        print_lines(tried, (), as_json=True)
    elif choices["id"] is not None:
        print_items(tried)
    else:
        print_try(tried, show, rechecked=bool(choices["recheck"]))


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
