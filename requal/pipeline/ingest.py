"""The ingest step: store the items that are new or changed."""

from dataclasses import dataclass

from requal.ingest.items import Ingest, SourceFile


@dataclass(frozen=True)
class Ingested:
    files: list[SourceFile]
    synthetic: bool
    """Whether any item comes from a source that is flagged so."""


def ingest(items: Ingest) -> Ingested:
    with items.space.step("ingest"):
        items.commit()
        items.space.population()
    return Ingested(items.files, items.space.overview()["synthetic"])
