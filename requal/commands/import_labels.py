"""`requal labels import`: a filled packet, or any table of labels, all or nothing."""

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import get_args

from requal.config.sources import LabelColumns, LabelKind, LabelSource
from requal.errors import InputError, quoted, suggest
from requal.labels.forms.read import read_answers
from requal.labels.incoming import match_answers, match_table
from requal.labels.resolution import resolve_labels
from requal.pipeline.inputs import Inputs
from requal.readers.tables import column_names
from requal.records.base import Record
from requal.store.tables import ANNOTATIONS
from requal.store.workspace import Folder, Workspace


class Imported(Record):
    read: int
    """The labels in the file. Blank entries are not counted."""
    added: int
    corrected: int
    unchanged: int
    unresolved: int
    """The disagreements in the whole project that now await adjudication."""
    stale: int


def import_labels(
    file: str | os.PathLike[str],
    *,
    kind: LabelKind,
    project: Folder = ".",
    annotator: str | None = None,
    criterion: str | None = None,
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, str] | None = None,
    blind: bool = False,
    reconfirm: bool = False,
    encoding: str = "utf-8",
    now: datetime | None = None,
) -> Imported:
    """Importing a file again adds nothing, and a changed answer is a correction.

    `criterion`, `columns`, `blind` and `reconfirm` are for a table that is not a packet.
    """
    path, words = Path(file).absolute(), dict(values or {})
    if kind not in get_args(LabelKind):
        raise InputError(f"{quoted(kind)} is not a kind of label.", suggest(str(kind), get_args(LabelKind)))
    with Workspace(project, now) as space:
        answers = read_answers(path, encoding=encoding)

        def match() -> None:
            if answers is not None:
                match_answers(space, answers, path, kind, annotator, words)
            else:
                found = _columns(path, columns or {}, encoding, by_annotator=not annotator)
                source = LabelSource(
                    path=path.name,
                    kind=kind,
                    blind=blind,
                    columns=found,
                    criterion=criterion,
                    annotator=annotator,
                    values=words,
                    encoding=encoding,
                )
                match_table(space, source, [path], configured=False)
                if not (annotator or found.annotator) and (other := space.db.first("labels/same_table_file")):
                    cause = f"this very file was imported as {quoted(other['file'])}, and would count twice."
                    fix = f"Give --annotator: {quoted(other['annotator'])} again, or a second labeller's name."
                    raise InputError(cause, fix, file=path)
            if not space.db.first("labels/count_matched")["n_labels"]:
                raise InputError("it holds no label.", "Fill in the label column, save, and import again.", file=path)

        with Inputs(space).stored(also=match):
            return _store(space, bound=answers is not None or reconfirm, again=reconfirm)


def _columns(path: Path, given: Mapping[str, str], encoding: str, *, by_annotator: bool) -> LabelColumns:
    """Those given, and those that the file calls by requal's own names."""
    for name in given.keys() - LabelColumns.model_fields.keys():
        raise InputError(f"{quoted(name)} is not a column of a label file.", suggest(name, LabelColumns.model_fields))
    present = {name.strip().casefold() for name in column_names(path, encoding=encoding)}
    own = present & (LabelColumns.model_fields.keys() - (set() if by_annotator else {"annotator"}))
    return LabelColumns.model_validate({name: name for name in own} | dict(given))


def _store(space: Workspace, *, bound: bool, again: bool) -> Imported:
    db = space.db
    read, counts = db.first("labels/count_matched")["n_labels"], {"added": 0, "corrected": 0}
    # An old copy of a file must not undo the corrections made since.
    if again or not db.first("labels/seen_file")["seen"]:
        new = db.build("labels/new_annotations", bound=bound)
        counts = db.first("labels/import_summary")
        space.append(ANNOTATIONS, new)
    resolve_labels(space)
    state = db.first("labels/label_overview")
    unchanged = read - sum(counts.values())
    return Imported(read=read, unchanged=unchanged, unresolved=state["n_unresolved"], stale=state["n_stale"], **counts)
