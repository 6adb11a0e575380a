"""A file of new outputs, read as the project reads its sources but kept apart from its store."""

import copy
from datetime import datetime
from pathlib import Path

from requal.config.judges import ColumnJudge, Judge
from requal.config.project import Project
from requal.config.sources import Source
from requal.errors import InputError, quoted, suggest
from requal.ingest.recorded import readings
from requal.ingest.selections import source_selection
from requal.judges.versions import consulted
from requal.readers.names import loose
from requal.readers.tables import column_names, expand
from requal.store.workspace import Workspace


def outputs_workspace(
    project: Project, judge: Judge, file: Path, *, source: str | None, encoding: str | None, now: datetime
) -> Workspace:
    """An empty, throwaway store whose only source is the file, all of it in the acceptance split.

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
    sources = (_as_source(narrowed, file, source, encoding),)
    narrowed.settings = project.settings.model_copy(update={"sources": sources, "labels": ()})
    return Workspace(narrowed, now, empty=True)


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
