"""`requal labels import`: a filled packet, or any table of labels, all or nothing."""

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import get_args

from requal.config.sources import LabelColumns, LabelKind, LabelSource
from requal.errors import InputError, quoted, suggest
from requal.labels.copies import refuse_copies
from requal.labels.forms.read import read_packet
from requal.labels.importing import store_answers
from requal.labels.incoming import match_table
from requal.labels.labellers import LabellerNames
from requal.labels.resolution import resolve_labels
from requal.labels.returned import match_packet
from requal.pipeline.inputs import Inputs
from requal.readers.tables import column_names
from requal.records.base import Record
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder


class Imported(Record):
    read: int
    """The labels in the file. Blank entries are not counted."""
    added: int
    corrected: int
    unchanged: int
    unresolved: int
    """The disagreements in the whole project that now await adjudication."""
    stale: int
    withdrawn: int = 0
    """The earlier answers that the file clears."""
    superseded: int = 0
    """Of the unchanged, those that differ from a later answer, which stands."""
    left_blank: int = 0
    """The earlier answers that stand although the file lacks them, as it may be an earlier save."""
    corrected_for: list[str] = []
    """The labellers whose answers were corrected."""
    doubtful: int = 0
    """The items in the whole project that wait to be settled, disagreements included."""
    development: int = 0
    """Of the labels in the file, those on items of the development split."""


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
    """Import a filled packet, or a table of labels.

    Importing a file again adds nothing, a changed answer is a correction, and a cleared one is withdrawn. `reconfirm`
    takes the file as its labeller's last word, valid for the items and rubric as they are now. `criterion`, `columns`
    and `blind` are for a table that is not a packet.
    """
    path, words = Path(file).absolute(), dict(values or {})
    if kind not in get_args(LabelKind):
        raise InputError(f"{quoted(kind)} is not a kind of label.", suggest(str(kind), get_args(LabelKind)))
    with synced_workspace(project, now) as space:
        returned, offered = read_packet(path, encoding=encoding), None

        def match() -> None:
            nonlocal offered
            if returned is not None:
                match_packet(space, returned, path, kind, annotator, words)
                labelled = len(returned.answers) or any(blank.labelled_at for blank in returned.blanks)
            else:
                source = LabelSource(
                    path=path.name,
                    kind=kind,
                    blind=blind,
                    columns=_columns(path, columns or {}, encoding, by_annotator=not annotator),
                    criterion=criterion,
                    annotator=annotator,
                    values=words,
                    encoding=encoding,
                )
                offered = match_table(space, source, [path], LabellerNames(space), configured=False)
                labelled = len(offered)
            if not labelled and not reconfirm:
                raise InputError("it holds no label.", "Fill in the label column, save, and import again.", file=path)

        with Inputs(space).stored(also=match):
            if offered is not None:
                refuse_copies(space, offered, configured=False)
            named = bool(annotator or (returned and any(answer.annotator for answer in returned.answers)))
            counts = store_answers(space, path, on_packet=returned is not None, reconfirm=reconfirm, named=named)
            resolve_labels(space)
            state = space.db.first("labels/label_overview")
    return Imported(
        unchanged=counts["read"] - counts["added"] - counts["corrected"],
        unresolved=state["n_unresolved"],
        stale=state["n_stale"],
        doubtful=state["n_doubtful"],
        **counts,
    )


def _columns(path: Path, given: Mapping[str, str], encoding: str, *, by_annotator: bool) -> LabelColumns:
    """Those given, and those that the file calls by requal's own names."""
    for name in given.keys() - LabelColumns.model_fields.keys():
        raise InputError(f"{quoted(name)} is not a column of a label file.", suggest(name, LabelColumns.model_fields))
    present = {name.strip().casefold() for name in column_names(path, encoding=encoding)}
    own = present & (LabelColumns.model_fields.keys() - (set() if by_annotator else {"annotator"}))
    return LabelColumns.model_validate({name: name for name in own} | dict(given))
