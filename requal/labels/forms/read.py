"""Reading the answers on a filled packet, whichever form it was labelled on."""

from datetime import UTC
from pathlib import Path

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.labels.forms import label_studio_export
from requal.labels.forms.columns import ANNOTATOR, LABEL, LABELLED_AT, NOTED_AT, NOTES, QUESTION, TOKEN
from requal.labels.forms.sheets import shown_question
from requal.labels.packet import Answer, ReturnedPacket
from requal.readers.formats import open_file
from requal.readers.tables import ROW, read_table
from requal.readers.times import to_times
from requal.scale import normal


def read_packet(path: Path, *, encoding: str = "utf-8") -> ReturnedPacket | None:
    """What came back, or None if the file is an ordinary table. Times are in UTC."""
    if path.suffix.lower() in (".html", ".htm"):
        fix = "Open it in the browser that it was labelled in, press Download, and import that file."
        raise InputError("the page itself holds no answers.", fix, file=path)
    # Asking for the id picks the right sheet of a workbook, where the codebook may be the longer one.
    names = {normal(name): name for name in open_file(path, encoding, [TOKEN, LABEL]).names()}
    if label_studio_export.TOKEN_PATH in names:
        return ReturnedPacket(label_studio_export.read(path, encoding), [])
    if TOKEN not in names:
        return None
    if "annotation_id" in names:
        cause = "this Label Studio export does not say whether a prediction was on show."
        raise InputError(cause, 'Export the project as "JSON", not as CSV or JSON-MIN.', file=path)
    optional = (NOTES, ANNOTATOR, LABELLED_AT, QUESTION)
    columns = {name: names.get(name, name) for name in (TOKEN, LABEL, *optional)}
    table = read_table(path, columns, optional=optional, encoding=encoding)
    is_download = path.suffix.lower() == ".json" and LABELLED_AT in names
    # Only the page times a blank. In a sheet, a date is filled down over rows that nobody has reached.
    written = table[LABELLED_AT] if is_download else pc.if_else(table[LABEL].is_valid(), table[LABELLED_AT], None)
    answers, blanks = list[Answer](), list[Answer]()
    for row, time in zip(table.to_pylist(), to_times(written, table[ROW], file=path).to_pylist(), strict=True):
        if row[TOKEN] is not None:
            given = (row[LABEL], row[NOTES], row[ANNOTATOR], time and time.replace(tzinfo=UTC))
            answer = Answer(row[ROW], row[TOKEN].lower(), *given, question=shown_question(row[QUESTION]))
            (blanks if answer.label is None else answers).append(answer)
        elif row[LABEL] is not None:
            cause = f"the label {quoted(row[LABEL])} has no {TOKEN}."
            raise InputError(cause, "Copy the id back from the packet, or delete the row.", file=path, row=row[ROW])
    # Pages that did not time notes left a cleared answer out. Today's says so, and lacks only what it never showed.
    return ReturnedPacket(answers, blanks, omits_blanks=is_download and NOTED_AT not in names)
