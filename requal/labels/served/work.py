"""What the tables say there is to label, held in memory so that the server can deal without a query."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pyarrow as pa

from requal.config.project import Project
from requal.content import Content
from requal.labels.settling import Doubt, open_doubts
from requal.store.workspace import Workspace


class Contents(Mapping[str, Content]):
    """By revision. A row becomes a Python object only when it is asked for."""

    def __init__(self, rows: pa.Table) -> None:
        self._rows = rows
        self._places: dict[str, int] = dict(zip(rows["revision"].to_pylist(), range(len(rows)), strict=True))

    def __getitem__(self, revision: str) -> Content:
        return Content.from_row(self._rows.slice(self._places[revision], 1).to_pylist()[0])

    def __contains__(self, revision: object) -> bool:
        return revision in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


@dataclass(frozen=True)
class Workload:
    project: Project
    waiting: list[tuple[str, str, str]]
    """The item, revision and criterion of all that is sampled and has no label, in the sample's random order."""
    unlabelled: frozenset[tuple[str, str, str]]
    """The same, to look up."""
    doubts: list[Doubt]
    contents: Contents


def read_work(space: Workspace) -> Workload:
    """It needs the labels resolved."""
    rows = space.db.table("samples/outstanding", seed=space.project.settings.seed)
    waiting = list(zip(*(rows[name].to_pylist() for name in ("item", "revision", "criterion")), strict=True))
    contents = Contents(space.db.table("served/served_contents"))
    return Workload(space.project, waiting, frozenset(waiting), open_doubts(space), contents)
