"""`requal init`."""

from pathlib import Path
from typing import Any

import click

import requal
from requal.cli import options, selecting


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), default=".")
@click.option(
    "--from", "source", type=click.Path(path_type=Path), help="Propose a config for this file of outputs or traces."
)
@click.option("--kind", type=click.Choice(["human", "program", "model"]), help="Who made the labels in that file.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=options.pairs,
    metavar="FIELD=COL",
    help="The column of a field, such as id, input, output, context, reference or system.",
)
@click.option(
    "--label", "labels", multiple=True, metavar="COL", help="The column of labels. Repeat it for each labeller."
)
@click.option(
    "--judge", "judges", multiple=True, metavar="COL", help="A column of a judge's verdicts or scores. Repeatable."
)
@click.option(
    "--slice", "slices", multiple=True, metavar="COL", help="Also measure each value of this column apart. Repeatable."
)
@options.values
@selecting.where
@selecting.items
@selecting.score_files
@click.option(
    "--origin",
    "origins",
    multiple=True,
    callback=options.pairs,
    metavar="SCORE=WHO",
    help="Who gave a score whose export does not say: human, model or program.",
)
@click.option(
    "--ci", type=click.Choice(["github"]), help="Write workflows for the nightly run and the gate. Also in a project."
)
@options.encoding
@options.as_json
def init(folder: Path, as_json: bool, **described: Any) -> None:
    """Make a project, for a file of your own or with sample data.

    \b
    requal init my-audit
    requal init my-audit --from outputs.csv --kind human --column output=reply
    requal init my-audit --from traces.jsonl --scores scores.jsonl
    requal init --ci github
    """
    from requal.cli.printing import print_lines

    made = requal.init(folder, **described)
    print_lines(made, made.notes, as_json=as_json)
