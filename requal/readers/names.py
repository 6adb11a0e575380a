"""Finding the column that a user means, and the header row of a sheet."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low

from requal.errors import InputError, quoted, suggest

HEAD_ROWS = 60
"""How many rows are looked at to find the header."""


def loose(name: str) -> str:
    return " ".join(name.casefold().split())


def position(name: str, names: Sequence[str], file: Path) -> int | None:
    """Where `name` is: spelt exactly if possible, else ignoring case and stray spaces."""
    found = [i for i, other in enumerate(names) if other.strip() == name.strip()]
    found = found or [i for i, other in enumerate(names) if loose(other) == loose(name)]
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {quoted(name)}.", "Rename all but one.", file=file)
    return found[0] if found else None


def no_column(name: str, names: Iterable[str], file: Path) -> InputError:
    return InputError(f"there is no column {quoted(name)}.", suggest(name, filter(None, names)), file=file)


@dataclass(frozen=True)
class Wanted:
    """The user's names of the columns to read."""

    names: Sequence[str]
    required: Collection[str]

    def positions(self, header: Sequence[str], file: Path) -> dict[str, int]:
        """Of those that the header has."""
        found = {name: position(name, header, file) for name in self.names}
        for name, place in found.items():
            if place is None and name in self.required:
                raise no_column(name, header, file)
        return {name: place for name, place in found.items() if place is not None}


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
