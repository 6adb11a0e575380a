"""Finding the column that a user means, and the header row of a sheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median_low

from requal.errors import InputError, quoted, suggest

HEAD_ROWS = 60
"""How many rows are looked at to find the header."""


def loose(name: str) -> str:
    return " ".join(name.casefold().split())


def position(name: str, names: Sequence[str], file: Path) -> int | None:
    """Where `name` is: spelt exactly if possible, else ignoring case and stray spaces."""
    matching = [i for i, other in enumerate(names) if other.strip() == name.strip()]
    matching = matching or [i for i, other in enumerate(names) if loose(other) == loose(name)]
    if len(matching) > 1:
        raise InputError(f"{len(matching)} columns are named {quoted(name)}.", "Rename all but one.", file=file)
    return matching[0] if matching else None


def no_column(name: str, names: Iterable[str], file: Path) -> InputError:
    known = list(filter(None, names))
    nested = f" A key of the metadata is named as in {quoted(f'metadata.{name}')}."
    fix = suggest(name, known) + nested * ("metadata" in known and "." not in name)
    return InputError(f"there is no column {quoted(name)}.", fix, file=file)


def splits(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read a dotted path as a name and a path below it, longest name first. `a[0]` is `a.0`."""
    yield name, ""
    path = re.sub(r"\[(-?\d+)\]", r".\1", name)
    for dot in reversed([at for at, character in enumerate(path[:-1]) if character == "."]):
        yield path[:dot], path[dot + 1 :]


def filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def header_index(rows: Sequence[Sequence[str]]) -> int | None:
    """The first row that is not a title: a title fills fewer cells than the table below it."""
    used = [(i, filled(row)) for i, row in enumerate(rows) if filled(row)]
    for at, (index, count) in enumerate(used[:-1]):
        below = [count for _, count in used[at + 1 :]]
        unnamed_index = count > 1 and not rows[index][0].strip()  # as pandas and R write
        typical = median_low(below)
        if count == 1:
            is_title = typical > 1 or any(n > 1 and _could_be_names(rows[i]) for i, n in used[at + 1 : at + 4])
        else:
            set_apart = used[at + 1][0] > index + 1
            fuller = max(typical, below[0]) if set_apart else typical
            is_title = count + unnamed_index < fuller and any(
                n >= fuller and _could_be_names(rows[i]) for i, n in used[at + 1 : at + 10]
            )
        if not is_title:
            return index
    return used[-1][0] if used else None


def _could_be_names(cells: Sequence[str]) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    return len(set(names)) == len(names) and all(len(name) < 100 and any(map(str.isalpha, name)) for name in names)
