"""Reading a user's file, and proposing a project for it."""

from dataclasses import replace
from pathlib import Path

from requal.commands.init.columns import ColumnProfile, listed
from requal.commands.init.from_table import propose_for_table
from requal.commands.init.from_traces import propose_for_traces
from requal.commands.init.proposal import Choices, Proposal
from requal.errors import InputError, quoted
from requal.readers.cells import text_column
from requal.readers.logs import default_columns
from requal.readers.names import position
from requal.readers.selection import Selection
from requal.readers.tables import ROW, column_names, read_table
from requal.readers.trace_feedback import only_corrects
from requal.readers.traces.exports import TOOLS, open_export


def propose(selection: Selection, choices: Choices, encoding: str) -> Proposal:
    """`selection` has its files, and its `items` decided."""
    first = selection.files[0]
    names = column_names(first, encoding=encoding, selection=selection)
    choices = _as_spelt(choices, names, first)
    named = [*filter(None, choices.columns.values()), *choices.labels, *choices.judges, *choices.slices]
    for column in set(choices.labels) & set(choices.judges):
        raise InputError(f"{quoted(column)} is both label and judge.", "A judge cannot be its own reference.")
    wanted = {name: name for name in (*(name for name in names if names.count(name) == 1 and name != ROW), *named)}
    if selection.items != "rows":
        columns = _profiles(selection.files, wanted, selection, choices, encoding)
        return propose_for_traces(columns, choices, lambda column: only_corrects(column, selection, encoding))

    if choices.origins:
        raise InputError("--origin is for the scores in an export of traces.", "Use --label or --judge.", file=first)
    columns = _profiles(selection.files[:1], wanted, selection, choices, encoding)
    proposal = propose_for_table(columns, choices, default_columns(first, encoding=encoding))
    can_measure = proposal.labels and proposal.judges and "id" in proposal.columns
    if proposal.columns.keys().isdisjoint(("output", "messages")) and not can_measure:
        raise _no_output(first, names, encoding)
    return proposal


def _as_spelt(choices: Choices, names: list[str], file: Path) -> Choices:
    """With each column named as the file has it."""

    def spelt(name: str) -> str:
        place = position(name, names, file)
        return name if place is None else names[place]

    groups = (choices.labels, choices.judges, choices.slices)
    labels, judges, slices = (tuple(dict.fromkeys(map(spelt, group))) for group in groups)
    columns = {field: spelt(name) for field, name in choices.columns.items()}
    return replace(choices, columns=columns, labels=labels, judges=judges, slices=slices)


def _profiles(
    files: tuple[Path, ...], wanted: dict[str, str], selection: Selection, choices: Choices, encoding: str
) -> list[ColumnProfile]:
    tables = [read_table(file, wanted, encoding=encoding, selection=selection) for file in files]
    if not any(map(len, tables)):
        raise InputError("no row meets the filter.", "Check --where.", file=files[0])
    cells = {name: text_column([chunk for table in tables for chunk in table[name].chunks]) for name in wanted}
    return [ColumnProfile(name, cells[name], files[0], choices.values) for name in wanted]


def _no_output(file: Path, names: list[str], encoding: str) -> InputError:
    if (export := open_export(file, encoding)) and not export.shape.holds_spans:
        cause = f"this is an export of scores from {export.shape.tool}, without their traces."
        return InputError(cause, "Give the traces with --from, and this file with --scores.", file=file)
    cause = f"no column looks like the output to grade, and this is no export of traces from {TOOLS}."
    return InputError(cause, f"Add --column output=COL. The columns are {listed(names, 20)}.", file=file)
