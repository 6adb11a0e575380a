"""A packet as a spreadsheet: one row for each entry, and further rows for text that is too long for a cell."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from pathlib import Path

from requal import files, spreadsheets
from requal.labels.forms import codebook
from requal.labels.forms.columns import CHOICES, LABEL, NOTES, QUESTION, TOKEN
from requal.labels.forms.parts import as_columns
from requal.labels.packet import LabelPacket
from requal.spreadsheets import Sheet, Workbook, cell_pieces

_CONTINUED = "(continued from the row above)"
_TALL = "\n\n(This row holds more than fits on screen. Double-click a cell to read all of it.)"
_WIDTHS = {TOKEN: 14, QUESTION: 30, CHOICES: 18, LABEL: 18, NOTES: 30}
_TEXT_WIDTHS = (20, 70)
_LINE_HEIGHT, _MOST_HEIGHT = 15, 409
_WRAPPED = {"text_wrap": True, "valign": "top", "bottom": 1, "bottom_color": "#C8CDD5"}
# The text format keeps a typed "-1 for tone" from being taken as a formula.
_TO_FILL = {**_WRAPPED, "bg_color": "#FFF8DC", "num_format": "@"}


def write_csv(packet: LabelPacket, path: Path) -> None:
    header, rows = _table(packet)
    spreadsheets.write_csv(path, header, (row for _, row in rows))


def write_codebook(packet: LabelPacket, path: Path) -> None:
    files.write_text(path, f"{_instructions(packet)}\n\n{codebook.as_text(packet.codebook)}")


def write_xlsx(packet: LabelPacket, path: Path) -> None:
    header, rows = _table(packet)
    widths = [_WIDTHS.get(name) or _width([row[i] for _, row in rows]) for i, name in enumerate(header)]
    with spreadsheets.workbook(path) as book:
        sheet = book.sheet("labels", header, [_TO_FILL if name in (LABEL, NOTES) else _WRAPPED for name in header])
        _set_widths(sheet, widths)
        for _, row in rows:
            if _height(row, widths) == _MOST_HEIGHT:
                row[header.index(QUESTION)] += _TALL
            sheet.add(row, _height(row, widths))
        _add_codebook(book, packet)
        _add_drop_downs(sheet, header.index(LABEL), [criterion for criterion, _ in rows], _add_choices(book, packet))


def shown_question(cell: str | None) -> str | None:
    """The question in a sheet's cell, without what was added to it. A row that only continues another has none."""
    return (cell or "").partition(_TALL.strip())[0].replace(_CONTINUED, "").strip() or None


def _table(packet: LabelPacket) -> tuple[list[str], list[tuple[str, list[str]]]]:
    """The header, and each row with its criterion."""
    criteria = {criterion.id: criterion for criterion in packet.codebook}
    offered = {name: " / ".join(codebook.choices(criterion)) for name, criterion in criteria.items()}
    names, shown = as_columns(packet)
    rows = []
    for entry, texts in zip(packet.entries, shown, strict=True):
        pieces = [cell_pieces(text) for text in texts]
        questions = [criteria[entry.criterion].question] + [_CONTINUED] * (max(map(len, pieces), default=1) - 1)
        for question, offer, *cells in zip_longest(questions, [offered[entry.criterion]], *pieces, fillvalue=""):
            rows.append((entry.criterion, [entry.token, *cells, question, offer, "", ""]))
    return [TOKEN, *names, QUESTION, CHOICES, LABEL, NOTES], rows


def _instructions(packet: LabelPacket) -> str:
    return (
        f"{codebook.INSTRUCTIONS[packet.purpose]} Put one of the choices in the {LABEL} column, and anything else "
        f"in {NOTES}. Leave {TOKEN} as it is. You can send the file back partly filled."
    )


def _add_codebook(book: Workbook, packet: LabelPacket) -> None:
    widths = (20, 26, 110)
    sheet = book.sheet("codebook", ("criterion", "part", "text"), (_WRAPPED, {**_WRAPPED, "bold": True}, _WRAPPED))
    _set_widths(sheet, widths)
    lines = [("", "How to label", _instructions(packet))]
    lines += [(criterion.id, *line) for criterion in packet.codebook for line in codebook.lines(criterion)]
    for criterion, heading, text in lines:
        for piece in cell_pieces(text):
            sheet.add((criterion, heading, piece), _height((criterion, heading, piece), widths))


def _add_choices(book: Workbook, packet: LabelPacket) -> dict[str, str]:
    """A hidden sheet for the drop-downs, whose own lists hold only 255 characters. Returns each criterion's range."""
    sheet = book.sheet("choices", ("choice",))
    sheet.worksheet.hide()
    ranges = {}
    for criterion in packet.codebook:
        first = sheet.rows + 1
        for label in codebook.choices(criterion):
            sheet.add((label,))
        ranges[criterion.id] = f"=choices!$A${first}:$A${sheet.rows}"
    return ranges


def _add_drop_downs(sheet: Sheet, column: int, criteria: Sequence[str], ranges: Mapping[str, str]) -> None:
    for criterion, first, last in _runs(criteria):
        rule = {"validate": "list", "source": ranges[criterion], "error_message": "Pick one of the choices."}
        sheet.worksheet.data_validation(first, column, last, column, rule)


def _runs(criteria: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    last = 0
    for criterion, run in groupby(criteria):
        first, last = last + 1, last + len(list(run))
        yield criterion, first, last


def _set_widths(sheet: Sheet, widths: Sequence[int]) -> None:
    for column, width in enumerate(widths):
        sheet.worksheet.set_column(column, column, width)


def _width(texts: Sequence[str]) -> int:
    """Wide enough to show the longest text in about six lines."""
    least, most = _TEXT_WIDTHS
    return min(max(least, max(map(len, texts)) // 6), most)


def _height(row: Sequence[str], widths: Sequence[int]) -> int:
    """Spreadsheets do not all fit rows to wrapped text when they open a file, so the height is estimated."""
    lines = max(
        sum(math.ceil(len(line) / (0.9 * width)) or 1 for line in text.split("\n"))
        for text, width in zip(row, widths, strict=True)
    )
    return min(_LINE_HEIGHT * lines + 4, _MOST_HEIGHT)
