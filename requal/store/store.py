"""The store folder: append-only facts, checkpoints and run manifests."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import duckdb
from filelock import FileLock, Timeout

from requal.errors import InputError, Interrupted
from requal.files import write_text
from requal.store.checkpoints import Checkpoints
from requal.store.counters import Counters
from requal.store.database import Database, Rows
from requal.store.merged import MergedParts
from requal.store.parts import check_parts, list_parts, part_path, read_through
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

    def is_busy(self) -> bool:
        """Whether another command holds the right to write."""
        if not self.root.exists():
            return False
        try:
            with self._lock.acquire(timeout=0):
                return False
        except Timeout:
            return True

    def connect(self, *tables: Table) -> Database:
        """A database with a view of each of these fact tables, or of all."""
        self.check(*tables)
        db = Database()
        try:
            self.attach(db, *tables)
        except duckdb.Error as error:
            db.__exit__()
            self.diagnose(error)
            raise
        return db

    @contextmanager
    def reading(self, table: Table) -> Iterator[Database]:
        """For a look at one table, whatever the state of the others."""
        with self.connect(table) as db:
            try:
                yield db
            except Exception as error:
                self.diagnose(error)
                raise

    def check(self, *tables: Table) -> None:
        """Refuse a store that has lost a part of a fact table, or has one that was cut or changed."""
        written = [Counters.read(self.root).parts, *(manifest["last_part"] for manifest in self.runs().values())]
        for table in tables or FACTS.values():
            check_parts(self.root / table.name, max(parts.get(table.name, 0) for parts in written))

    def diagnose(self, error: BaseException | None) -> None:
        """If a query failed because a part is damaged, raise the error that says which."""
        import pyarrow as pa

        if isinstance(error, duckdb.Error | UnicodeDecodeError | pa.ArrowInvalid):
            self.check()
            read_through(part.resolve() for table in FACTS.values() for part in self.parts(table))

    def attach(self, db: Database, *tables: Table) -> None:
        """Bring the views up to date with the parts on disk."""
        for table in tables or FACTS.values():
            self._attach(db, table)

    def parts(self, table: Table) -> list[Path]:
        return list_parts(self.root / table.name)

    def state(self, *tables: Table) -> list[tuple[str, int]]:
        """What changes whenever one of these tables does."""
        return [(table.name, len(self.parts(table))) for table in tables]

    def append(self, db: Database, table: Table, rows: "str | Rows", now: datetime) -> int:
        """Add rows, given as such or as the name of a relation in `db`, all or none. Returns how many."""
        import pyarrow as pa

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
        path = part_path(self.root / table.name, part)
        values = {"part": part, "now": stored_time(now)}
        db.copy(path, f"select {_typed(table, given)} from {rows}", values, with_checksum=True)
        counters = Counters.read(self.root)
        counters.parts = {name: count for name, count in self.state(*FACTS.values()) if count} | counters.parts
        counters.parts[table.name] = part
        counters.write(self.root)
        self._merged(table, self.parts(table)).write(db)
        self._attach(db, table)
        return added

    def checkpoints(self, name: str, suffix: str = ".parquet") -> Checkpoints:
        return Checkpoints(self.root / "derived" / name, suffix)

    def runs(self) -> dict[Path, dict[str, Any]]:
        """The folder and manifest of each run that ended, oldest first.

        The first release numbered runs by counting their folders, so a run's number alone does not place it.
        """
        last, ended = self.last_run_name(), {}
        for path in (self.root / "runs").glob("*/manifest.json"):
            with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
                manifest = json.loads(path.read_bytes())
                if manifest["run"] == path.parent.name:
                    place = sum(manifest["last_part"].values()), manifest["run"] == last, manifest["time"], path.parent
                    ended[place] = manifest
        return {place[-1]: ended[place] for place in sorted(ended)}

    def manifests(self) -> list[Path]:
        return [folder / "manifest.json" for folder in self.runs()]

    def last_run_name(self) -> str:
        """It outlasts the run's folder. It is empty until a run of this release has ended."""
        return Counters.read(self.root).last_run

    def next_run_number(self, db: Database) -> int:
        """One more than any that the store still has a trace of."""
        names = [self.last_run_name(), *(row["run"] for row in db.rows("ledger/runs_named"))]
        names += [folder.name for folder in (self.root / "runs").glob("*")]
        return max(map(run_number, names)) + 1

    def end_run(self, name: str, manifest: Mapping[str, Any]) -> None:
        """The counter comes first, so that a kill in between cannot leave an older run as the last."""
        Counters.read(self.root).model_copy(update={"last_run": name}).write(self.root)
        write_text(self.root / "runs" / name / "manifest.json", json.dumps(manifest, indent=2))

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
        given, source = {}, None
        if parts:
            source = db.load(f"{table.name}_parts", self._merged(table, parts).files())
            given = {name: f'"{name}"' for name in db.connection.table(source).columns}
        db.attach(table.name, f"select {_typed(table, given)} from {source or '(select 1) where false'}", source)
        attached[table.name] = parts

    def _merged(self, table: Table, parts: list[Path]) -> MergedParts:
        return MergedParts(self.checkpoints(f"merged-{table.name}"), parts)

    def _check_format(self) -> None:
        try:
            stored = int(json.loads(self._marker.read_bytes())["format"])
        except (ValueError, KeyError, TypeError):
            fix = "Restore it from a backup. If this release of requal made the store, delete the file."
            raise InputError("the file is damaged.", fix, file=self._marker) from None
        if stored > FORMAT:
            cause = f"this store has format {stored}, and this requal reads up to format {FORMAT}."
            raise InputError(cause, "Upgrade requal.", file=self.root)


def run_number(name: str) -> int:
    """0 for what is no run's name."""
    number = name.partition("-")[0]
    return int(number) if number.isdecimal() else 0


def stored_time(moment: datetime) -> datetime:
    """Tables hold UTC without a zone."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _typed(table: Table, given: Mapping[str, str]) -> str:
    """The table's columns, with null for those not given, so that older parts read as newer ones do."""
    return ", ".join(f'{given.get(name, "null")}::{kind} as "{name}"' for name, (kind, _) in table.columns.items())
