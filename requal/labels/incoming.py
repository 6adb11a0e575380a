"""A table of labels on its way in, as the checked table `matched`."""

import os
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.config.project import Project
from requal.config.sources import LabelSource
from requal.errors import InputError, quoted, suggest
from requal.hashing import file_digest
from requal.ingest.checks import refuse_first, require_filled
from requal.ingest.contracts import enforce
from requal.ingest.label_tables import LabelTables
from requal.ingest.words import WaysOut, filled_out, mapped, read_labels
from requal.labels.labellers import LabellerNames
from requal.readers.tables import ROW
from requal.scale import normal
from requal.store.store import stored_time
from requal.store.workspace import Workspace

TEXTS = (
    *("file", "file_digest", "id", "system", "epoch", "criterion", "criterion_version", "claim", "annotator"),
    *("label", "notes", "kind", "purpose", "packet", "label_source", "source_version"),
)
INCOMING = pa.schema(
    dict.fromkeys(TEXTS, pa.string())
    | {"row": pa.int64(), "rubric_version": pa.int64(), "blind": pa.bool_(), "labelled_at": pa.timestamp("us")}
)
OFFERED = ["file", "file_digest", "annotator", "item", "criterion", "claim", "label"]
WAYS = WaysOut(
    word=', or map it under "values" (--map on the command line). Nothing was written',
    rating='give the criterion "design: ordinal"',
)


def match_table(
    space: Workspace, source: LabelSource, files: Sequence[Path], labellers: LabellerNames, *, configured: bool
) -> pa.Table:
    """Supply `matched`, and return its labels in the shape of `offered_labels`.

    `configured` labels come from an entry of requal.yaml, and count for as long as it is there.
    """
    project = space.project
    shared: dict[str, object] = {"kind": source.kind, "blind": source.blind, "purpose": "label"}
    shared |= {"labelled_at": stored_time(space.now) if configured else None}
    shared |= {"label_source": source.identity if configured else None, "source_version": source.version}
    parts, tables = [], LabelTables(project, source, files)
    for file in files:
        annotator = source.annotator or labellers.of_file(file, configured=configured)
        place = {"file": os.path.relpath(file, project.root), "file_digest": file_digest(file), "annotator": annotator}
        parts += [_completed(part, shared | place) for part in _read(project, source, file, tables)]
    if not parts:
        raise InputError("no row of labels is left by the filter.", 'Check "where".', file=files[0])
    incoming = pa.concat_tables(parts)
    names = mapped(incoming["annotator"], labellers.spelled, pa.string())
    space.db.supply("incoming", numbered(incoming.drop_columns("annotator").append_column("annotator", names)))
    sources = [source.source] if source.source else [items.identity for items in project.settings.sources]
    by = {"by_system": bool(source.columns.system), "by_epoch": bool(source.columns.epoch)}
    matched = space.db.table("labels/matched_rows", sources=sources, **by)
    supply_matched(space, matched)
    offered = matched.select(OFFERED).filter(matched["label"].is_valid())
    unnamed = not (
        source.annotator or source.columns.annotator or len(source.columns.label) > 1 or tables.names_authors
    )
    return offered.append_column("unnamed", pa.repeat(unnamed, len(offered)))


def supply_matched(space: Workspace, matched: pa.Table) -> None:
    space.db.supply("matched", matched)
    enforce("annotations", space.db.table("labels/labels_to_check"), space.project)


def _read(project: Project, source: LabelSource, file: Path, tables: LabelTables) -> list[pa.Table]:
    """A table for each criterion and label column."""
    named = source.columns.model_dump(exclude={"label"}, exclude_none=True)
    labels = {f"label_{i}": column for i, column in enumerate(source.columns.label)}
    table = tables.read(file, named | labels)
    passed_on = [key for key in table.column_names if key in INCOMING.names and key != "criterion"]
    table = table.append_column("criterion_id", _criteria(project, source, table, file))
    shared_values = {word: label for items in project.settings.sources for word, label in items.values.items()}
    parts = []
    for name in table["criterion_id"].unique().to_pylist():
        rows, criterion = table.filter(pc.equal(table["criterion_id"], name)), project.criteria[name]
        if "claim" in named and criterion.design != "claims":
            cause = f"criterion {quoted(name)} has no claims."
            refuse_first(rows, rows["claim"].is_valid(), "claim", file, cause, "Leave the claim blank.")
        values = shared_values | source.values
        about = {"criterion": name, "criterion_version": criterion.version}
        for label, column in labels.items():
            columns = {key: rows[key] for key in passed_on} | {"row": rows[ROW]}
            columns["label"] = read_labels(rows, label, criterion.scale, values, file=file, column=column, ways=WAYS)
            who = {"annotator": column} if len(labels) > 1 else {}
            parts.append(_with(pa.table(columns), about | who | {"rubric_version": project.rubric_of(name).version}))
    return parts


def _criteria(project: Project, source: LabelSource, table: pa.Table, file: Path) -> pa.Array:
    if not source.columns.criterion:
        if source.criterion is None and len(project.criteria) > 1:
            fix = f"Name it ({', '.join(project.criteria)}) with criterion, or name the column that holds it."
            raise InputError("it does not say which criterion its labels are for.", fix, file=file)
        return pa.repeat(project.criterion(source.criterion).id, len(table))
    require_filled(table, "criterion", file, source.columns.criterion)
    known = {normal(name): name for name in project.criteria} | {name: name for name in project.criteria}
    ids = mapped(table["criterion"], lambda word: known.get(word) or known.get(normal(word)), pa.string())
    refuse_first(table, ids.is_null(), "criterion", file, "{value} is no criterion.", suggest("", project.criteria))
    return ids


def _with(table: pa.Table, constants: dict[str, object]) -> pa.Table:
    for name in constants.keys() - set(table.column_names):
        table = table.append_column(name, pa.repeat(pa.scalar(constants[name], INCOMING.field(name).type), len(table)))
    return table


def _completed(table: pa.Table, constants: dict[str, object]) -> pa.Table:
    return filled_out(_with(table, constants), TEXTS).select(INCOMING.names)


def numbered(table: pa.Table) -> pa.Table:
    return table.append_column("position", pa.arange(0, len(table)))
