"""`requal start-afresh`: go on without the store that wrote requal.lock."""

from datetime import datetime

from requal.authority.ledger import Ledger
from requal.records.base import Record
from requal.records.grants import IN_FORCE, Grant
from requal.remote.sync import synced_workspace
from requal.store.held_grants import unrecorded
from requal.store.workspace import Folder

STALE = 'the ledger had lost its later history; "requal run" decides on it again'


class FreshStart(Record):
    given_up: list[Grant]
    """The grants and suspensions that requal.lock held and the ledger did not."""


def start_afresh(project: Folder = ".", *, now: datetime | None = None) -> FreshStart:
    """Give up the grants and suspensions in requal.lock that the store's ledger lacks, so that runs can go on.

    Revocations, frozen examples and thresholds stay. The next run grants only what this store's evidence supports.
    """
    with synced_workspace(project, now) as space, space.locked():
        if given_up := unrecorded(space.db, space.lock.grants):
            ledger, places = Ledger(space), {grant.place for grant in given_up}
            # An older copy of the store must not bring back a grant that has ended since.
            stale = [grant for grant in ledger.grants.values() if grant.place in places and grant.state in IN_FORCE]
            ledger.record([("suspension", grant.changed(state="suspended", reason=STALE)) for grant in stale])
            ledger.update_lock()
            space.lock.refusals = []
            space.lock.write(space.project.root)
    return FreshStart(given_up=given_up)
