"""Ingest in two halves: `stage` reads and checks and writes nothing; `commit` then cannot meet bad input."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from requal.config.sources import Source
from requal.errors import InputError, quoted, suggest
from requal.files import atomic, write_text
from requal.hashing import code_version, digest, file_digest
from requal.ingest.contracts import enforce
from requal.ingest.recorded import readings
from requal.ingest.sources import read_source, slice_columns
from requal.readers.tables import column_names, expand
from requal.store.tables import ITEMS, LISTINGS
from requal.store.workspace import Workspace


@dataclass(frozen=True)
class SourceFile:
    source: Source
    path: Path
    name: str
    """Its path from the project."""
    key: str
    """A hash of its bytes and of how it is read."""


class Ingest:
    """Only files that changed are read, and only their new rows are validated and stored."""

    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.files = [found for source in space.project.settings.sources for found in self._files_of(source)]
        self._marker = space.store.snapshot("ingested", "files", ".json")
        self._changed: list[SourceFile] = []
        self._pending = False

    def stage(self) -> None:
        """Fill `new_listings` with all that differs from what the store holds."""
        db, settings = self.space.db, self.space.project.settings
        done = json.loads(self._marker.read_bytes()) if self._marker.exists() else []
        self._changed = [f for f in self.files if f.key not in done or not self.recorded_path(f).exists()]
        self._pending = bool(self._changed) or len(done) != len(self.files)
        if not self._pending:
            db.fill("new_listings", "items/no_listings")
            return
        # When a file has only been removed, one that remains gives `staged` its shape.
        self._changed = self._changed or self.files[:1]
        self._check_recorded_columns()
        db.load("staged", [self._stage_file(found) for found in self._changed])

        kept = {(found.source.identity, found.name) for found in self.files if found not in self._changed}
        listed = [(row["source"], row["file"]) for row in db.rows("items/listed_files")]
        replaced = [list(pair) for pair in listed if pair not in kept] or [["", ""]]
        enforce("items", db.table("items/items_to_check", replaced=replaced), self.space.project.root)
        shares = {"development": settings.splits.development, "acceptance": settings.splits.acceptance}
        db.fill("cluster_members", "items/staged_members")
        db.fill("new_listings", "items/changed_listings", replaced=replaced, seed=settings.seed, **shares)

    def commit(self) -> None:
        """The marker goes first and comes back last, so a kill in between only means reading the files again."""
        if not self._pending:
            return
        space = self.space
        self._marker.unlink(missing_ok=True)
        space.append(ITEMS, space.db.build("items/new_items"))
        space.append(LISTINGS, "new_listings")
        for found in self._changed:
            with atomic(self.recorded_path(found)) as draft:
                shutil.copyfile(self._staged(found, "recorded"), draft)
        current = {self.recorded_path(found) for found in self.files}
        for stale in set(space.store.snapshot("recorded", "").parent.glob("*.parquet")) - current:
            stale.unlink()
        write_text(self._marker, json.dumps([found.key for found in self.files]))
        space.db.fill("new_listings", "items/no_listings")
        self._pending = False

    def recorded_path(self, found: SourceFile) -> Path:
        return self.space.store.snapshot("recorded", found.key)

    def _files_of(self, source: Source) -> list[SourceFile]:
        project = self.space.project
        recorded = [(reading.columns, reading.judge.values, reading.scale.decisions) for reading in readings(project)]
        found = []
        for path in expand(project.path(source.path)):
            name = os.path.relpath(path, project.root)
            key = digest(name, file_digest(path), source.model_dump(), recorded, code_version())
            found.append(SourceFile(source, path, name, key))
        return found

    def _staged(self, found: SourceFile, what: str) -> Path:
        return self.space.temporary / f"{found.key}.{what}.parquet"

    def _stage_file(self, found: SourceFile) -> Path:
        db, source = self.space.db, found.source
        rows = read_source(self.space.project, source, found.path)
        db.supply("source_rows", rows)
        staged = db.write_parquet(
            self._staged(found, "items"),
            "items/staged",
            source=source.identity,
            file=found.name,
            separator=source.reference_separator,
            slice_names=list(slice_columns(source)),
            has_cluster=source.columns.cluster is not None,
            has_outputs=rows["output"].null_count < len(rows),
            has_pairs=source.columns.output_b is not None,
            split=source.split,
        )
        db.load("staged", [staged])
        db.write_parquet(self._staged(found, "recorded"), "items/staged_recorded")
        db.drop("source_rows")
        return staged

    def _check_recorded_columns(self) -> None:
        """With several sources a judge's column may be absent from some, but not from all."""
        project = self.space.project
        wanted = {column for reading in readings(project) for column in reading.columns.values()}
        if len(project.settings.sources) == 1 or not wanted:
            return
        latest = {found.source.identity: found for found in self.files}.values()
        names = {name for found in latest for name in column_names(found.path, encoding=found.source.encoding)}
        for column in sorted(wanted):
            if column.casefold() not in {name.strip().casefold() for name in names}:
                cause = f"no source has a column {quoted(column)}."
                raise InputError(cause, suggest(column, sorted(names)), file=project.config_path)
