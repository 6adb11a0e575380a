"""What a run keeps to itself of the slices whose values are item text."""

from requal.records.audit import RunAudit
from requal.records.text_slices import item_columns, text_columns, value_numbers
from requal.store.workspace import Workspace


def without_sealed_slices(space: Workspace, audit: RunAudit) -> RunAudit:
    """A slice for each question would show the sealed ones, each beside its verdicts."""
    audit.text_slices = text_columns(audit.slices, item_columns(space.project.settings.sources))
    if not audit.text_slices:
        return audit
    rows = space.db.rows("seal/unshowable_slice_values", columns=list(space.project.slice_columns))
    hidden = {(row["name"], row["value"].casefold()) for row in rows}
    numbers = value_numbers(audit.slices, audit.text_slices)
    return audit.withholding({(name, v): n for (name, v), n in numbers.items() if (name, v.casefold()) in hidden})
