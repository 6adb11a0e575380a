"""Two machines have each added parts with the same numbers. The first to push keeps them, and ours go after theirs.

Of two rows with one key the later holds, and the order of the pushes is chance. So what either machine found against
a judge is said again in a last part, where the other's row would have hidden it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

import requal.compute as pc
from requal.records.grants import IN_FORCE
from requal.store.tables import ANNOTATIONS, ASSIGNMENTS, CHECKS, INSTRUCTIONS, ITEMS, LEDGER

StoredRow = dict[str, Any]

_UNIQUE = {ITEMS.name: "revision", ASSIGNMENTS.name: "token"}
_ANSWER_KEY = ("revision", "criterion", "criterion_version", "claim", "annotator", "purpose", "label_source")
_ANSWER = (*_ANSWER_KEY, "sequence", "label", "notes", "kind", "blind", "packet", "source_version", "file_digest")
_SUBJECT = ("judge_version", "criterion")
_GRANT_KEY = ("judge", *_SUBJECT, "slice", "role")
_ACT = (*_GRANT_KEY, "event", "acted_at")


@dataclass(frozen=True)
class Fork:
    """One table's parts after the `common` ones."""

    table: str
    common: int
    theirs: list[Path]
    ours: list[Path]


def merged_parts(fork: Fork, showings: Fork | None) -> Iterator[pa.Table]:
    """Our parts as they are to follow theirs. One that is left with no rows stays, as steps count parts."""
    number, is_new = fork.common + len(fork.theirs), _news_test(fork)
    for path in fork.ours:
        rows, number = _read(path), number + 1
        if is_new:
            rows = rows.filter(is_new(rows))
        if fork.table == INSTRUCTIONS.name and showings:
            after = rows["after_showing"]
            moved = pc.if_else(pc.greater(after, showings.common), pc.add(after, len(showings.theirs)), after)
            rows = _with(rows, "after_showing", moved)
        yield _numbered(rows, number)
    restate = {LEDGER.name: _ledger_restated, CHECKS.name: _checks_restated}.get(fork.table)
    if restate and (restated := list(restate(_rows(fork.theirs), _rows(fork.ours)))):
        schema = pa.unify_schemas([pq.read_schema(path) for path in (*fork.theirs, *fork.ours)])
        yield _numbered(pa.Table.from_pylist(restated, schema), number + 1)


def answered_twice(fork: Fork) -> int:
    """The labels that one labeller gave on both machines, and gave differently."""
    if fork.table != ANNOTATIONS.name:
        return 0
    theirs, ours = (_last(_rows(paths), _ANSWER_KEY) for paths in (fork.theirs, fork.ours))
    return sum(theirs[key]["label"] != ours[key]["label"] for key in theirs.keys() & ours.keys())


def _news_test(fork: Fork) -> Callable[[pa.Table], pa.Array] | None:
    """Which of our rows they lack, for the tables in which a row must not stand twice."""
    if column := _UNIQUE.get(fork.table):
        keys = pa.concat_tables(pq.ParquetFile(path).read([column]) for path in fork.theirs)[column]
        return lambda rows: pc.invert(pc.is_in(rows[column], keys))
    if fork.table == ANNOTATIONS.name:
        answers = _last(_rows(fork.theirs), _ANSWER)
        return lambda rows: pa.array([_key(row, _ANSWER) not in answers for row in rows.to_pylist()], pa.bool_())
    if fork.table == LEDGER.name:  # A revocation also travels in requal.lock, and may have been lifted since.
        acts = _last(_events(_rows(fork.theirs), "revocation"), _ACT)
        return lambda rows: pa.array([_key(row, _ACT) not in acts for row in rows.to_pylist()], pa.bool_())
    return None


def _ledger_restated(theirs: list[StoredRow], ours: list[StoredRow]) -> Iterator[StoredRow]:
    yield from _endings(theirs, ours)
    their_acts, our_acts = (_last(_events(rows, "revocation", "reinstatement"), _GRANT_KEY) for rows in (theirs, ours))
    for key, act in their_acts.items():
        if act["event"] == "revocation" and our_acts.get(key, act)["event"] != "revocation":
            yield act
    their_looks, our_looks = (_last(_events(rows, "look"), _GRANT_KEY[1:]) for rows in (theirs, ours))
    for key, look in their_looks.items():
        if (other := our_looks.get(key, look))["label_set"] != look["label_set"]:  # Both count.
            yield max(look, other, key=lambda row: row["support"]) | {"look": max(look["look"], other["look"]) + 1}


def _endings(theirs: list[StoredRow], ours: list[StoredRow]) -> Iterator[StoredRow]:
    """No grant outlives an ending on the other machine, nor is a new one made beside a suspension there."""
    their_grants, our_grants = (_last((row for row in rows if row["state"]), _GRANT_KEY) for rows in (theirs, ours))
    for key, ended in their_grants.items():
        if ended["state"] not in IN_FORCE and our_grants.get(key, ended)["state"] in IN_FORCE:
            yield ended
    for rows, grants, others in ((ours, our_grants, their_grants), (theirs, their_grants, our_grants)):
        suspensions = _last((row for row in others.values() if row["state"] == "suspended"), _SUBJECT)
        for key in _last(_events(rows, "grant", "proposal"), _GRANT_KEY):
            grant = grants[key]
            if key not in others and grant["state"] in IN_FORCE and (cause := suspensions.get(_key(grant, _SUBJECT))):
                yield grant | {name: cause[name] for name in ("event", "state", "reason", "run", "written_at")}


def _checks_restated(theirs: list[StoredRow], ours: list[StoredRow]) -> Iterator[StoredRow]:
    their_checks, our_checks = (
        _last((row for row in rows if row["outcome"] != "untold"), (*_SUBJECT, "kind")) for rows in (theirs, ours)
    )
    for key, check in their_checks.items():
        if check["outcome"] == "failed" and our_checks.get(key, check)["outcome"] != "failed":
            yield check


def _events(rows: list[StoredRow], *events: str) -> Iterator[StoredRow]:
    return (row for row in rows if row["event"] in events)


def _last(rows: Iterable[StoredRow], columns: Sequence[str]) -> dict[tuple[object, ...], StoredRow]:
    return {_key(row, columns): row for row in rows}


def _key(row: StoredRow, columns: Sequence[str]) -> tuple[object, ...]:
    return tuple(row.get(column) for column in columns)


def _rows(paths: list[Path]) -> list[StoredRow]:
    return [row for path in paths for row in _read(path).to_pylist()]


def _read(path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read()


def _numbered(rows: pa.Table, part: int) -> pa.Table:
    return _with(rows, "part", pa.repeat(part, len(rows)))


def _with(rows: pa.Table, name: str, values: pa.Array) -> pa.Table:
    place = rows.schema.get_field_index(name)
    return rows.set_column(place, name, values.cast(rows.schema.field(place).type))
