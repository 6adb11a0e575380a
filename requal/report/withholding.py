"""What a run keeps to itself of the slices whose values are item text."""

from collections.abc import Sequence

from requal.records.audit import RunAudit
from requal.records.decisions import Result
from requal.records.text_slices import SliceAliases, item_columns, text_columns
from requal.store.workspace import Workspace


def public_aliases(space: Workspace, results: Sequence[Result]) -> SliceAliases:
    """For what leaves the project although nobody asked for `--public`: alerts, and the reasons in requal.lock."""
    slices = [scope.slice for scope in (*results, *space.lock.grants)]
    return SliceAliases(slices, item_columns(space.project.settings.sources))


def without_sealed_slices(space: Workspace, audit: RunAudit) -> RunAudit:
    """A slice for each question would show the sealed ones, each beside its verdicts."""
    audit.text_slices = text_columns(audit.slices, item_columns(space.project.settings.sources))
    if not audit.text_slices:
        return audit
    rows = space.db.rows("seal/unshowable_slice_values", columns=list(space.project.slice_columns))
    hidden = {(row["name"], row["value"].casefold()) for row in rows}
    return SliceAliases(audit.slices, audit.text_slices, only=hidden).everywhere(audit)
