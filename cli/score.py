"""`requal score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.wording import printable

if TYPE_CHECKING:
    from requal.commands.score.scores import Scores

LISTED_BROKEN = 10
PATH = click.Path(path_type=Path)


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--judge", required=True, metavar="NAME")
@click.option("--criterion", metavar="ID", help="Needed if the judge grades several.")
@click.option("--role", type=click.Choice(options.ROLES), default="monitoring", show_default=True, help="It must hold.")
@click.option("--min-pass", type=float, metavar="SHARE", help="The pass rate that every system must clearly reach.")
@click.option("--baseline", type=PATH, metavar="FILE", help="The old version's outputs, to compare with item by item.")
@click.option("--baseline-system", metavar="NAME", help="The old version, among a file's systems.")
@click.option("--system", metavar="NAME", help="Score only this system of FILE.")
@click.option("--pair-by", type=click.Choice(["id", "input"]), help="Default: id, unless inputs match better.")
@click.option("--max-drop", type=float, metavar="SHARE", help="A larger fall in the pass rate must be ruled out.")
@click.option("--packet", is_flag=True, help="Write a small blind packet that tests the comparison.")
@click.option("--packet-size", type=int, metavar="PAIRS", help="Write one of this size. Default: 50.")
@click.option("--labels", type=PATH, metavar="FILE", multiple=True, help="That packet, filled in.")
@click.option("--kind", type=click.Choice(["human", "program", "model"]), help="Who made those labels.")
@click.option("--proven-only", is_flag=True, help="Count items of unproven slices as undecided, and score the rest.")
@click.option("--out", type=PATH, metavar="FILE", help="Write each item's verdict: CSV, xlsx, JSON(L) or Parquet.")
@click.option("--html", type=PATH, metavar="FILE", help="Also write the result as a page.")
@click.option("--markdown", is_flag=True, help="Print the result as Markdown, for a pull request.")
@click.option("--acceptance", is_flag=True, help="Score the sealed split, not a file. Each use is logged.")
@click.option("--exploration", is_flag=True, help="Use the judge although it holds no role.")
@click.option("--allow-synthetic", is_flag=True, help="Accept a grant made on synthetic data.")
@click.option("--source", metavar="NAME", help="The source whose columns FILE has. Default: the first.")
@click.option("--encoding", help="The files' text encoding. Default: that source's.")
@options.project
@options.as_json
def score(file: Path | None, markdown: bool, as_json: bool, **asked: Any) -> None:
    """Test the product: give each system's pass rate, or the change from a baseline, by a judge that holds the role.

    \b
    requal score new.jsonl --judge mini --min-pass 0.9
    requal score new.jsonl --judge mini --baseline old.jsonl --max-drop 0.02
    Exit 0: done, or within the limits. 1: beyond one, or the judge is refused. 3: too close to tell.
    """
    from requal.cli.printing import print_lines

    if markdown and as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    with showing_progress():
        scores = requal.score(file, **asked)
    if as_json:
        print_lines(scores, (), as_json=True)
    elif markdown:
        click.echo(printable(scores.to_markdown()), nl=False)
    else:
        _print(scores)
    raise SystemExit(scores.exit_code)


def _print(scores: "Scores") -> None:
    from requal.cli.printing import print_table, say
    from requal.commands.score import telling
    from requal.report.cells import clipped

    for line in (*telling.headline(scores), *(f"Warning: {warning}" for warning in scores.warnings)):
        say(line, "bold")
    if items := scores.broken_items[:LISTED_BROKEN]:
        say(f"\n{telling.broken_heading(scores, len(items))}:")
        for item in items:
            reason = f"{item.verdict}: {item.reason}" if item.reason else item.verdict
            question = f" ({clipped(item.input, 60)})" if item.input else ""
            say(" ".join(f"{clipped(item.id)}{question} {clipped(reason, 200)}".split()), indent=2)
        say()
    for line in telling.details(scores):
        say(line)
    for grid in telling.grids(scores):
        say()
        print_table(grid.headings, grid.rows)
