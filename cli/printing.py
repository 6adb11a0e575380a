"""Results on the terminal: the answer first, then a compact table."""

import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from requal.cli.designs import choice_lines, design_lines
from requal.cli.options import print_json
from requal.records.audit import Audit, RunAudit
from requal.records.base import Record
from requal.records.figures import Figures
from requal.records.labels import doubt_lines
from requal.report.answers import LEADING_ERRORS, role_name
from requal.report.cells import span
from requal.report.failure_rates import product_rates
from requal.wording import percent, printable

FIGURE_HEADINGS = ("false pass (95%)", "false block", "agree", "kappa", "decided")
PIPED_WIDTH = 200


def plain(text: object, style: str = "") -> Text:
    """Users' text as text: no markup, and no control code that a terminal would obey."""
    return Text(printable(text), style=style)


def say(text: object = "", style: str = "", indent: int = 0) -> None:
    """A paragraph on stdout. It is wrapped for a terminal, and left on one line for a pipe."""
    if sys.stdout.isatty():
        Console().print(Padding(plain(text, style), (0, 0, 0, indent), expand=False))
    else:
        print(" " * indent + plain(text).plain)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(
        *(Column(plain(heading), overflow="fold") for heading in headings),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=False,
    )
    for row in rows:
        table.add_row(*(plain(cell) for cell in row))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def print_lines(result: Record, lines: Iterable[str], *, as_json: bool) -> None:
    """A command's result as JSON, or as the lines that tell it."""
    if as_json:
        print_json({"schema": 1} | result.model_dump(mode="json"))
        return
    for line in lines:
        say(line)


def print_audit(audit: Audit, *, as_json: bool, outlooks: bool = False) -> None:
    if as_json:
        print_json(audit.to_dict())
        return
    several = len({result.criterion for result in audit.results}) > 1
    for line in audit.headline:
        say(line, "bold")
    for error in audit.common_errors[:LEADING_ERRORS]:
        if error.example:
            say(f"One error of {error.judge}: {error.example}")
    for line in choice_lines(audit):
        say(line)
    for product in product_rates(audit):
        say(f"\n{product.sentence}", "bold")
        for line in (product.basis, *product.breakdowns()):
            say(line, indent=2)
    for answer in audit.answers:
        say(f"\n{answer.judge}{f' on {answer.criterion}' if several else ''} {answer.headline}.")
        for detail in (*answer.details, *design_lines(audit, answer, outlooks=outlooks)):
            say(detail, indent=2)
    if audit.answers:
        say()
        results = [audit.result(answer.judge, answer.criterion) for answer in audit.answers]
        names = [f"{result.judge} / {result.criterion}" if several else result.judge for result in results]
        rows = [
            [name, role_name(result.role), *figure_cells(result)] for name, result in zip(names, results, strict=True)
        ]
        print_table(["judge", "supports", *FIGURE_HEADINGS], rows)
    if audit.notes:
        say()
    for note in audit.notes:
        say(note, "dim")
    if isinstance(audit, RunAudit):
        say()
        for alert in audit.alerts:
            say(alert.text, "bold")
        for step in audit.next_steps:
            say(f"Next: {step}", "bold")
        for line in doubt_lines(audit.doubtful):
            say(line, indent=2)
        for failure in audit.private_details:
            say(f"{failure.judge}: {failure.text}")
        say(f"Calls: {audit.calls.made:,} made, {audit.calls.cached:,} cached. Report: {audit.report}")


def figure_cells(figures: Figures) -> list[str]:
    return [
        span(figures.false_pass),
        percent(figures.false_block.value),
        percent(figures.agreement.value),
        "n/a" if figures.kappa.value is None else f"{figures.kappa.value:.2f}",
        f"{figures.coverage.numerator:,}/{figures.coverage.denominator:,}",
    ]
