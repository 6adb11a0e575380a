"""A table's rows as the evidence that the measures read."""

import pyarrow as pa

from requal.commands.compare.layout import Layout
from requal.errors import InputError, quoted
from requal.ingest.words import constant, filled_out
from requal.measures.evidence import Evidence, Subject
from requal.readers.tables import ROW
from requal.scale import Scale
from requal.store.database import Database

MAX_SUBJECTS = 500
OPTIONAL = ("id", "system", "criterion", "cluster", "weight", "output", "order_shown", "trial", "judge")


def table_evidence(db: Database, rows: pa.Table, scale: Scale, layout: Layout) -> Evidence:
    criterion = "+".join(layout.labels)
    if not layout.criterion:
        rows = rows.append_column("criterion", constant(criterion, len(rows)))
    rows = filled_out(rows, (*OPTIONAL, "slice_none")).append_column("case_id", pa.arange(0, len(rows)))
    items = rows
    if layout.judge_column:
        rows, items = _one_case_per_item(db, rows)

    votes = [
        pa.table({"subject": items["case_id"], "annotator": constant(name, len(items)), "label": items[f"label_{i}"]})
        for i, name in enumerate(layout.labels)
    ]
    db.register("vote_rows", pa.concat_tables(votes))
    db.view("votes", "compare/votes")
    if len(votes) > 1:
        db.define("resolved", "labels/resolve")
    else:
        db.view("resolved", "compare/only_votes")
    db.register("item_rows", items)
    db.view("case_rows", "compare/case_rows")

    db.register("verdict_rows", pa.concat_tables(_verdicts(rows, layout, i) for i in range(len(layout.judges))))
    db.define("recorded", "compare/recorded")
    if layout.judge_column:
        db.define("recorded", "compare/with_missing")
    db.connection.unregister("verdict_rows")
    db.view("verdicts", "compare/verdicts")
    subjects = _subjects(db, layout, criterion)
    scales = dict.fromkeys((subject.criterion for subject in subjects), scale)
    return Evidence(db, scales, subjects, layout.slices)


def _verdicts(rows: pa.Table, layout: Layout, i: int) -> pa.Table:
    score = f"score_{i}"
    return pa.table(
        {
            "case_id": rows["case_id"],
            "judge": rows["judge"] if layout.judge_column else constant(layout.judges[i], len(rows)),
            "verdict": rows[f"verdict_{i}"],
            "score": rows[score] if score in rows.column_names else pa.nulls(len(rows), pa.float64()),
            "score_is_probability": pa.repeat(layout.design != "ordinal", len(rows)),
            "order_shown": rows["order_shown"],
        }
    )


def _one_case_per_item(db: Database, rows: pa.Table) -> tuple[pa.Table, pa.Table]:
    """A long table's rows under their item's case id, and one row for each item, labelled if any of its rows is."""
    db.register("long_rows", rows)
    db.define("long_cases", "compare/long_cases")
    if clash := db.first("compare/label_clash"):
        cause = f"id {quoted(clash['id'])} has another label on row {clash['first_row']}."
        raise InputError(cause, "Give all rows of an item the same label.", file=clash["file"], row=clash[ROW])
    case_ids = db.table("compare/long_case_ids")["case_id"]
    items = rows.take(case_ids.unique())
    return rows.set_column(rows.column_names.index("case_id"), "case_id", case_ids), items


def _subjects(db: Database, layout: Layout, criterion: str) -> list[Subject]:
    if layout.judge_column or layout.criterion:
        found = db.rows("compare/subjects", judges=list(layout.judges), most=MAX_SUBJECTS + 1)
        subjects = [Subject(**row) for row in found]
    else:
        subjects = [Subject(judge, criterion) for judge in layout.judges]
    if len(subjects) > MAX_SUBJECTS:
        cause = f"there are over {MAX_SUBJECTS} combinations of judge and criterion."
        raise InputError(cause, "Check that --criterion and --judge-column name the right columns.")
    return subjects
