"""The options that pick rows, traces or spans from a file."""

from pathlib import Path

import click


def _conditions(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    """A column that is named twice may have either value."""
    conditions: dict[str, list[str]] = {}
    for pair in given:
        column, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} has no '='.")
        conditions.setdefault(column, []).append(value)
    return conditions


where = click.option(
    "--where",
    multiple=True,
    callback=_conditions,
    metavar="COL=VALUE",
    help="Keep only the rows with this value. Repeatable.",
)
items = click.option(
    "--items",
    type=click.Choice(["traces", "spans", "rows"]),
    help="What counts as one item in a trace export. Default: a trace.",
)
score_files = click.option(
    "--scores",
    "score_files",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A file of scores that were exported apart from their traces.",
)
