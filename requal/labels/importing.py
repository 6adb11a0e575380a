"""Storing an imported file's answers, so that each labeller's latest stands."""

import os
from pathlib import Path
from typing import Any

from requal.errors import InputError, quoted
from requal.labels.resolution import source_identities
from requal.store.store import stored_time
from requal.store.tables import ANNOTATIONS
from requal.store.workspace import Workspace


def store_answers(space: Workspace, file: Path, *, on_packet: bool, reconfirm: bool, named: bool) -> dict[str, Any]:
    """Store what is new in `matched`, and return the row of import_summary.sql.

    `named` says that the command or the file tells who labelled.
    """
    db = space.db
    db.build("labels/bound_answers", bound=on_packet or reconfirm)
    contradicted = db.rows("labels/contradicted_files")
    if on_packet and not reconfirm:
        _refuse_shared_name(space, file)
        if not named:
            _refuse_second_labeller(space, file, contradicted)
    old_copy = db.first("labels/seen_file")["seen"] and not _was_saved_last(space, file, contradicted)
    store_bound(space, old_copy=old_copy, reconfirm=reconfirm)
    return db.first("labels/import_summary")


def store_bound(space: Workspace, *, old_copy: bool = False, reconfirm: bool = False) -> None:
    """Store what is new in `bound_answers`, whether it came in a file or from the labelling server."""
    space.db.build("labels/import_outcomes", now=stored_time(space.now), old_copy=old_copy, reconfirm=reconfirm)
    space.append(ANNOTATIONS, space.db.build("labels/import_changes", label_sources=source_identities(space.project)))


def _refuse_shared_name(space: Workspace, file: Path) -> None:
    """Whoever imports may give their own name each time, and each Label Studio server has a user 1."""
    if clash := space.db.first("labels/other_labellers_packet"):
        name, this, other = (quoted(clash[key]) for key in ("annotator", "written_for", "other_written_for"))
        cause = f"under the name {name}, the packet for {this} would replace answers from the packet for {other}."
        raise InputError(cause, f"Give --annotator {this}, or --reconfirm if one person filled in both.", file=file)


def _refuse_second_labeller(space: Workspace, file: Path, contradicted: list[dict[str, Any]]) -> None:
    """Two people who were sent one packet return it under one name, and it is filed in a folder for each."""
    for earlier in contradicted:
        other = Path(os.path.normpath(space.project.root / earlier["file"]))
        if earlier["relabelled"] and other.name == file.name and other.exists() and not other.samefile(file):
            who = quoted(earlier["annotator"])
            cause = f"it would replace answers that {who} gave in {quoted(earlier['file'])}."
            fix = f"Give --annotator: {who} if these are corrections, or a second labeller's name."
            raise InputError(cause, fix, file=file)


def _was_saved_last(space: Workspace, file: Path, contradicted: list[dict[str, Any]]) -> bool:
    """Whether a file that has been imported before is newer than those imported since. A copy's date says nothing."""
    root = space.project.root
    if os.path.relpath(file, root) not in {row["file"] for row in space.db.rows("labels/files_imported_as")}:
        return False
    others = [root / earlier["file"] for earlier in contradicted]
    return all(
        other.exists() and (other.samefile(file) or other.stat().st_mtime < file.stat().st_mtime) for other in others
    )
