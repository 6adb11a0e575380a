"""Dotted paths into nested values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from requal.readers.json_text import parse_json
from requal.readers.names import loose, position, splits


def pluck(values: Sequence[Any], path: str, file: Path) -> list[Any] | None:
    """What each value holds at `path`, or None if no value has that path. Text that holds JSON is looked into."""
    values = [_opened(value) if type(value) is str else value for value in values]
    objects = [value if type(value) is dict else {} for value in values]
    return pluck_from_objects(objects, set().union(*objects), path, file) or _from_lists(values, path, file)


def pluck_from_objects(objects: Sequence[dict[str, Any]], keys: set[str], path: str, file: Path) -> list[Any] | None:
    """`pluck` for many paths of the same objects, whose `keys` are gathered once."""
    for head, below in splits(path):
        spellings = sorted(key for key in keys if loose(key) == loose(head))
        if len(spellings) == 1:
            values = [each.get(spellings[0]) for each in objects]
        elif not spellings:
            continue
        elif any(len(each.keys() & spellings) > 1 for each in objects):  # different fields, so the spelling decides
            key = spellings[position(head, spellings, file) or 0]
            values = [each.get(key) for each in objects]
        else:
            values = [next((each[key] for key in spellings if key in each), None) for each in objects]
        if (inner := pluck(values, below, file) if below else values) is not None:
            return inner
    return None


def _from_lists(values: Sequence[Any], path: str, file: Path) -> list[Any] | None:
    step = re.fullmatch(r"(-?\d{1,9})(?:\.(.+))?", path)
    if not step:
        return None
    index = int(step[1])
    elements = [value[index] if type(value) is list and -len(value) <= index < len(value) else None for value in values]
    if all(value is None for value in elements):
        return None
    return pluck(elements, step[2], file) if step[2] else elements


def _opened(text: str) -> Any:
    if text.startswith(("{", "[")):
        with suppress(ValueError):
            return parse_json(text)
    return None


def dotted_paths(record: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    """Every field, and every field of the objects inside it."""
    for key, value in record.items():
        yield prefix + key.strip()
        if type(value) is dict:
            yield from dotted_paths(value, f"{prefix}{key.strip()}.")
