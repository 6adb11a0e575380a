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
@options.judge
@click.option("--criterion", metavar="ID", help="The criterion. Needed if the judge grades several.")
@click.option(
    "--role",
    type=click.Choice(options.ROLES),
    default="monitoring",
    show_default=True,
    help="The role that the judge must hold.",
)
@click.option("--min-pass", type=float, metavar="SHARE", help="The pass rate that every system must clearly reach.")
@click.option("--baseline", type=PATH, metavar="FILE", help="The old version's outputs, to compare with item by item.")
@click.option("--baseline-system", metavar="NAME", help="The system that is the old version, if one file holds both.")
@click.option("--system", metavar="NAME", help="Score only this system of FILE.")
@click.option(
    "--pair-by",
    type=click.Choice(["id", "input"]),
    help="How old and new items are matched. Default: by id, unless inputs match better.",
)
@click.option(
    "--max-drop",
    type=float,
    metavar="SHARE",
    help="Pass only if the pass rate clearly fell by less than this, such as 0.02.",
)
@click.option(
    "--packet", is_flag=True, help="Write a small blind packet, with which a person can check the comparison."
)
@click.option("--packet-size", type=int, metavar="PAIRS", help="Write that packet with this many pairs. Default: 50.")
@click.option("--labels", type=PATH, metavar="FILE", multiple=True, help="That packet, filled in.")
@click.option("--kind", type=click.Choice(["human", "program", "model"]), help="Who made those labels.")
@click.option(
    "--proven-only",
    is_flag=True,
    help="Score only the slices on which the judge holds the role. Other items count as undecided.",
)
@click.option("--out", type=PATH, metavar="FILE", help="Write each item's verdict: CSV, xlsx, JSON(L) or Parquet.")
@click.option("--html", type=PATH, metavar="FILE", help="Also write the result as a page.")
@click.option("--markdown", is_flag=True, help="Print the result as Markdown, for a pull request.")
@click.option("--acceptance", is_flag=True, help="Score the acceptance split in place of a file. Each use is logged.")
@click.option("--exploration", is_flag=True, help="Use the judge although it holds no role.")
@click.option("--allow-synthetic", is_flag=True, help="Accept a grant made on synthetic data.")
@click.option("--source", metavar="NAME", help="The source whose columns FILE has. Default: the first.")
@click.option("--encoding", help="The files' text encoding. Default: that source's.")
@options.project
@options.as_json
def score(file: Path | None, markdown: bool, as_json: bool, **asked: Any) -> None:
    """Test your product with a judge that holds a grant.

    It gives the pass rate of the outputs in FILE or, with --baseline, how that changed from an older version.

    \b
    requal score new.jsonl --judge mini --min-pass 0.9
    requal score new.jsonl --judge mini --baseline old.jsonl --max-drop 0.02
    It exits 0 when done or within your limits, 1 when beyond one or the judge is refused, and 3 when it is too
    close to tell.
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
