"""What has changed in a project since requal.lock was last written. It needs no store, so CI can tell."""

from collections.abc import Iterable
from pathlib import Path

import requal.compute as pc
from requal.authority.rubrics import check_rubrics
from requal.config.project import Project
from requal.errors import quoted
from requal.ingest.selections import source_selection
from requal.ingest.sources import read_source
from requal.judges.versions import judge_versions
from requal.readers.tables import expand
from requal.records.base import Record
from requal.records.grants import Scope
from requal.records.lock import LockFile
from requal.store.workspace import Workspace


class Changes(Record):
    judges: dict[str, list[str]]
    """The judges that are new or changed, each with its new versions."""
    systems: list[str]
    """The new systems under test."""
    rubrics: dict[str, int]
    """The rubrics that were bumped, each with its new version."""

    @property
    def ladder(self) -> bool:
        return bool(self.judges or self.systems)

    def described(self) -> list[str]:
        """A phrase for each change, which also tells it from any other."""
        return [
            *(f"judge {quoted(judge)} at version {', '.join(versions)}" for judge, versions in self.judges.items()),
            *(f"system {quoted(system)}" for system in self.systems),
            *(f"rubric {quoted(rubric)} at version {version}" for rubric, version in self.rubrics.items()),
        ]


def changes(config: Project, in_files: Iterable[str] = ()) -> Changes:
    """Systems are those under `systems` in the config, and those found `in_files`."""
    lock = LockFile.read(config.root)
    check_rubrics(config, lock)
    entries: list[Scope] = [*lock.grants, *lock.refusals]
    known = {entry.subject for entry in entries}
    judges: dict[str, list[str]] = {}
    for (judge, criterion), version in judge_versions(config, lock).items():
        if (judge, version, criterion) not in known:
            judges.setdefault(judge, []).append(version)
    systems = {*config.settings.systems, *in_files}
    seen = {rubric.name: lock.rubrics.get(rubric.name) for rubric in config.rubrics}
    bumped = {r.name: r.version for r in config.rubrics if (earlier := seen[r.name]) and r.version not in earlier}
    return Changes(judges=judges, systems=sorted(systems - set(lock.systems)), rubrics=bumped)


def note_systems(space: Workspace) -> list[str]:
    """Add the systems under test to the lock. Returns the new ones, of which a first run has none."""
    lock = space.lock
    systems = {*space.project.settings.systems, *(row["system"] for row in space.db.rows("items/systems"))}
    new = sorted(systems - set(lock.systems)) if lock.systems else []
    lock.systems = sorted({*lock.systems, *systems})
    return new


def source_files(project: Project) -> list[Path]:
    patterns = [pattern for source in project.settings.sources for pattern in (source.path, *source.scores)]
    return [path for pattern in patterns for path in expand(project.path(pattern))]


def systems_in_files(project: Project) -> set[str]:
    return {
        name.strip()
        for source in project.settings.sources
        for selection in [source_selection(project, source)]
        for path in selection.files
        for name in pc.unique(read_source(project, source, path, selection)["system"]).to_pylist()
        if name and name.strip()
    }
