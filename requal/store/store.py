"""The store folder: append-only facts, checkpointed snapshots and run manifests."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from weakref import WeakKeyDictionary

import pyarrow as pa
from filelock import FileLock, Timeout

from requal.errors import InputError, Interrupted
from requal.files import write_text
from requal.store.database import Database, Rows
from requal.store.merged import MergedParts
from requal.store.tables import FACTS, Table

FORMAT = 1
LOCK_WAIT_SECONDS = 3600


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._marker = root / "format.json"
        self._lock = FileLock(root / ".lock", thread_local=False)
        self._attached: WeakKeyDictionary[Database, dict[str, list[Path]]] = WeakKeyDictionary()
        if self._marker.exists():
            self._check_format()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The right to write. An overlapping run waits its turn."""
        self.root.mkdir(parents=True, exist_ok=True)
        self._acquire()
        try:
            if not self._marker.exists():
                write_text(self._marker, json.dumps({"format": FORMAT}) + "\n")
            if self._lock.lock_counter == 1:
                for draft in self.root.rglob(".*.draft"):  # left by a killed run
                    draft.unlink()
            yield
        finally:
            self._lock.release()

    def connect(self) -> Database:
        """A database with a view of each fact table."""
        db = Database()
        self.attach(db)
        return db

    def attach(self, db: Database) -> None:
        """Bring the views up to date with the parts on disk."""
        for table in FACTS.values():
            self._attach(db, table)

    def parts(self, table: Table) -> list[Path]:
        return sorted((self.root / table.name).glob("part-*.parquet"))

    def state(self, *tables: Table) -> list[tuple[str, int]]:
        """What changes whenever one of these tables does."""
        return [(table.name, len(self.parts(table))) for table in tables]

    def append(self, db: Database, table: Table, rows: str | Rows, now: datetime) -> int:
        """Add rows, given as such or as the name of a relation in `db`, all or none. Returns how many."""
        if not self._lock.is_locked:
            raise RuntimeError("Take the store's lock before appending.")
        if not isinstance(rows, str):
            if not (rows := rows if isinstance(rows, pa.Table) else list(rows)):
                return 0
            rows = db.supply("rows_to_append", rows, table.types)
        relation = db.connection.table(rows)
        if not (added := len(relation)):
            return 0
        part = max((int(path.stem.removeprefix("part-")) for path in self.parts(table)), default=0) + 1
        given = {name: f'"{name}"' for name in relation.columns} | {"part": "$part", "written_at": "$now"}
        path = self.root / table.name / f"part-{part:06d}.parquet"
        db.copy(path, f"select {_typed(table, given)} from {rows}", {"part": part, "now": stored_time(now)})
        self._merged(table, self.parts(table)).write(db)
        self._attach(db, table)
        return added

    def snapshot(self, name: str, key: str, suffix: str = ".parquet") -> Path:
        """Where the derived table with this hash of its inputs is, or will be."""
        return self.root / "derived" / name / f"{key}{suffix}"

    def manifests(self) -> list[Path]:
        """Those of the runs that ended, oldest first."""
        return sorted((self.root / "runs").glob("*/manifest.json"))

    def next_run_number(self) -> int:
        return len(self.manifests()) + 1

    def _acquire(self) -> None:
        for seconds in (1, LOCK_WAIT_SECONDS):
            with suppress(Timeout):
                self._lock.acquire(timeout=seconds)
                return
            logging.getLogger("requal").info("Another run is working on this project.")
        raise Interrupted("It has held the project for an hour. Try again when it ends.")

    def _attach(self, db: Database, table: Table) -> None:
        parts, attached = self.parts(table), self._attached.setdefault(db, {})
        if attached.get(table.name) == parts:  # A part never changes, and making a view reads each one's footer.
            return
        given, source = {}, "(select 1) where false"
        if parts:
            source = db.load(f"{table.name}_parts", self._merged(table, parts).files())
            given = {name: f'"{name}"' for name in db.connection.table(source).columns}
        db.attach(table.name, f"select {_typed(table, given)} from {source}")
        attached[table.name] = parts

    def _merged(self, table: Table, parts: list[Path]) -> MergedParts:
        return MergedParts(self.root / "derived" / f"merged-{table.name}", parts)

    def _check_format(self) -> None:
        try:
            found = int(json.loads(self._marker.read_bytes())["format"])
        except (ValueError, KeyError, TypeError):
            raise InputError("the file is damaged.", "Restore the store from a backup.", file=self._marker) from None
        if found > FORMAT:
            cause = f"this store has format {found}, and this requal reads up to format {FORMAT}."
            raise InputError(cause, "Upgrade requal.", file=self.root)


def stored_time(moment: datetime) -> datetime:
    """Tables hold UTC without a zone."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _typed(table: Table, given: Mapping[str, str]) -> str:
    """The table's columns, with null for those not given, so that older parts read as newer ones do."""
    return ", ".join(f'{given.get(name, "null")}::{kind} as "{name}"' for name, (kind, _) in table.columns.items())
