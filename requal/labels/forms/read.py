"""Reading the answers on a filled packet, whichever form it was labelled on."""

from datetime import UTC
from pathlib import Path

from requal.errors import InputError, quoted
from requal.labels.forms import label_studio_export
from requal.labels.forms.columns import ANNOTATOR, LABEL, LABELLED_AT, NOTES, TOKEN
from requal.labels.packet import Answer
from requal.readers.formats import open_file
from requal.readers.tables import ROW, read_table
from requal.readers.times import to_times
from requal.scale import normal


def read_answers(path: Path, *, encoding: str = "utf-8") -> list[Answer] | None:
    """The entries that have a label, or None if the file is an ordinary table. Times are in UTC."""
    if path.suffix.lower() in (".html", ".htm"):
        fix = "Open it in the browser that it was labelled in, press Download, and import that file."
        raise InputError("the page itself holds no answers.", fix, file=path)
    # Asking for the id picks the right sheet of a workbook, where the codebook may be the longer one.
    names = {normal(name): name for name in open_file(path, encoding, [TOKEN, LABEL]).names()}
    if label_studio_export.TOKEN_PATH in names:
        return label_studio_export.read(path, encoding)
    if TOKEN not in names:
        return None
    if "annotation_id" in names:
        cause = "this Label Studio export does not say whether a prediction was on show."
        raise InputError(cause, 'Export the project as "JSON", not as CSV or JSON-MIN.', file=path)
    optional = (NOTES, ANNOTATOR, LABELLED_AT)
    columns = {name: names.get(name, name) for name in (TOKEN, LABEL, *optional)}
    table = read_table(path, columns, optional=optional, encoding=encoding)
    table = table.filter(table[LABEL].is_valid())
    times = to_times(table[LABELLED_AT], table[ROW], file=path).to_pylist()
    answers = []
    for row, time in zip(table.to_pylist(), times, strict=True):
        if row[TOKEN] is None:
            cause = f"the label {quoted(row[LABEL])} has no {TOKEN}."
            raise InputError(cause, "Copy the id back from the packet, or delete the row.", file=path, row=row[ROW])
        labelled_at = time and time.replace(tzinfo=UTC)
        answers.append(Answer(row[ROW], row[TOKEN].lower(), row[LABEL], row[NOTES], row[ANNOTATOR], labelled_at))
    return answers
