"""Who made a label. One person must not vote under two names, nor two people under one."""

import os
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from requal.readers.tables import expand
from requal.scale import normal
from requal.store.workspace import Workspace


class LabellerNames:
    def __init__(self, space: Workspace) -> None:
        self._project = space.project
        self._stored = {row["annotator"]: row for row in space.db.rows("labels/labellers")}
        self._spellings = {normal(name): name for name in reversed(self._stored)}

    def spelled(self, name: str) -> str:
        """The name as it was first written: "Ada" and "ada" are one labeller."""
        return name if name in self._stored else self._spellings.setdefault(normal(name), name)

    def of_file(self, file: Path, *, configured: bool) -> str:
        """Who made a file, where nothing says: its name, with its folder if that name is another file's."""
        path, stem = self._relative(file), normal(file.stem)
        namesakes = self._configured[stem] - {path}
        holder = self._stored.get(self._spellings.get(stem, ""))
        # A label source that has moved is still the same labeller's.
        if holder and (holder["imported"] or not configured) and normal(Path(holder["file"]).stem) == stem:
            if Path(holder["file"]).parent != path.parent:
                return str(path)
            if not configured:
                return file.stem
        return str(path) if namesakes else file.stem

    def _relative(self, file: Path) -> Path:
        return Path(os.path.relpath(file, self._project.root))

    @cached_property
    def _configured(self) -> defaultdict[str, set[Path]]:
        """The files under `labels`, by name."""
        files = defaultdict(set)
        for entry in self._project.settings.labels:
            for file in expand(self._project.path(entry.path)):
                files[normal(file.stem)].add(self._relative(file))
        return files
