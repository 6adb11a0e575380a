"""Results on the terminal: paragraphs and tables. Rich is slow to import, and JSON or a pipe seldom needs it."""

import re
import sys
from collections.abc import Iterable, Sequence
from textwrap import TextWrapper
from typing import TYPE_CHECKING

from requal.cli.options import print_json
from requal.records.base import Record
from requal.records.figures import Figures
from requal.report.cells import decimal, span
from requal.wording import percent, printable

if TYPE_CHECKING:
    from rich.text import Text

FIGURE_HEADINGS = ("false pass (95%)", "false block", "agree", "kappa", "decided")
PIPED_WIDTH = 200
WIDEST = 100


def say(text: object = "", style: str = "", indent: int = 0, hanging: int = 0) -> None:
    """A paragraph on stdout. It is wrapped for a terminal, and left on one line for a pipe."""
    if not sys.stdout.isatty():
        print(" " * indent + printable(text))
        return
    from rich.console import Console

    console = Console()
    console.print(_plain(_wrapped(printable(text), min(console.width, WIDEST), indent, hanging), style), soft_wrap=True)


def _plain(text: object, style: str = "") -> "Text":
    """Users' text as text: no markup, and no control code that a terminal would obey."""
    from rich.text import Text

    return Text(printable(text), style=style)


def _wrapped(text: str, width: int, indent: int, hanging: int) -> str:
    """A command stays on one line, so that it can be copied."""
    held = re.sub(r'"requal [^"\n]*"', lambda command: command[0].replace(" ", "\0"), text)
    wrapper = TextWrapper(width, " " * indent, " " * (indent + hanging), break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(line) for line in held.split("\n")).replace("\0", " ")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(
        *(Column(_plain(heading), overflow="fold") for heading in headings),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=False,
    )
    for row in rows:
        table.add_row(*(_plain(cell) for cell in row))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def print_lines(result: Record, lines: Iterable[str], *, as_json: bool) -> None:
    """A command's result as JSON, or as the lines that tell it."""
    if as_json:
        print_json({"schema": 1} | result.model_dump(mode="json"))
        return
    for line in lines:
        say(line)


def figure_cells(figures: Figures) -> list[str]:
    return [
        span(figures.false_pass),
        percent(figures.false_block.value),
        percent(figures.agreement.value),
        decimal(figures.kappa.value),
        f"{figures.coverage.numerator:,}/{figures.coverage.denominator:,}",
    ]
