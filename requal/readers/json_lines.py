"""JSONL, a block of lines at a time.

Python's reading of a block is the rule. It also shows where the wanted fields are and what type they have, so that
Arrow, several times faster, can read the next blocks. A block that Arrow might read differently goes back to Python.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.json

import requal.compute as pc
from requal.errors import InputError
from requal.readers.cells import ROW, bytes_array, column_text, matching
from requal.readers.json_text import JsonError, parse_json
from requal.readers.names import loose, splits
from requal.readers.records import JsonRecord, Part, not_an_object, parts_of
from requal.readers.text_files import decoding, line_blocks

_TYPES = {
    frozenset(kinds): arrow
    for kinds, arrow in [
        ((), pa.string()),
        ((str,), pa.string()),
        ((bool,), pa.bool_()),
        ((int,), pa.int64()),
        ((float,), pa.float64()),
        ((int, float), pa.float64()),
    ]
}
_Route = tuple[tuple[str, ...], pa.DataType]
"""The keys that lead to a value, and its type."""


class _Irregular(Exception):
    """Only Python can read this."""


def numbered_lines(path: Path, encoding: str, share: tuple[int, int] = (0, 1)) -> Iterator[tuple[int, JsonRecord]]:
    """With the share (1, 3), only those of the second block in every three."""
    row = 1
    for turn, block in enumerate(line_blocks(path, encoding)):
        lines = block.splitlines()
        if turn % share[1] == share[0]:
            yield from _parsed(lines, row, path, encoding)
        row += len(lines)


def line_parts(path: Path, encoding: str, names: Collection[str]) -> Iterator[Part]:
    row = 1
    routes: dict[str, _Route | None] | None = None
    for block in line_blocks(path, encoding):
        if routes and (part := _by_arrow(block, routes, row)):
            yield part
            row += len(part[ROW])
            continue
        lines = block.splitlines()
        numbered = list(_parsed(lines, row, path, encoding))
        yield from parts_of(iter(numbered), names, path)
        row += len(lines)
        try:
            routes = {name: _route([record for _, record in numbered[-200:]], name) for name in names}
        except _Irregular:
            routes = None


def _parsed(lines: list[bytes], start: int, path: Path, encoding: str) -> Iterator[tuple[int, JsonRecord]]:
    for row, line in enumerate(lines, start):
        try:
            record = parse_json(line)
        except JsonError as error:
            with decoding(path, encoding):
                if not line.decode().strip():
                    continue
            raise InputError(f"{error}.", "Each line must be one whole JSON object.", file=path, row=row) from None
        if type(record) is not dict:
            raise not_an_object(path, row)
        yield row, record


def _route(values: Sequence[Any], name: str) -> _Route | None:
    """None if the values have no such field."""
    objects = [value for value in values if value is not None]
    if not name.isascii() or re.search(r"\[|\.-?\d|[\"\\/]", name) or any(type(each) is not dict for each in objects):
        raise _Irregular
    keys: set[str] = set().union(*objects)
    present = [(key, below) for head, below in splits(name) for key in keys if loose(key) == loose(head)]
    if not present:
        return None
    key, below = present[0]
    if len(present) > 1 or key != " ".join(key.split()):
        raise _Irregular
    members = [each.get(key) for each in objects]
    if below:
        inner = _route(members, below)
        return inner and ((key, *inner[0]), inner[1])
    kind = _TYPES.get(frozenset(type(value) for value in members if value is not None))
    if kind is None:
        raise _Irregular
    return (key,), kind


def _by_arrow(block: bytes, routes: dict[str, _Route | None], row: int) -> Part | None:
    known = {name: route for name, route in routes.items() if route}
    try:
        text = bytes_array([block]).cast(pa.string())
        if not known or matching(text, _surprises(routes))[0].as_py():
            return None
        table = pyarrow.json.read_json(
            pa.BufferReader(block),
            pyarrow.json.ReadOptions(block_size=len(block) // 2 + 1),
            pyarrow.json.ParseOptions(pa.schema(_fields(list(known.values()))), unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)
    except (pa.ArrowInvalid, _Irregular):
        return None
    if len(table) != block.count(b"\n") + (not block.endswith(b"\n")):  # Arrow skips empty lines
        return None
    part = {}
    for name, (keys, kind) in known.items():
        column = reduce(pc.struct_field, ([key] for key in keys[1:]), table[keys[0]].combine_chunks())
        if kind == pa.float64() and (pc.max(pc.abs(column)).as_py() or 0) >= 2**53:  # may be a long whole number
            return None
        part[name] = column_text(column)
    if reduce(pc.or_, (column.is_valid() for column in part.values())).false_count:  # may be an empty record
        return None
    return part | {ROW: pa.arange(row, row + len(table))}


def _surprises(routes: dict[str, _Route | None]) -> str:
    """A pattern for a wanted key in another spelling, and for one that earlier records lacked."""
    patterns = [r"\r[^\n]"]
    for name, route in routes.items():
        if route is None:
            patterns.append(rf'[".]\s*(?i:{_spaced(name.rpartition(".")[2])})\s*\\*"\s*:')
            continue
        keys = route[0]
        spellings = [rf"\s*(?i:{_spaced('.'.join(keys[i : i + 2]))})[^\"]*" for i in range(len(keys) - 1)]
        for key in keys:
            spellings += [rf"\s+(?i:{_spaced(key)})\s*", rf"(?i:{_spaced(key)})\s+"]
            for at, letter in enumerate(key):
                if other := r"\s\s+" if letter == " " else letter.swapcase() if letter.isalpha() else "":
                    spellings.append(f"{re.escape(key[:at])}{other}(?i:{_spaced(key[at + 1 :])})")
        patterns.append(rf'"(?:{"|".join(spellings)})"\s*:')
    return "|".join(patterns)


def _spaced(key: str) -> str:
    return " *".join(map(re.escape, key.split(" ")))


def _fields(routes: list[_Route]) -> list[pa.Field]:
    fields = []
    for key in dict.fromkeys(keys[0] for keys, _ in routes):
        below = [(keys[1:], kind) for keys, kind in routes if keys[0] == key]
        is_leaf = {not keys for keys, _ in below}
        if len(is_leaf) > 1:
            raise _Irregular
        fields.append(pa.field(key, below[0][1] if is_leaf.pop() else pa.struct(_fields(below))))
    return fields
