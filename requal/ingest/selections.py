"""How a source's files are read: which rows are kept, and in an export of traces, what an item is."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from requal.config.project import Project
from requal.config.sources import RowFilter, Source
from requal.errors import InputError, quoted
from requal.ingest.recorded import readings
from requal.readers.names import loose
from requal.readers.selection import Selection, has_columns
from requal.readers.tables import expand
from requal.store.store import Store
from requal.store.tables import LISTINGS

_TEXT_FIELDS = {"id", "input", "output", "messages"}


def source_selection(project: Project, source: Source, files: Sequence[Path] | None = None) -> Selection:
    """With `items` decided. `files` stand in for the source's own."""
    refuse_verdict_filter(project, source.where)
    files = tuple(expand(project.path(source.path)) if files is None else files)
    selection = Selection(source.items, source.where, _score_files(project, source), files)
    if source.items:
        return selection
    if source.scores:
        return selection.as_traces()
    export = selection.export(files[0], source.encoding)
    if export is None:
        return replace(selection, items="rows")

    named = source.columns.model_dump(exclude_unset=True, exclude_none=True)
    names = [*named.values(), *source.slices, *(c for reading in readings(project) for c in reading.columns.values())]
    if has_columns(export, [source.columns.id, *names, *source.where]) and (
        named.keys() & _TEXT_FIELDS or not selection.fits_traces(names) or _holds_rows_of(project, source)
    ):
        advice = 'To read it as traces, give the source "items: traces". To keep it as it is, give it "items: rows".'
        what = f"{export.path.name} is an export of {export.shape.tool}, and is read row by row."
        logging.getLogger("requal").info("%s %s", what, advice)
        return replace(selection, items="rows")
    return selection.as_traces()


def read_together(project: Project, source: Source, files: Sequence[Path]) -> list[Path]:
    """The files on which each file's items depend, as a trace's spans and scores may be spread over all of them."""
    is_spread = len(files) > 1 and source_selection(project, source, files).items != "rows"
    return [*_score_files(project, source), *(files if is_spread else ())]


def refuse_verdict_filter(project: Project, where: RowFilter) -> None:
    filtered = set(map(loose, where))
    for reading in readings(project) if filtered else ():
        for column in filter(lambda column: loose(column) in filtered, reading.columns.values()):
            cause = f'"where" picks rows by {quoted(column)}, which would hide the errors of {reading.judge.name}.'
            fix = 'Remove that condition. If the judge ran only on a random sample, list its column under "sampled".'
            raise InputError(cause, fix, file=project.config_path)


def _score_files(project: Project, source: Source) -> tuple[Path, ...]:
    return tuple(file for pattern in source.scores for file in expand(project.path(pattern)))


def _holds_rows_of(project: Project, source: Source) -> bool:
    """Whether the store has this source's rows as items, which must stay the items they are. Traces have times."""
    import pyarrow.parquet as pq

    own = [("source", "=", source.identity)]
    parts = Store(project.store_path).parts(LISTINGS)
    times = [pq.read_table(part, columns=["time"], filters=own)["time"] for part in parts]
    return any(map(len, times)) and all(column.null_count == len(column) for column in times)
