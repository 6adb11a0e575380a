"""Ingest in two halves: `stage` reads and checks and writes nothing; `commit` then cannot meet bad input."""

import os
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from requal.config.sources import Source
from requal.errors import InputError, quoted, suggest
from requal.files import atomic
from requal.hashing import code_version, digest, file_digest
from requal.ingest.contracts import enforce
from requal.ingest.recorded import readings
from requal.ingest.selections import read_together, source_selection
from requal.ingest.sources import read_source, slice_columns
from requal.readers.selection import Selection
from requal.readers.tables import column_names, expand
from requal.slices import check_width, enumerate_slices
from requal.store.tables import ITEMS, LISTINGS
from requal.store.workspace import CLUSTERING, Workspace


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
        self.files = [file for source in space.project.settings.sources for file in self._files_of(source)]
        self._keys = [file.key for file in self.files]
        self._recorded = space.store.checkpoints("recorded")
        """Each stored file's recorded verdicts. A file that has none here is read again."""
        self._changed: list[SourceFile] = []
        self._selections: dict[str, Selection] = {}
        self._pending = False

    def stage(self) -> None:
        """Fill `new_listings` with all that differs from what the store holds."""
        db, settings = self.space.db, self.space.project.settings
        self._changed = [file for file in self.files if not self._recorded.has(file.key)]
        self._pending = bool(self._changed) or not self.space.is_done("ingest", self._keys)
        if not self._pending:
            db.fill("new_listings", "items/no_listings")
            return
        # When a file has only been removed, one that remains gives `staged` its shape.
        self._changed = self._changed or self.files[:1]
        self._check_recorded_columns()
        db.load("staged", [self._stage_file(file) for file in self._changed])

        kept = {(file.source.identity, file.name) for file in self.files if file not in self._changed}
        listed = [(row["source"], row["file"]) for row in db.rows("items/listed_files")]
        replaced = [list(pair) for pair in listed if pair not in kept] or [["", ""]]
        enforce("items", db.table("items/items_to_check", replaced=replaced), self.space.project)
        shares = {"development": settings.splits.development, "acceptance": settings.splits.acceptance}
        db.fill("cluster_members", "items/staged_members")
        db.fill("new_listings", "items/changed_listings", replaced=replaced, seed=settings.seed, **shares)
        db.drop(*CLUSTERING)
        self._check_slices()

    def commit(self) -> None:
        """A kill on the way only means reading the changed files again."""
        if not self._pending:
            return
        space = self.space
        with space.doing("ingest", self._keys):
            self._recorded.keep_only(set(self._keys) - {file.key for file in self._changed})
            space.append(ITEMS, space.db.build("items/new_items"))
            space.append(LISTINGS, "new_listings")
            for file in self._changed:
                self._recorded.save(file.key, partial(self._copy_recorded, file))
        space.db.fill("new_listings", "items/no_listings")
        self._pending = False

    def recorded_path(self, file: SourceFile) -> Path:
        return self._recorded.path(file.key)

    def _copy_recorded(self, file: SourceFile, path: Path) -> None:
        with atomic(path) as draft:
            shutil.copyfile(self._staged(file, "recorded"), draft)

    def _check_slices(self) -> None:
        """The measures would refuse too many slices as well, but only after the judges had been paid."""
        columns = self.space.project.slice_columns
        self.space.supply_sources()
        segments = self.space.db.rows("items/coming_segments", slice_columns=list(columns))
        for split in ("qualification", "development"):
            measured = [segment for segment in segments if segment["split"] == split]
            values = zip(*([*segment["slice_values"], segment["system"]] for segment in measured), strict=True)
            for name, column in zip((*columns, "system"), values, strict=False):
                check_width(name, len(set(column) - {None}))
            enumerate_slices(columns, measured)

    def _files_of(self, source: Source) -> list[SourceFile]:
        project = self.space.project
        recorded = [(reading.columns, reading.judge.values, reading.scale.decisions) for reading in readings(project)]
        paths, files = expand(project.path(source.path)), []
        others = digest([file_digest(path) for path in read_together(project, source, paths)])
        for path in paths:
            name = os.path.relpath(path, project.root)
            key = digest(name, file_digest(path), others, source.model_dump(), recorded, code_version())
            files.append(SourceFile(source, path, name, key))
        return files

    def _selection(self, source: Source) -> Selection:
        if source.identity not in self._selections:
            self._selections[source.identity] = source_selection(self.space.project, source)
        return self._selections[source.identity]

    def _staged(self, file: SourceFile, what: str) -> Path:
        return self.space.temporary / f"{file.key}.{what}.parquet"

    def _stage_file(self, file: SourceFile) -> Path:
        db, source = self.space.db, file.source
        rows = read_source(self.space.project, source, file.path, self._selection(source))
        db.supply("source_rows", rows)
        staged = db.write_parquet(
            self._staged(file, "items"),
            "items/staged",
            source=source.identity,
            file=file.name,
            separator=source.reference_separator,
            slice_names=list(slice_columns(source)),
            has_cluster=source.columns.cluster is not None,
            has_outputs=rows["output"].null_count < len(rows),
            has_pairs=source.columns.output_b is not None,
            split=source.split,
        )
        db.load("staged", [staged])
        db.write_parquet(self._staged(file, "recorded"), "items/staged_recorded")
        db.drop("source_rows")
        return staged

    def _check_recorded_columns(self) -> None:
        """With several sources a judge's column may be absent from some, but not from all."""
        project = self.space.project
        wanted = {column for reading in readings(project) for column in reading.columns.values()}
        if len(project.settings.sources) == 1 or not wanted:
            return
        latest = {file.source.identity: file for file in self.files}.values()
        names = {
            name
            for file in latest
            for name in column_names(file.path, encoding=file.source.encoding, selection=self._selection(file.source))
        }
        for column in sorted(wanted):
            if column.casefold() not in {name.strip().casefold() for name in names}:
                cause = f"no source has a column {quoted(column)}."
                raise InputError(cause, suggest(column, sorted(names)), file=project.config_path)
