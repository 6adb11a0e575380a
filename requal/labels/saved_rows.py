"""Queries over all labels, which take a large store seconds. A rerun gets their rows from a checkpoint."""

from collections.abc import Iterator
from typing import Any

from requal.hashing import code_version, digest
from requal.store.queries import query, query_named
from requal.store.tables import FACTS
from requal.store.workspace import Workspace

_RESOLVED = ("labels", "votes", "criteria", "population")
"""What `resolve_labels` makes. The keys of its checkpoints stand for these."""


def saved_rows(space: Workspace, path: str, /, **params: object) -> list[dict[str, Any]]:
    """As `Database.rows`."""
    checkpoints = space.store.checkpoints(query(path).name)
    key = digest(state_read_by(space, path), params, code_version())
    checkpoints.ensure(key, lambda file: space.db.write_parquet(file, path, **params), keep=1)
    return space.db.rows_in(checkpoints.path(key))


def state_read_by(space: Workspace, path: str) -> list[object]:
    """What changes whenever the query's rows could. The labels must have been resolved."""
    tables = [FACTS[name] for name in sorted(set(_facts_read(query(path).reads)))]
    return [space.snapshots["labels"].stem, space.snapshots["population"].stem, space.store.state(*tables)]


def _facts_read(relations: tuple[str, ...]) -> Iterator[str]:
    for name in relations:
        if name in FACTS:
            yield name
        elif name not in _RESOLVED:
            if (source := query_named(name)).is_input or source.parameters:
                raise RuntimeError(f"The rows of {name} come from Python, so no checkpoint can tell when they change.")
            yield from _facts_read(source.reads)
