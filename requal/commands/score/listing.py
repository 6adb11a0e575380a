"""Each item's verdict, as a file."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

import requal.compute as pc
from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.files import atomic
from requal.readers.tables import expand
from requal.spreadsheets import write_csv, write_xlsx
from requal.store.workspace import Workspace

ENDINGS = {"--out": (".csv", ".xlsx", ".parquet", ".jsonl", ".json"), "--html": (".html", ".htm")}
CHANGES = ["broken", "only_baseline", "undecided", "fixed", "only_new", "unchanged"]
ALL_ROWS = 2**40


def check_destination(project: Project, option: str, path: Path, read: Iterable[Path]) -> None:
    """Before any call is paid for. A file that exists is replaced, unless requal reads it."""
    if path.suffix.lower() not in ENDINGS[option] or path.is_dir():
        fix = f"Name a file that ends in {', '.join(ENDINGS[option])}."
        raise InputError(f"{option} cannot write {quoted(path.name)}.", fix, file=path)
    settings, place = project.settings, path.resolve()
    named = [source.path for source in settings.sources] + [source.path for source in settings.labels]
    patterns = [
        *read,
        *(project.root / name for name in (*named, *(s for one in settings.sources for s in one.scores))),
    ]
    if place.is_relative_to(project.store_path.resolve()) or any(_holds(pattern, place) for pattern in patterns):
        raise InputError(f"{option} would write over what requal reads.", "Name another file.", file=path)


def write_verdicts(space: Workspace, path: Path, *, compared: bool) -> None:
    if not compared:
        space.db.build("scoring/matches", by_input=False, by_system=False)  # With no baseline, it has no rows.
    table = space.db.table("scoring/listed_verdicts", changes=CHANGES, most=ALL_ROWS)
    unused = [] if compared else [name for name in table.column_names if name.startswith(("baseline_", "change"))]
    for i, name in enumerate(space.project.slice_columns):
        if name != "system":
            heading = f"slice_{name}" if name in table.column_names else name
            table = table.append_column(heading, pc.list_element(table["slice_values"], i))
    table = table.drop_columns(["slice_values", *unused])
    ending = path.suffix.lower()
    if ending in (".csv", ".xlsx"):
        write = write_csv if ending == ".csv" else write_xlsx
        write(path, table.column_names, (list(row.values()) for row in _rows(table)))
        return
    with atomic(path) as draft:
        if ending == ".parquet":
            pq.write_table(table, draft)
            return
        lines = (json.dumps(row, ensure_ascii=False) for row in _rows(table))
        with draft.open("w", encoding="utf-8") as file:
            file.writelines((f"{line}\n" for line in lines) if ending == ".jsonl" else ("[", ",\n".join(lines), "]\n"))


def _rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    for batch in table.to_batches(10_000):
        yield from batch.to_pylist()


def _holds(pattern: Path, place: Path) -> bool:
    try:
        return place in (file.resolve() for file in expand(pattern.absolute()))
    except InputError:  # A checkout need not have the sources.
        return False
