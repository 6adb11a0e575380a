"""Stray copies of label files. A file that names no labeller is taken for one, so its copy would vote again."""

import re
from pathlib import Path
from typing import Any

import pyarrow as pa

import requal.compute as pc
from requal.errors import InputError, quoted
from requal.labels.resolution import source_identities
from requal.store.workspace import Workspace

_COPY_WORD = r"copy|kopie|copie|copia|backups?|bak|old|orig|original|archived?|new|final|fixed|corrected|updated|v\d+"
_COPY_MARK = re.compile(
    rf"^(?:copy of |\._)|(?: ?\((?:\d+|[^()]*\b(?:copy|conflict)[^()]*)\)|[ ._-]+(?:{_COPY_WORD})(?: ?\d+)?)+$"
)


def refuse_copies(space: Workspace, offered: pa.Table, *, configured: bool) -> None:
    """`offered` are the labels of all the entries under `labels`, or of one imported table."""
    names = {*offered["annotator"].unique().to_pylist(), *space.db.table("labels/labellers")["annotator"].to_pylist()}
    if len(names) < 2 or not pc.any(offered["unnamed"]).as_py():
        return
    space.db.supply("offered_labels", offered)
    pairs = space.db.rows(
        "labels/overlapping_files", label_sources=[] if configured else source_identities(space.project)
    )
    space.db.drop("offered_labels")
    for pair in sorted(pairs, key=_closeness, reverse=True):
        if likeness := _likeness(pair):
            who = quoted(pair["other_annotator"])
            if not configured:
                fix = f"Give --annotator: {who} again, or a second labeller's name."
            elif pair["other_is_offered"]:
                fix = (
                    'Keep only one of the two or, if two labellers made them, give each an entry with its "annotator".'
                )
            else:
                fix = (
                    f'Give it an entry under "labels" with its "annotator": {who} again, or a second labeller\'s name.'
                )
            raise InputError(f"{likeness}, and would count twice.", fix, file=space.project.root / pair["file"])


def _closeness(pair: dict[str, Any]) -> tuple[bool, bool]:
    """A copy may resemble several labellers' files. Naming the wrong one would have it replace their answers."""
    folder = _home(Path(pair["file"]))
    return pair["same_bytes"], any(_home(Path(file)) == folder for file in pair["other_files"])


def _likeness(pair: dict[str, Any]) -> str | None:
    """Why a file is taken for a copy of another labeller's. Two that were once let in side by side stay so."""
    other = quoted(pair["other_files"][0])
    if pair["same_bytes"] and (pair["other_is_offered"] or not pair["is_known_file"]):
        return f"this is a copy of {other}" if pair["other_is_offered"] else f"this very file was imported as {other}"
    if pair["is_known_labeller"] and not pair["other_is_offered"]:
        return None
    for file in pair["other_files"]:
        if named_as_copies(Path(pair["file"]), Path(file)):
            return f"by its name this is another version of {quoted(file)}"
    return f"it gives exactly the answers of {other}" if pair["same_answers"] else None


def named_as_copies(one: Path, other: Path) -> bool:
    """Whether two paths differ only as browsers, file managers and people mark a second version of a file."""
    first, second = sorted((path.stem.casefold() for path in (one, other)), key=len)
    if first == second:
        return one != other and _home(one) == _home(other)
    is_numbered = re.fullmatch(rf"{re.escape(first)} \d+", second) is not None
    return is_numbered or _COPY_MARK.sub("", first) == _COPY_MARK.sub("", second)


def _home(path: Path) -> list[str]:
    folders = (folder.casefold() for folder in path.parent.parts)
    return [_COPY_MARK.sub("", folder) for folder in folders if not re.fullmatch(_COPY_WORD, folder)]
