"""Moving the labelling server's answers into the tables, by the rules that a returned packet goes by."""

from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc

from requal.ingest.words import mapped
from requal.labels.importing import store_bound
from requal.labels.labellers import Labellers
from requal.labels.served.journal import read_journal
from requal.store.store import Store, stored_time
from requal.store.tables import ASSIGNMENTS
from requal.store.workspace import Workspace


def take_in_answers(space: Workspace) -> None:
    """Store what the journal has and the tables lack. It needs the lock, and may replace `matched`."""
    if (lines := read_journal(space.store)) is None:
        return
    db = space.db
    lines = lines.filter(pc.is_in(lines["event"], pa.array(["answered", "skipped"])))
    names = mapped(lines["annotator"], Labellers(space).spelled, pa.string())
    db.supply("journal", lines.drop_columns("annotator").append_column("annotator", names))
    # An answer that was cleared is stored before its clearing, since withdrawing one side does not end a dispute.
    for cleared in (False, True):
        if len(answers := db.table("served/unstored_answers", cleared=cleared)):
            db.supply("matched", answers)
            db.build("labels/bound_answers", bound=True)
            store_bound(space)
    # After the answers: a served entry that is stored without one counts as skipped.
    space.append(ASSIGNMENTS, db.build("served/unstored_entries"))
    db.drop("unstored_entries", "journal")


def answers_since(store: Store, moment: datetime | None) -> int:
    """How many entries were answered on the server after `moment`, or at all."""
    if (lines := read_journal(store)) is None:
        return 0
    answered = lines.filter(pc.equal(lines["event"], "answered"))
    if moment:
        answered = answered.filter(pc.greater(answered["recorded_at"], stored_time(moment)))
    return len(answered["token"].unique())
