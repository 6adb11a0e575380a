"""`requal score`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.wording import percent, slice_name

if TYPE_CHECKING:
    from requal.commands.score.scores import Scores

LISTED_REFUSALS = 10


@click.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--judge", required=True, metavar="NAME")
@click.option("--criterion", metavar="ID", help="Needed if the judge grades several.")
@click.option("--role", type=click.Choice(options.ROLES), default="monitoring", show_default=True, help="It must hold.")
@click.option("--min-pass", type=float, metavar="SHARE", help="The pass rate that every system must clearly reach.")
@click.option("--acceptance", is_flag=True, help="Score the sealed split, not a file. Each use is logged.")
@click.option("--exploration", is_flag=True, help="Use the judge although it holds no role.")
@click.option("--allow-synthetic", is_flag=True, help="Accept a grant made on synthetic data.")
@click.option("--source", metavar="NAME", help="The source whose columns FILE has. Default: the first.")
@click.option("--encoding", help="FILE's text encoding. Default: that source's.")
@options.project
@options.as_json
def score(file: Path | None, as_json: bool, **asked: Any) -> None:
    """Test the product: give each system's pass rate, from a judge that holds the role.

    \b
    requal score new.jsonl --judge mini --min-pass 0.9
    Exit 0: done, or reached. 1: not reached, or the judge is refused. 3: too close to tell.
    """
    from requal.cli.printing import print_lines, print_table, span

    with showing_progress():
        scores = requal.score(file, **asked)
    print_lines(scores, _lines(scores), as_json=as_json)
    if scores.systems and not as_json:
        rows = [
            [
                s.system or "all",
                f"{s.items:,}",
                span(s.pass_rate),
                s.abstained,
                s.errors,
                span(s.corrected),
                s.min_pass or "",
            ]
            for s in scores.systems
        ]
        checked = "" if scores.min_pass is None else "minimum"
        print_table(["system", "items", "pass rate (95%)", "abstained", "errors", "corrected (95%)", checked], rows)
    raise SystemExit(scores.exit_code)


def _lines(scores: "Scores") -> Iterator[str]:
    if scores.refused:
        yield f"Refused: {scores.judge} does not hold {scores.role} on {scores.criterion}. Nothing was scored."
        yield from (f"  {slice_name(part.slice)}: {part.reason}." for part in scores.refused[:LISTED_REFUSALS])
        if more := len(scores.refused[LISTED_REFUSALS:]):
            yield f"  And {more} more slices, which --json lists."
        yield "Qualify it there, or add --exploration for figures that prove nothing."
        return
    least = percent(scores.min_pass)
    yield {
        "scored": f"{scores.judge} graded {sum(system.items for system in scores.systems):,} on {scores.criterion}.",
        "passed": f"Passed: every pass rate is at least {least}.",
        "failed": f"Failed: a pass rate is below {least}.",
        "inconclusive": f"Inconclusive: an interval includes {least}. More outputs would narrow it.",
    }[scores.status]
    if (missed := scores.false_pass) and (blocked := scores.false_block):
        passes = f"passed {percent(missed.value)} of failures (at most {percent(missed.upper)})"
        fails = f"failed {percent(blocked.value)} of good outputs (at most {percent(blocked.upper)})"
        yield f"When measured, {scores.judge} {passes} and {fails}."
        yield "The corrected rate allows for those errors. It decides nothing."
    yield from scores.notes
    yield ""
