"""Setting requal.lock against the ledger, for the commands that only read it."""

from requal.authority.ledger import condensed, standing_revocations
from requal.config.project import Project
from requal.records.grants import IN_FORCE, Grant
from requal.records.lock import LOCK_NAME, LockFile
from requal.records.lock_checks import run_time
from requal.store.held_grants import latest_grants, ledger_lacks, unrecorded
from requal.store.store import Store, run_number
from requal.store.tables import LEDGER

OLDER = f'{LOCK_NAME} is older than the store, and "requal run" brings it up to date'


def held_to_ledger(lock: LockFile, project: Project) -> LockFile:
    """The lock, less what the ledger has ended since. A grant that the ledger should know and does not is an error.

    One from a later run than any in the ledger stands, as it would with no store: this copy of the store is behind.
    """
    with Store(project.store_path).reading(LEDGER) as db:
        in_force = [grant for grant in lock.grants if grant.state in IN_FORCE]
        unknown, latest = unrecorded(db, in_force), {grant.key: grant for grant in latest_grants(db)}
        runs = [row["run"] for row in db.rows("ledger/runs_in_ledger")]
        revocations = standing_revocations(db)
    later = {run for run in {grant.run for grant in unknown} if all(_follows(run, other) for other in runs)}
    if denied := [grant for grant in unknown if grant.run not in later]:
        raise ledger_lacks(denied, project.root)

    newer = {grant.key for grant in unknown}
    ended = {
        grant.place
        for grant in in_force
        if grant.key not in newer and latest[grant.key].state not in ("live", grant.state)
    }
    grants = [grant for grant in lock.grants if grant.place not in ended]
    grants += condensed(_noted(grant) for grant in latest.values() if grant.place in ended)
    listed = {act.key for act in lock.revocations}
    unlisted = [act for act in revocations.values() if act.key not in listed]
    return lock.model_copy(update={"grants": grants, "revocations": [*lock.revocations, *unlisted]})


def _follows(run: str, other: str) -> bool:
    """By number and by time, since another store counts its runs apart."""
    began, other_began = run_time(run), run_time(other)
    return bool(began and other_began and began >= other_began) and run_number(run) > run_number(other)


def _noted(grant: Grant) -> Grant:
    return grant.changed(reason=f"{grant.reason} ({OLDER})") if grant.reason else grant
