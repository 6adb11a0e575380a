"""Files of outputs, read as the project reads its sources but kept apart from its store."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from requal.config.judges import ColumnJudge, Judge
from requal.config.project import Project
from requal.config.sources import Source
from requal.errors import InputError, quoted, suggest
from requal.ingest.contracts import enforce
from requal.ingest.items import Ingest, SourceFile
from requal.ingest.recorded import readings
from requal.ingest.selections import source_selection
from requal.ingest.sources import item_columns
from requal.judges.versions import consulted
from requal.labels.resolution import resolve_labels
from requal.readers.names import loose
from requal.readers.tables import column_names, expand
from requal.store.workspace import CLUSTERING, Workspace

NEW, BASELINE = "new", "baseline"
LONGEST_PLAIN_ID = 200
"""Longer ids are shown to the contract, which has the limit."""


class Outputs(Ingest):
    """The files to score. They need no history, so they stand in for the store's tables without being written there."""

    def __init__(self, space: Workspace, baseline: Source | None) -> None:
        super().__init__(space)
        self.files += self._files_of(baseline) if baseline else []

    def load(self) -> None:
        """Check the files, and make `staged`, `items` and `population` of them."""
        space, db = self.space, self.space.db
        resolve_labels(space)  # There are none, but grading asks.
        paths = [self._stage_file(file) for file in self.files]
        db.load("staged", paths)
        enforce("items", db.table("scoring/suspect_outputs", longest_id=LONGEST_PLAIN_ID), space.project)
        db.load("items", paths)
        db.fill("cluster_members", "items/staged_members")
        db.build("items/population", **space.population_rules())
        db.drop(*CLUSTERING)

    def recorded_path(self, file: SourceFile) -> Path:
        return self._staged(file, "recorded")

    def have_ids(self) -> bool:
        """Whether every file names its items. Ids made from the content change whenever the answer does."""
        for file in self.files:
            source, selection = file.source, self._selection(file.source)
            names = column_names(file.path, encoding=source.encoding, selection=selection)
            given = item_columns(source, file.path, selection)
            if "id" not in given and "id" not in map(loose, names):
                return False
        return True


@contextmanager
def loaded_outputs(
    project: Project,
    judge: Judge,
    file: Path,
    baseline: Path | None,
    *,
    source: str | None,
    encoding: str | None,
    now: datetime,
) -> Iterator[Outputs]:
    """The files in an empty, throwaway store, all of them in the acceptance split.

    The call cache and the budget are still the project's, so a second scoring repeats no call.
    """
    needed = {member.name for member in consulted(project, judge)}
    narrowed = copy.copy(project)
    # The file need not hold the verdicts of other recorded judges.
    narrowed.judges = {
        name: other.model_copy(update={"column": {}})
        if isinstance(other, ColumnJudge) and name not in needed
        else other
        for name, other in project.judges.items()
    }
    new = _as_source(narrowed, file, source, encoding).model_copy(update={"name": NEW})
    old = _as_source(narrowed, baseline, source, encoding).model_copy(update={"name": BASELINE}) if baseline else None
    narrowed.settings = project.settings.model_copy(update={"sources": (new,), "labels": ()})
    with Workspace(narrowed, now, empty=True) as space, space.locked():
        outputs = Outputs(space, old)
        outputs.load()
        yield outputs


def system_is_a_slice(project: Project) -> bool:
    """Whether the project asks for a grant for each system, by naming it as a slice."""
    settings = project.settings
    return "system" in settings.high_risk or any("system" in source.slices for source in settings.sources)


def _as_source(project: Project, file: Path, name: str | None, encoding: str | None) -> Source:
    sources = {source.identity: source for source in project.settings.sources}
    if name is not None and name not in sources:
        raise InputError(f"there is no source {quoted(name)}.", suggest(name, sources))
    like = sources[name or next(iter(sources))]
    encoding, unused = encoding or like.encoding, {"time": None}
    files = expand(file.absolute())
    own = like.model_copy(update={"encoding": encoding, "scores": ()})
    selection = source_selection(project, own, files)
    present = {loose(name) for path in files for name in column_names(path, encoding=encoding, selection=selection)}
    # The source's files of scores are seldom about these outputs, so they are read only for want of others.
    lacks_verdicts = any(loose(reading.column) not in present for reading in readings(project))
    if like.columns.system and loose(like.columns.system) not in present and not system_is_a_slice(project):
        unused["system"] = None
    changes = {"path": str(file.absolute()), "split": "acceptance", "encoding": encoding}
    reading = {"items": selection.items, "scores": like.scores if lacks_verdicts else ()}
    return like.model_copy(update=changes | reading | {"columns": like.columns.model_copy(update=unused)})
