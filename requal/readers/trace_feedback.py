"""Who said what of each trace or span, for the columns of scores that serve as labels."""

from collections.abc import Iterator
from pathlib import Path

from requal.readers.json_text import parse_json
from requal.readers.names import loose
from requal.readers.selection import Selection
from requal.readers.tables import read_table
from requal.readers.traces.scores import FEEDBACK, NUMBER, Feedback


def feedback_in(file: Path, column: str, selection: Selection, encoding: str) -> list[list[Feedback]]:
    """For each selected item, each author's answer in this column."""
    wanted = loose(column)
    return [list(_answers(cell, wanted)) for cell in _cells(file, selection, encoding)]


def _answers(cell: str | None, column: str) -> Iterator[Feedback]:
    for answer in map(Feedback._make, parse_json(cell or "[]")):
        if loose(answer.column) == column:
            yield answer
        elif answer.number is not None and loose(answer.column + NUMBER) == column:
            yield answer._replace(value=answer.number)


def only_corrects(column: str, selection: Selection, encoding: str) -> bool:
    """Whether all of a column's feedback overrules a verdict. It was then given because of the verdict.

    Where some of it agrees, the corrections count with the rest: to drop only those would hide the judge's errors.
    """
    has_any, wanted = False, loose(column)
    for file in selection.files:
        for answer in (answer for cell in _cells(file, selection, encoding) for answer in _answers(cell, wanted)):
            if not answer.is_correction:
                return False
            has_any = True
    return has_any


def _cells(file: Path, selection: Selection, encoding: str) -> Iterator[str | None]:
    for chunk in read_table(file, {FEEDBACK: FEEDBACK}, encoding=encoding, selection=selection)[FEEDBACK].chunks:
        yield from chunk.to_pylist()
