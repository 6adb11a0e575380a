"""Reading the table, and a second file of labels if there is one, into checked columns."""

import math
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.commands.compare.clusters import BLANK
from requal.commands.compare.layout import Layout
from requal.errors import InputError, quoted
from requal.ingest.checks import read_orders, refuse_first, require_filled
from requal.ingest.filtered_out import without_filtered_out
from requal.ingest.scores import decide_by_score, read_scores
from requal.ingest.words import WaysOut, as_number, constant, filled_out, mapped, read_labels, read_verdicts
from requal.readers.selection import Selection
from requal.readers.tables import ROW, read_table
from requal.readers.trace_feedback import only_corrects
from requal.readers.values import to_numbers
from requal.scale import MAX_LEVELS, Scale, own_word
from requal.store.database import Database

FOR_LABELS = WaysOut(word=", or map it with --map WORD=LABEL", rating="add --design ordinal")
FOR_VERDICTS = WaysOut(
    word=FOR_LABELS.word,
    rating="give the lowest that passes with --pass-from, or add --design ordinal if the labels are ratings too",
    score="give the lowest that passes, as in --pass-from 0.5",
)


def read_rows(db: Database, selection: Selection, labels_file: Path | None, layout: Layout) -> tuple[pa.Table, Scale]:
    """One row for each row of the table, with `file` and the columns that `Layout` names."""
    shared = {name: column for name, column in layout.about_items.items() if not name.startswith("label_")}
    columns = layout.about_verdicts | (shared if labels_file else layout.about_items)
    optional = shared if labels_file else ()
    files = {
        path: read_table(path, columns, optional=optional, encoding=layout.encoding, selection=selection)
        for path in selection.files
    }
    if not any(map(len, files.values())):
        raise InputError("no row meets the filter.", "Check --where.", file=selection.files[0])
    labelled = files
    if labels_file:
        elsewhere = [name for name in shared if all(table[name].null_count == len(table) for table in files.values())]
        files = {path: table.drop_columns(elsewhere) for path, table in files.items()}
        labelled = _read_labels_file(labels_file, files, layout, selection)
    elif selection.items != "rows":
        _refuse_corrections(selection, layout)
    scale = _scale(labelled, layout)

    tables = [_checked(table, path, layout, scale) for path, table in files.items()]
    rows = pa.concat_tables(tables)
    if layout.id:
        _refuse_duplicates(db, rows)
    if labels_file:
        rows = _with_labels(db, rows, _checked(labelled[labels_file], labels_file, layout, scale), layout)
    return rows, scale


def _read_labels_file(
    path: Path, files: dict[Path, pa.Table], layout: Layout, selection: Selection
) -> dict[Path, pa.Table]:
    if not layout.id:
        raise InputError("labels in a second file are matched by id.", "Name the id column with --id.")
    missing = {
        name: column
        for name, column in layout.about_items.items()
        if all(name not in table.column_names for table in files.values())
    }
    key = {name: column for name, column in layout.key.items() if column}
    labels = read_table(path, key | missing, optional=key.keys() - {"id"}, encoding=layout.encoding)
    return {path: without_filtered_out(labels, key, selection, layout.encoding)}


def _refuse_corrections(selection: Selection, layout: Layout) -> None:
    for column in layout.labels:
        if only_corrects(column, selection, layout.encoding):
            cause = f"{quoted(column)} only corrects verdicts, so it says nothing of the rest and gives no estimate."
            fix = 'Label a random sample: "requal init --from" makes a project that draws one.'
            raise InputError(cause, fix, file=selection.files[0])


def _scale(labelled: dict[Path, pa.Table], layout: Layout) -> Scale:
    if layout.design != "ordinal":
        return Scale.of(layout.design)
    levels = layout.levels
    if not levels:
        names = [f"label_{i}" for i in range(len(layout.labels))]
        words = {word for table in labelled.values() for name in names for word in table[name].unique().to_pylist()}
        numbers = [as_number(word) for word in (*words, *layout.values.values()) if word]
        ratings = [number for number in numbers if number is not None]
        spread = range(math.floor(min(ratings, default=0)), math.ceil(max(ratings, default=0)) + 1)
        levels = tuple(spread[: MAX_LEVELS + 1])
    if not 2 <= len(set(levels)) <= MAX_LEVELS:
        cause = f"an ordinal scale has 2 to {MAX_LEVELS} whole-number levels, and these labels do not show one."
        raise InputError(cause, "Give the scale, as in --levels 1-5.", file=next(iter(labelled)))
    levels = tuple(sorted(set(levels)))
    pass_at = levels[(len(levels) + 1) // 2] if layout.pass_at is None else layout.pass_at
    if pass_at not in levels[1:]:
        raise InputError(f"--pass-at {pass_at} does not divide the scale.", f"Use one of {list(levels[1:])}.")
    return Scale.of("ordinal", levels, pass_at)


def _checked(table: pa.Table, file: Path, layout: Layout, scale: Scale) -> pa.Table:
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, column in (layout.about_items | layout.about_verdicts).items():
        if name not in columns:
            continue
        match name.partition("_")[0]:
            case "label":
                columns[name] = read_labels(
                    table, name, scale, layout.values, file=file, column=column, ways=FOR_LABELS
                )
                if scale.design == "ordinal":
                    columns[name.replace("label", "rating")] = _ratings(table[name], layout)
            case "verdict":
                columns |= _verdicts(table, name, file, column, layout, scale)
            case "score" if name in table.column_names:
                columns[name] = read_scores(table, name, file, column)
            case "order":
                columns[name] = read_orders(table, name, file, column)
            case "weight":
                columns[name] = _weights(table, file, column)
            case "cluster":
                columns[name] = table[name].fill_null(BLANK)
            case "id" | "judge" | "criterion" if name != "criterion" or "verdict_0" in columns:
                require_filled(table, name, file, column)
    return pa.table(columns | {"file": constant(str(file), len(table))})


def _verdicts(table: pa.Table, name: str, file: Path, column: str, layout: Layout, scale: Scale) -> dict[str, pa.Array]:
    """With the scores that they stand for, if they are numbers."""
    score, values = name.replace("verdict", "score"), layout.values
    if layout.pass_from is not None:
        decided = decide_by_score(table, name, layout.pass_from, values, file=file, column=column, ways=FOR_VERDICTS)
        return dict(zip((name, score), decided, strict=True))
    verdicts = {name: read_verdicts(table, name, scale, values, file=file, column=column, ways=FOR_VERDICTS)}
    return verdicts | ({score: mapped(table[name], as_number, pa.float64())} if scale.design == "ordinal" else {})


def _ratings(labels: pa.ChunkedArray, layout: Layout) -> pa.Array:
    """The labels' numbers before rounding, for the rank correlation."""
    return mapped(labels, lambda word: as_number(own_word(word, layout.values)), pa.float64())


def _weights(table: pa.Table, file: Path, column: str) -> pa.Array:
    require_filled(table, "weight", file, column)
    weights = to_numbers(table["weight"], table[ROW], file=file, name=column)
    usable = pc.and_(pc.greater_equal(weights, 1e-12), pc.less_equal(weights, 1e12))
    cause = f"{{value}} in column {quoted(column)} is not a weight."
    refuse_first(
        table, pc.invert(usable).fill_null(True), "weight", file, cause, "Use 1 / the row's chance of being sampled."
    )
    return weights


def _refuse_duplicates(db: Database, rows: pa.Table) -> None:
    db.supply("keyed_rows", filled_out(rows, ("system", "criterion", "order_shown", "trial", "judge")))
    if twice := db.first("compare/duplicate_row"):
        cause = f"id {quoted(twice['id'])} is also on row {twice['first_row']}."
        fix = "Delete one, or name what tells them apart with --system, --criterion, --order or --trial."
        raise InputError(cause, fix, file=twice["file"], row=twice["row"])


def _with_labels(db: Database, rows: pa.Table, labels: pa.Table, layout: Layout) -> pa.Table:
    _refuse_duplicates(db, labels)
    for name, table in (("table_keys", rows), ("label_keys", labels)):
        keys = filled_out(table, tuple(layout.key)).select([*layout.key, "file", ROW])
        db.supply(name, keys.append_column("position", pa.arange(0, len(table))))
    by = {f"by_{name}": name in labels.column_names and labels[name].null_count < len(labels) for name in layout.key}
    db.build("compare/label_matches", by_system=by["by_system"], by_criterion=by["by_criterion"])
    if fault := db.first("compare/label_fault"):
        if fault["n_items"]:
            cause = f"id {quoted(fault['id'])} fits {fault['n_items']} items of the table."
            fix = "Add the system and criterion columns to this file too."
        else:
            cause, fix = f"id {quoted(fault['id'])} is not in the table.", "Correct the id, or delete the row."
        raise InputError(cause, fix, file=fault["file"], row=fault["row"])
    matched = labels.take(db.table("compare/label_positions")["label_position"])
    wanted = [name for name in labels.column_names if name in layout.about_items or name.startswith("rating_")]
    extra = {name: matched[name] for name in wanted}
    return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | extra)
