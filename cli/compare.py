"""`requal compare`."""

import re
import sys
from pathlib import Path
from typing import Any

import click

import requal
from requal.cli import options, selecting


def _levels(_context: click.Context, _parameter: click.Parameter, given: str | None) -> range | tuple[()]:
    if given is None:
        return ()
    if not (ends := re.fullmatch(r"(-?\d{1,3})-(\d{1,3})", given)):
        raise click.BadParameter("write the lowest and the highest level, as in 1-5.")
    return range(int(ends[1]), int(ends[2]) + 1)


class _NoPandas:
    """Arrow imports pandas only to ask whether a value is one of its types, which is much of a small job's time."""

    def __enter__(self) -> None:
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name, name=name)


@click.command()
@click.argument("table", type=click.Path(path_type=Path))
@click.option(
    "--label", multiple=True, required=True, metavar="COL", help="The column of labels. Repeat it for each labeller."
)
@click.option(
    "--judge", "judges", multiple=True, required=True, metavar="COL", help="A column of a judge's verdicts. Repeatable."
)
@click.option(
    "--slice", "slices", multiple=True, metavar="COL", help="Also measure each value of this column apart. Repeatable."
)
@click.option("--system", metavar="COL", help="The system that answered. Shows whether a judge ranks systems rightly.")
@click.option("--cluster", metavar="COL", help="Groups rows that are not independent, such as answers to one question.")
@click.option(
    "--weight", metavar="COL", help="1 / the row's chance of being sampled, if rows were sampled at different rates."
)
@click.option("--text", metavar="COL", help="The graded output. Shows whether a judge favours long answers.")
@click.option("--text-b", metavar="COL", help="Answer B of a pair, whose answer A is in --text.")
@click.option("--input", metavar="COL", help="The question or task, which the report shows with each disagreement.")
@click.option("--context", metavar="COL", help="The evidence given with the task, which is shown there too.")
@click.option("--reference", metavar="COL", help="The acceptable answer, which is shown there too.")
@click.option("--criterion", metavar="COL", help="The criterion of each row.")
@click.option("--id", metavar="COL", help="The item's id.")
@click.option(
    "--order", metavar="COL", help="For pairs, the order shown: AB or BA. A verdict of A then means the first shown."
)
@click.option("--trial", metavar="COL", help="Tells apart repeated gradings of one id.")
@click.option(
    "--judge-column", metavar="COL", help="With a row for each judge, its name. --judge then names the verdicts."
)
@click.option("--labels", "labels_file", type=click.Path(path_type=Path), help="A second file with labels, by --id.")
@click.option(
    "--score",
    "scores",
    multiple=True,
    callback=options.pairs,
    metavar="JUDGE=COL",
    help="A column with that judge's probability of a pass.",
)
@click.option(
    "--design",
    type=click.Choice(["pointwise", "ordinal", "pairwise"]),
    default="pointwise",
    help="Whether verdicts are pass or fail (the default), ratings or preferences.",
)
@click.option("--levels", callback=_levels, metavar="LOW-HIGH", help="An ordinal scale. Default: the labels' range.")
@click.option("--pass-at", type=int, help="The lowest level that passes. Default: the first above the middle.")
@click.option("--pass-from", type=float, metavar="X", help="Read numeric verdicts as scores: a pass from X up.")
@click.option(
    "--prevalence",
    "prevalences",
    multiple=True,
    type=float,
    help="Project each judge's mistakes to this failure rate. Repeatable.",
)
@options.values
@selecting.where
@selecting.items
@selecting.score_files
@options.encoding
@options.public
@options.details
@options.as_json
@click.option("--html", type=click.Path(path_type=Path, dir_okay=False), help="Also write the report to this file.")
def compare(table: Path, details: bool, as_json: bool, html: Path | None, **layout: Any) -> None:
    """Find the best judge in a table of verdicts and labels. It needs no project.

    \b
    requal compare results.csv --label human --judge gpt4 --judge claude --cluster question
    requal compare traces.jsonl --scores scores.jsonl --label human.correct --judge llm.correct
    requal compare results.csv --label human --judge faithfulness --pass-from 0.7
    """
    from requal.cli.audits import print_audit

    if html and html.suffix.lower() not in (".html", ".htm") and html.is_file():
        raise click.BadParameter(f"{html} exists and is no .html file, so it is not overwritten.", param_hint="--html")
    with _NoPandas():
        audit = requal.compare(table, **layout)
    if html:
        audit.to_html(html)
    print_audit(audit, as_json=as_json, details=details, outlooks=bool(layout["prevalences"]))
