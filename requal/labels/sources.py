"""The labels that requal.yaml names, brought in by each run. As with ingest, `stage` writes nothing."""

from pathlib import Path

import pyarrow as pa

from requal.hashing import digest, file_digest
from requal.labels.copies import refuse_copies
from requal.labels.incoming import match_table
from requal.labels.labellers import LabellerNames
from requal.labels.resolution import source_identities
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
        self._key = digest(described, scales, item_keys)
        self._staged: list[Path] | None = None

    def stage(self) -> None:
        """Call it after the sources are staged, since labels may name items that are not stored yet."""
        self._staged = None
        if self.space.is_done("label_import", self._key):
            return
        space, staged, offered = self.space, [], []
        labellers, identities = LabellerNames(space), source_identities(space.project)
        for i, (source, files) in enumerate(self._files):
            offered.append(match_table(space, source, files, labellers, configured=True))
            space.db.build("labels/bound_answers", bound=False)
            path = space.temporary / f"labels-{i}.parquet"
            staged.append(space.db.write_parquet(path, "labels/source_changes", label_sources=identities))
            space.db.drop("bound_answers", "matched", "incoming")
        if offered:
            refuse_copies(space, pa.concat_tables(offered), configured=True)
        self._staged = staged

    def commit(self) -> None:
        if self._staged is None:
            return
        with self.space.doing("label_import", self._key):
            if self._staged:
                self.space.append(ANNOTATIONS, self.space.db.load("new_annotations", self._staged))
        self._staged = None
