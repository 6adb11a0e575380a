"""Noticing the changes that should trigger a flow."""

import logging
import time
from pathlib import Path

from requal.config.project import Project
from requal.errors import InputError
from requal.monitoring.changes import Changes, changes, source_files, systems_in_files

SOURCE_SECONDS = 60
"""Sources can be large and may grow all day, so they are read for new systems no more often than this."""

log = logging.getLogger("requal")


class Watcher:
    def __init__(self, root: Path) -> None:
        self._root, self._complaint = root, ""
        self._seen: list[str] = []
        self._announced: set[str] = set()
        self._systems: set[str] = set()
        self._files: object = None
        self._read_at = -float("inf")

    def poll(self) -> Changes | None:
        """Changes not announced before. They must hold for two polls, so that a half-made edit costs no call."""
        try:
            changed = self._changes()
        except (InputError, OSError) as error:
            if str(error) != self._complaint:
                log.warning("%s", error)
            self._complaint, self._seen = str(error), []
            return None
        before, self._seen, self._complaint = self._seen, changed.described(), ""
        self._announced &= set(self._seen)
        if before != self._seen or self._announced == set(self._seen):
            return None
        self._announced = set(self._seen)
        return changed

    def _changes(self) -> Changes:
        project = Project(self._root)
        if time.monotonic() - self._read_at >= SOURCE_SECONDS:
            files = [(path, path.stat().st_mtime_ns) for path in source_files(project)]
            if files != self._files:
                self._systems, self._files, self._read_at = systems_in_files(project), files, time.monotonic()
        return changes(project, self._systems)
