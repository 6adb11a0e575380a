"""A database that holds copies of the views and can reach nothing else: no table of the store, no file, no network."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from requal.commands.views.catalogue import EVERY_RUN, LAST_RUN, VIEWS
from requal.errors import InputError
from requal.labels.resolution import resolve_labels
from requal.labels.served.intake import take_in_answers
from requal.remote.sync import pulled
from requal.store.database import Database
from requal.store.history import last_run
from requal.store.parts import read_through
from requal.store.store import Store
from requal.store.tables import Table
from requal.store.workspace import Folder, Workspace

DELETE_RUN = 'Restore it from a backup, or delete its folder. "requal run" measures again.'
_SETTINGS = ("enable_external_access", "autoload_known_extensions", "python_enable_replacements")


@contextmanager
def sandbox(project: Folder, needed: Collection[str], *, acceptance: bool) -> Iterator[Database]:
    """Only the `needed` views are filled. It takes no lock, so it works beside a run."""
    with Workspace(pulled(project), scratch=True) as space:
        if not space.project.store_path.exists():
            raise InputError("nothing is stored here yet.", 'Run "requal run".', file=space.project.root)
        with space.locked():  # the copy's own lock
            take_in_answers(space)
        connection = space.db.connection
        sources = _prepare(space, needed, acceptance)
        connection.execute("attach ':memory:' as views")
        for name, view in VIEWS.items():
            connection.execute(f"create table views.{name} ({_declared(view)})")
            if name in sources:
                connection.execute(f"insert into views.{name} by name\n{sources[name]}")
        for (name,) in connection.execute("select view_name from duckdb_views where temporary").fetchall():
            connection.unregister(name)
        connection.execute("use views; detach memory")
        for setting in _SETTINGS:
            connection.execute(f"set {setting} = false")
        connection.execute("set lock_configuration = true")
        yield space.db


def _prepare(space: Workspace, needed: Collection[str], acceptance: bool) -> dict[str, str]:
    """Define what the needed views read, and return the query of each that can have rows."""
    db, runs, real_store = space.db, space.store.runs(), Store(space.project.store_path)
    last_only = {"judgments", *(view.name for view in LAST_RUN)}
    if last_only & set(needed):
        last_run(real_store)
    sources = {}
    for last, every in zip(LAST_RUN, EVERY_RUN, strict=True):
        for view, folders in ((last, list(runs)[-1:]), (every, runs)):
            paths = [path for folder in folders if (path := folder / f"{last.name}.parquet").exists()]
            if view.name in needed and paths:
                read_through((path.resolve() for path in paths), fix=DELETE_RUN)
                sources[view.name] = f"from {db.load(f'{view.name}_files', paths)}"

    queried = [name for name in needed if VIEWS[name] not in (*LAST_RUN, *EVERY_RUN)]
    db.supply("view_options", [{"acceptance": acceptance, "slice_columns": list(space.project.slice_columns)}])
    if "labels" in queried:
        resolve_labels(space)
    if any("sealed" in VIEWS[name].columns for name in queried):
        space.population()
    if "judgments" in queried:
        judges = list(runs.values())[-1]["judges"] if runs else []
        db.supply("versions", (judge | {"judge_version": judge["version"]} for judge in judges))
    return sources | {name: db.statement(f"views/shown_{name}") for name in queried}


def _declared(view: Table) -> str:
    return ", ".join(f'"{name}" {kind}' for name, (kind, _) in view.columns.items())
