"""Moving the labelling server's answers into the tables, by the rules that a returned packet goes by."""

import pyarrow as pa

import requal.compute as pc
from requal.config.project import Project
from requal.ingest.words import mapped
from requal.labels.importing import store_bound
from requal.labels.labellers import LabellerNames
from requal.labels.served.journal import journal_folder, read_journal
from requal.store.history import manifests
from requal.store.store import Store
from requal.store.tables import ANNOTATIONS, ASSIGNMENTS
from requal.store.workspace import Workspace


def take_in_answers(space: Workspace) -> None:
    """Store what the journal has and the tables lack. It needs the lock, and may replace `matched`."""
    if (lines := read_journal(space.store)) is None:
        return
    db = space.db
    lines = lines.filter(pc.is_in(lines["event"], pa.array(["answered", "skipped"])))
    names = mapped(lines["annotator"], LabellerNames(space).spelled, pa.string())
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


def put_away_answers(project: Project) -> None:
    """Take them in, for a command that has no other use for the lock."""
    if journal_folder(Store(project.store_path)).exists():
        with Workspace(project) as space, space.locked():
            take_in_answers(space)


def new_answers(store: Store) -> int:
    """How many entries have an answer from the server that the last run did not have."""
    if (lines := read_journal(store)) is None:
        return 0
    answered = lines.filter(pc.equal(lines["event"], "answered"))
    part = max((run["last_part"].get(ANNOTATIONS.name, 0) for run in manifests(store)), default=0)
    with store.connect(ANNOTATIONS, ASSIGNMENTS) as db:
        if newest := db.first("served/last_taken_in", part=part)["labelled_at"]:
            answered = answered.filter(pc.greater(answered["recorded_at"], newest))
    return len(answered["token"].unique())
