"""`requal export`: views as CSV, xlsx or Parquet."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

import pyarrow.parquet as pq

from requal.commands.views.catalogue import VIEWS
from requal.commands.views.cells import BATCH, flat, plain_rows
from requal.commands.views.sandbox import sandbox
from requal.config.project import Project
from requal.errors import InputError, quoted, suggest
from requal.files import atomic
from requal.records.base import Record
from requal.spreadsheets import write_csv, write_xlsx
from requal.store.database import Database
from requal.store.workspace import Folder

Format = Literal["csv", "xlsx", "parquet"]
FORMATS = get_args(Format)
USUAL = tuple(name for name in VIEWS if not name.endswith("_history"))


class ExportedFile(Record):
    view: str
    path: str
    rows: int


class Exported(Record):
    files: list[ExportedFile]
    acceptance: bool


def export(
    project: Folder = ".",
    *,
    views: str | Sequence[str] = (),
    out: Folder | None = None,
    format: Format | None = None,
    acceptance: bool = False,
    force: bool = False,
) -> Exported:
    """Write each view (default: all but the histories) into the folder `out`, or one view to the file `out`.

    Outside the project's exports/, a file that exists is replaced only with `force`: it could be a source.
    """
    config = Project(Path(project))
    names = list(dict.fromkeys([views] if isinstance(views, str) else views or USUAL))
    for name in names:
        if name not in VIEWS:
            raise InputError(f"there is no view {quoted(name)}.", suggest(name, VIEWS))
    own = config.root / "exports"
    paths = _paths(names, own if out is None else Path(out).resolve(), format)
    for path in paths.values():
        if path.is_relative_to(config.store_path.resolve()):
            raise InputError("nothing may be exported into the store.", "Name another place with --out.", file=path)
        if path.exists() and not force and path.parent != own:
            raise InputError("this file exists.", "Name another with --out, or replace it with --force.", file=path)
    with sandbox(project, names, acceptance=acceptance) as db:
        files = [_write(db, name, path) for name, path in paths.items()]
    return Exported(files=files, acceptance=acceptance)


def _paths(names: Sequence[str], out: Path, format: str | None) -> dict[str, Path]:
    suffix = "" if out.is_dir() else out.suffix.lower().removeprefix(".")
    if (chosen := format or suffix or "csv") not in FORMATS:
        raise InputError(f"{quoted(chosen)} is not a format that can be exported.", suggest(chosen, FORMATS))
    if not suffix:
        return {name: out / f"{name}.{chosen}" for name in names}
    if suffix != chosen:
        raise InputError(f"this name does not end in .{chosen}.", "Leave out --format, or rename it.", file=out)
    if len(names) > 1:
        raise InputError("one file holds one view.", "Name the view, or give a folder to --out.", file=out)
    return {names[0]: out}


def _write(db: Database, name: str, path: Path) -> ExportedFile:
    view = db.connection.table(name)
    count, header = len(view), list(VIEWS[name].columns)
    if path.suffix.lower() == ".parquet":
        batches = view.to_arrow_reader(10 * BATCH)
        with atomic(path) as draft, pq.ParquetWriter(draft, batches.schema) as file:
            for batch in batches:
                file.write_batch(batch)
    else:
        rows = ([flat(value) for value in row] for row in plain_rows(db.connection.execute(f"from {name}")))
        if path.suffix.lower() == ".xlsx":
            write_xlsx(path, header, rows, name=name)
        else:
            write_csv(path, header, rows)
    return ExportedFile(view=name, path=str(path), rows=count)
