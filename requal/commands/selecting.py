"""The arguments by which a command picks rows, traces or spans from a file that no project describes."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

from requal.errors import InputError, quoted, suggest
from requal.readers.selection import ItemUnit, Selection
from requal.readers.tables import expand

OneOrMore = str | Sequence[str]
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def selection_of(
    pattern: Path, items: ItemUnit | None, where: Mapping[str, OneOrMore] | None, score_files: Paths
) -> Selection:
    if items not in (None, *get_args(ItemUnit)):
        raise InputError(f"{quoted(items)} is not a kind of item.", suggest(str(items), get_args(ItemUnit)))
    scores = tuple(file for path in as_paths(score_files) for file in expand(path.absolute()))
    kept = {column: as_texts(values) or ("",) for column, values in (where or {}).items()}
    return Selection(items, kept, scores, tuple(expand(pattern)))


def as_texts(given: OneOrMore) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))


def as_paths(given: Paths) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | os.PathLike) else tuple(map(Path, given))
