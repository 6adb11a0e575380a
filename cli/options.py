"""Options that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

ROLES = ("exploration", "diagnostic", "monitoring", "optimization", "release_blocking")
"""Repeated from the policy, whose import would slow down `--help`."""

project = click.option(
    "--project",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="The project's folder. Default: the current one.",
)
judge = click.option("--judge", required=True, metavar="NAME", help="The judge, by its name in requal.yaml.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, and nothing else.")
details = click.option(
    "--details", is_flag=True, help="Print every finding, figure and note, not only the first screen."
)
public = click.option("--public", is_flag=True, help="Leave out all item text, rationales, notes and probe examples.")
encoding = click.option("--encoding", default="utf-8", show_default=True, help="The file's text encoding.")


def pairs(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """A repeated `NAME=VALUE` option as a mapping."""
    if wrong := next((pair for pair in given if "=" not in pair), None):
        raise click.BadParameter(f"{wrong!r} has no '='.")
    return dict(pair.rsplit("=", 1) for pair in given)


values = click.option(
    "--map",
    "values",
    multiple=True,
    callback=pairs,
    metavar="WORD=LABEL",
    help="Read your own word as a label, as in ok=pass. Repeatable.",
)


def print_json(result: Mapping[str, object]) -> None:
    click.echo(json.dumps(result, indent=2, allow_nan=False))
