"""An open project: its config, its store and the derived tables that most steps read."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from requal.clock import in_utc
from requal.config.project import Project
from requal.content import Content
from requal.files import write_text
from requal.hashing import code_version, digest
from requal.records.grants import Grant
from requal.records.lock import LockFile
from requal.store.checkpoints import Checkpoints
from requal.store.counters import COUNTERS_NAME, Counters
from requal.store.database import Rows
from requal.store.held_grants import ledger_lacks, unrecorded
from requal.store.store import Store
from requal.store.tables import LISTINGS, Table

Folder = str | os.PathLike[str]
KEPT_SNAPSHOTS = 3
CLUSTERING = ("changed_rows", "spellings", "copy_clusters")
"""The large tables that put items in clusters, to drop once that is done."""


class Workspace:
    """Steps write only inside `locked()`. A `scratch` workspace works on a throwaway copy of the store.

    An `empty` one works on a throwaway store with nothing in it.
    """

    def __init__(
        self, folder: Folder | Project = ".", now: datetime | None = None, *, scratch: bool = False, empty: bool = False
    ) -> None:
        self.project = folder if isinstance(folder, Project) else Project(Path(folder))
        self.now = in_utc(now)
        self.scratch = scratch
        self._unchecked_grants: list[Grant] = []
        self._read_lock()
        self._temporary = tempfile.TemporaryDirectory(prefix="requal-")
        self.temporary = Path(self._temporary.name)
        self.store = Store(self.temporary / "store" if empty else self.project.store_path)
        if scratch:
            self.store.check()
            self.store = Store(_linked_copy(self.project.store_path, self.temporary / "store"))
        self.db = self.store.connect()
        self.snapshots: dict[str, Path] = {}
        self.steps: dict[str, Literal["ran", "unchanged"]] = {}
        self._writes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: Any) -> None:
        with ExitStack() as closing:
            closing.enter_context(self._temporary)
            closing.enter_context(self.db)
            self.store.diagnose(details[1])

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self.store.locked():
            self.store.attach(self.db)  # another run may have written while we waited
            self._read_lock()
            yield

    @contextmanager
    def step(self, name: str, *, always: bool = False) -> Iterator[None]:
        """Note under `steps` whether the block wrote any rows or snapshots."""
        before = self._writes
        yield
        worked = always or self._writes > before or self.steps.get(name) == "ran"
        self.steps[name] = "ran" if worked else "unchanged"

    def append(self, table: Table, rows: "str | Rows") -> int:
        added = self.store.append(self.db, table, rows, self.now)
        self._writes += added > 0
        return added

    def require_ledger(self) -> None:
        """Refuse a store that lacks grants or suspensions which the lock held when it was read."""
        if lacking := unrecorded(self.db, self._unchecked_grants):
            raise ledger_lacks(lacking, self.project.root)
        self._unchecked_grants = []

    def save_lock(self) -> None:
        if not self.scratch:
            self.require_ledger()
            self.lock.write(self.project.root)

    def _read_lock(self) -> None:
        self.lock = LockFile.read(self.project.root, self.project.settings.policy)
        self._unchecked_grants = list(self.lock.grants)

    def checkpoint(self, name: str, inputs: object, write: Callable[[Path], object], suffix: str = ".parquet") -> Path:
        """The derived file `name`, written only if it is damaged, or its inputs or requal's code have changed."""
        checkpoints, key = self.store.checkpoints(name, suffix), digest(inputs, code_version())
        self._writes += checkpoints.ensure(key, write, KEPT_SNAPSHOTS)
        self.snapshots[name] = checkpoints.path(key)
        return self.snapshots[name]

    def is_done(self, work: str, inputs: object) -> bool:
        """Whether `work` was last done on these inputs."""
        return self._marks(work).has(digest(inputs, code_version()))

    def mark_done(self, work: str, inputs: object) -> None:
        """The checkpoint of work that appends facts and makes no file of its own."""
        marks, key = self._marks(work), digest(inputs, code_version())
        marks.keep_only(())
        marks.save(key, lambda path: write_text(path, ""))

    @contextmanager
    def doing(self, work: str, inputs: object) -> Iterator[None]:
        """Mark `work` as done when the block ends. After a kill inside it, it is done for no inputs."""
        self._marks(work).keep_only(())
        yield
        self.mark_done(work, inputs)

    def _marks(self, work: str) -> Checkpoints:
        return self.store.checkpoints(f"done/{work}", ".txt")

    def supply_sources(self) -> list[dict[str, object]]:
        """Make `configured_sources`, and return its rows."""
        rows = [{"source": source.identity, "retains": source.retain} for source in self.project.settings.sources]
        self.db.supply("configured_sources", rows)
        return rows

    def population_rules(self) -> dict[str, object]:
        """What the config says of slices and risk, as the query `population` takes it."""
        return {
            "slice_columns": list(self.project.slice_columns),
            "high_risk": [
                {"name": name, "accepted": [value.lower() for value in values]}
                for name, values in self.project.settings.high_risk.items()
            ],
        }

    def population(self) -> str:
        """Bring `population`, the items as they now stand, up to date. Returns its checkpoint's key."""
        sources, params = self.supply_sources(), self.population_rules()

        def write(path: Path) -> None:
            self.db.fill("cluster_members", "items/present_members")
            self.db.write_parquet(path, "items/population", **params)
            self.db.drop(*CLUSTERING)

        path = self.checkpoint("population", (self.store.state(LISTINGS), sources, params), write)
        self.db.load("population", [path])
        return path.stem

    def overview(self) -> dict[str, Any]:
        sources = self.project.settings.sources
        synthetic = [source.identity for source in sources if source.synthetic]
        sealed = [source.identity for source in sources if source.split == "acceptance"]
        return self.db.first("items/item_overview", synthetic=synthetic, sealed=sealed)

    def contents(self, revisions: Iterable[str]) -> dict[str, Content]:
        self.db.supply("wanted_revisions", ({"revision": revision} for revision in revisions))
        return {row["revision"]: Content.from_row(row) for row in self.db.rows("items/contents")}


def _linked_copy(store: Path, copy: Path) -> Path:
    """Files are replaced and never changed in place, so links to them are as good as copies.

    What counts the parts is taken before the parts are, as a run beside this one may be adding to both.
    """
    if not store.exists():
        return copy
    Counters.read(store).write(copy)
    for source, left_out in ((store / "runs", ()), (store, ("runs", COUNTERS_NAME, "*.sqlite*"))):
        if source.exists():
            ignore = shutil.ignore_patterns(".*", *left_out)
            target = copy / source.relative_to(store)
            shutil.copytree(source, target, copy_function=os.symlink, ignore=ignore, dirs_exist_ok=True)
    return copy
