"""`requal init`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import requal
from requal.cli import options

if TYPE_CHECKING:
    from requal.config.sources import LabelKind


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), default=".")
@click.option("--from", "source", type=click.Path(path_type=Path), help="Propose the config for this file of outputs.")
@click.option("--kind", type=click.Choice(["human", "program", "model"]), help="Who made the labels in that file.")
@options.encoding
@options.as_json
def init(folder: Path, source: Path | None, kind: "LabelKind | None", encoding: str, as_json: bool) -> None:
    """Make a project. It runs as it is, on sample data.

    \b
    requal init my-audit
    requal init my-audit --from outputs.csv --kind human
    """
    from requal.cli.printing import print_lines

    made = requal.init(folder, source=source, kind=kind, encoding=encoding)
    print_lines(made, made.notes, as_json=as_json)
