"""`requal pull` and `push`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

import requal
from requal.cli import options

if TYPE_CHECKING:
    from requal.remote.transfer import Transfer


@click.command()
@options.project
@options.as_json
def pull(project: Path, as_json: bool) -> None:
    """Fetch what the store lacks from the remote, and restore any file that is lost or damaged."""
    _print_transfer(requal.pull(project), "Nothing to pull.", as_json)


@click.command()
@options.project
@options.as_json
def push(project: Path, as_json: bool) -> None:
    """Send the remote what it lacks. Commands do so by themselves: this is for the first time, or after a failure."""
    _print_transfer(requal.push(project), "Nothing to push.", as_json)


def _print_transfer(transfer: "Transfer", if_nothing: str, as_json: bool) -> None:
    from requal.cli.printing import print_lines
    from requal.remote.link import transfer_lines

    lines = list(transfer_lines(transfer)) or [if_nothing]
    print_lines(transfer, [*lines, f"The remote is {transfer.remote}."], as_json=as_json)
