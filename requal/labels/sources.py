"""The labels that requal.yaml names, brought in by each run. As with ingest, `stage` writes nothing."""

from pathlib import Path

from requal.files import write_text
from requal.hashing import code_version, digest, file_digest
from requal.labels.incoming import match_table
from requal.readers.tables import expand
from requal.store.tables import ANNOTATIONS
from requal.store.workspace import Workspace


class LabelImport:
    def __init__(self, space: Workspace, item_keys: list[str]) -> None:
        """`item_keys` stand for the sources, since an id may come to name another item when they change."""
        self.space = space
        project = space.project
        self._files = [(source, expand(project.path(source.path))) for source in project.settings.labels]
        described = [(source.model_dump(), [file_digest(file) for file in files]) for source, files in self._files]
        scales = {name: criterion.scale.decisions for name, criterion in project.criteria.items()}
        self._key = digest(described, scales, item_keys, code_version())
        self._marker = space.store.snapshot("ingested", "labels", ".txt")
        self._staged: list[Path] | None = None

    def stage(self) -> None:
        """Call it after the sources are staged, since labels may name items that are not stored yet."""
        self._staged = None
        if self._marker.exists() and self._marker.read_text() == self._key:
            return
        self._staged = []
        for i, (source, files) in enumerate(self._files):
            match_table(self.space, source, files, configured=True)
            path = self.space.temporary / f"labels-{i}.parquet"
            self._staged.append(self.space.db.write_parquet(path, "labels/new_annotations", bound=False))
            self.space.db.drop("matched", "incoming")

    def commit(self) -> None:
        if self._staged is None:
            return
        self._marker.unlink(missing_ok=True)
        if self._staged:
            self.space.append(ANNOTATIONS, self.space.db.load("new_annotations", self._staged))
        write_text(self._marker, self._key)
        self._staged = None
