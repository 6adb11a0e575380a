"""One file of a label source. If it is a file of items too, it is read as their source reads it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.config.project import Project
from requal.config.sources import LabelKind, LabelSource, Source
from requal.errors import InputError, quoted
from requal.ingest.filtered_out import without_filtered_out
from requal.ingest.selections import refuse_verdict_filter, source_selection
from requal.ingest.sources import item_columns, read_source
from requal.readers.selection import Selection
from requal.readers.tables import ROW, expand, read_table
from requal.readers.trace_feedback import feedback_in, only_corrects
from requal.readers.traces.scores import origin_of
from requal.wording import counted

_KINDS: dict[str | None, tuple[LabelKind, ...]] = {"llm": ("model",), "code": ("program", "model")}


class LabelTables:
    def __init__(self, project: Project, source: LabelSource, files: Sequence[Path]) -> None:
        refuse_verdict_filter(project, source.where)
        self._project, self._source = project, source
        self._items = _source_of_same_files(project, source, files)
        self._selection = Selection(where=source.where, files=tuple(files))
        if self._items:
            theirs = source_selection(project, self._items)
            self._selection = replace(theirs, where={**theirs.where, **source.where})
        self._selection = self._selection.settled(files[0], source.encoding, [source.columns.id, *source.columns.label])
        self._as_read = {file.resolve(): file for file in self._selection.files}
        self._feedback = self._feedback_column(files[0])
        self._is_review = bool(self._feedback and only_corrects(self._feedback, self._selection, source.encoding))
        if self._is_review:
            said = "%s only corrects verdicts, so it says nothing of the rest and enters no estimate."
            logging.getLogger("requal").warning(said, quoted(self._feedback))

    @property
    def names_authors(self) -> bool:
        return self._feedback is not None

    def read(self, file: Path, columns: Mapping[str, str]) -> pa.Table:
        """As `read_table` gives it. Feedback on traces has a row for each author, and says if it is blind."""
        source, items, selection = self._source, self._items, self._selection
        file = self._as_read.get(file.resolve(), file)
        may_lack_ids = items and "id" not in (*source.columns.model_fields_set, *item_columns(items, file, selection))
        optional = ("id",) if may_lack_ids else ()
        table = read_table(file, columns, optional=optional, encoding=source.encoding, selection=selection)
        if items and optional and table["id"].null_count == len(table):
            rows = read_source(self._project, items, file, replace(selection, where=items.where))
            ids = rows["id"].take(pc.index_in(table[ROW], rows[ROW].combine_chunks()))
            table = table.set_column(table.column_names.index("id"), "id", ids)
        if self._feedback:
            table = self._by_author(table, file, self._feedback)
        return table if items else self._of_kept_items(table)

    def _of_kept_items(self, table: pa.Table) -> pa.Table:
        """Of several sources one may keep what another leaves out, so this is only for labels of one."""
        sources = [each for each in self._project.settings.sources if self._source.source in (None, each.identity)]
        if len(sources) != 1 or not sources[0].where:
            return table
        selection = source_selection(self._project, sources[0])
        fields = {"id": "id"} | item_columns(sources[0], selection.files[0], selection)
        key = {name: column for name, column in fields.items() if name in ("id", "system", "epoch")}
        return without_filtered_out(table, key, selection, sources[0].encoding)

    def _feedback_column(self, file: Path) -> str | None:
        source = self._source
        origins = {column: origin_of(column) for column in source.columns.label if self._selection.items != "rows"}
        for column, origin in origins.items():
            if origin in _KINDS and source.kind not in _KINDS[origin]:
                cause = f"the export says that {quoted(column)} was not given by a {source.kind}."
                raise InputError(cause, f'Set "kind: {_KINDS[origin][0]}", or make it a judge.', file=file)
            if origin in ("human", "unknown") and len(origins) > 1:
                cause = f"{quoted(column)} says who gave each label, so it cannot be one labeller's column."
                raise InputError(cause, 'Give it an entry of its own under "labels".', file=file)
        return next((column for column, origin in origins.items() if origin in ("human", "unknown")), None)

    def _by_author(self, table: pa.Table, file: Path, column: str) -> pa.Table:
        """An item without feedback keeps one row, whose blank withdraws what was said of it before."""
        source, nameless = self._source, self._source.annotator or column
        given = feedback_in(file, column, self._selection, source.encoding)
        rows = [(at, answer) for at, answers in enumerate(given) for answer in answers or (None,)]
        answers = [answer for _, answer in rows]
        stated = {
            "label_0": pa.array([answer and answer.value for answer in answers], pa.string()),
            "annotator": pa.array([(answer and answer.author) or nameless for answer in answers], pa.string()),
            "notes": pa.array([answer and answer.reason for answer in answers], pa.string()),
            "blind": pa.array([source.blind and not (a and a.is_beside_verdict) for a in answers], pa.bool_()),
            "purpose": pa.repeat("review" if self._is_review else "label", len(rows)),
        }
        if source.blind and (seen := stated["blind"].false_count):
            said = "%s: %s under %s may have been given beside a verdict, and count as not blind."
            logging.getLogger("requal").warning(said, file.name, counted(seen, "label"), quoted(column))
        table = table.take(pa.array([at for at, _ in rows], pa.int64()))
        return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | stated)


def has_only_feedback(project: Project) -> bool:
    """Whether it has label sources, and each is feedback on traces that is not said to be blind."""
    sources = project.settings.labels
    return bool(sources) and all(
        not source.blind
        and origin_of(source.columns.label[0]) in ("human", "unknown")
        and (items := _source_of_same_files(project, source, expand(project.path(source.path))))
        and source_selection(project, items).items != "rows"
        for source in sources
    )


def _source_of_same_files(project: Project, labels: LabelSource, files: Sequence[Path]) -> Source | None:
    def places(paths: Sequence[Path]) -> set[Path]:
        return {path.resolve() for path in paths}

    same = [each for each in project.settings.sources if places(expand(project.path(each.path))) == places(files)]
    named = [source for source in same if labels.source in (None, source.identity)]
    return named[0] if len(named) == 1 else None
