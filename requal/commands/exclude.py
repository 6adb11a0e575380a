"""`requal labels exclude`: a named person sets aside doubtful items that nobody can label."""

from collections.abc import Sequence
from datetime import datetime

from requal.authority.ledger import check_signature
from requal.labels.settling import exclude_items
from requal.pipeline.inputs import Inputs
from requal.records.base import Record
from requal.records.labels import DoubtfulItem
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


class Excluded(Record):
    excluded: list[DoubtfulItem]
    """By this call, each with the doubt that it was in."""
    doubtful: int
    """The items in the whole project that still wait to be settled."""


def exclude(
    project: Folder = ".",
    *,
    ids: str | Sequence[str],
    by: str,
    reason: str,
    criterion: str | None = None,
    system: str | None = None,
    now: datetime | None = None,
) -> Excluded:
    """Set doubtful items aside, and log who did, when and why. An id is the item's own or its packet_id.

    Exclusions count toward the share of labels that may be unresolved. A later answer on the item ends one.
    """
    check_signature(by, reason)
    with synced_workspace(project, now) as space:
        if criterion:
            space.project.criterion(criterion)
        with Inputs(space).stored():
            names = [ids] if isinstance(ids, str) else [str(name) for name in ids]
            excluded = exclude_items(space, names, criterion, system, by.strip(), reason.strip())
            return Excluded(excluded=excluded, doubtful=space.db.first("labels/label_overview")["n_doubtful"])
