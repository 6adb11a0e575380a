"""A table's rows as the evidence that the measures read."""

import pyarrow as pa

from requal.commands.compare.layout import Layout
from requal.errors import InputError, quoted
from requal.ingest.words import constant, filled_out
from requal.measures.evidence import Evidence, Subject
from requal.readers.tables import ROW
from requal.scale import Scale, outcome_rows
from requal.store.database import Database

MAX_SUBJECTS = 500
TEXTS = ("input", "context", "reference", "output", "output_b")
OPTIONAL = ("id", "system", "criterion", "cluster", "weight", "order_shown", "trial", "judge", *TEXTS)


def table_evidence(db: Database, rows: pa.Table, scale: Scale, layout: Layout) -> Evidence:
    criterion = "+".join(layout.labels)
    if not layout.criterion:
        rows = rows.append_column("criterion", constant(criterion, len(rows)))
    rows = rows.append_column("rating_none", pa.nulls(len(rows), pa.float64()))
    rows = filled_out(rows, (*OPTIONAL, "slice_none")).append_column("case_id", pa.arange(0, len(rows)))
    items = rows
    if layout.judge_column:
        rows, items = _one_case_per_item(db, rows)
    db.supply("item_rows", items)
    if layout.order and layout.id:
        db.fill("second_showings", "compare/swapped_rows")
    else:
        db.supply("second_showings", [])

    votes = [
        pa.table({"subject": items["case_id"], "annotator": constant(name, len(items)), "label": items[f"label_{i}"]})
        for i, name in enumerate(layout.labels)
    ]
    db.supply("vote_rows", pa.concat_tables(votes))
    db.fill("votes", "compare/table_votes")
    db.fill("labelled_rows", "compare/rows_with_majority" if len(votes) > 1 else "compare/rows_with_one_label")
    db.fill("case_rows", "compare/table_cases")

    db.supply("verdict_rows", pa.concat_tables(_verdicts(rows, layout, i) for i in range(len(layout.judges))))
    db.fill("judged_rows", "compare/completed_verdicts" if layout.judge_column else "compare/given_verdicts")
    db.drop("verdict_rows", "given_verdicts")
    db.fill("verdicts", "compare/table_verdicts")
    subjects = _subjects(db, layout, criterion)
    scales = dict.fromkeys((subject.criterion for subject in subjects), scale)
    db.supply("outcomes", outcome_rows(scales))

    def fill_unlabelled(subject: Subject, most: int) -> None:
        db.fill("unlabelled_verdicts", "compare/table_unlabelled", **subject.scope, most=most)

    return Evidence(db, scales, subjects, layout.slices, fill_unlabelled)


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
    db.supply("long_rows", rows)
    if clash := db.first("compare/label_clash"):
        cause = f"id {quoted(clash['id'])} has another label on row {clash['first_row']}."
        raise InputError(cause, "Give all rows of an item the same label.", file=clash["file"], row=clash[ROW])
    case_ids = db.table("compare/long_case_ids")["case_id"]
    items = rows.take(case_ids.unique())
    return rows.set_column(rows.column_names.index("case_id"), "case_id", case_ids), items


def _subjects(db: Database, layout: Layout, criterion: str) -> list[Subject]:
    if layout.judge_column or layout.criterion:
        rows = db.rows("compare/subjects", judges=list(layout.judges), most=MAX_SUBJECTS + 1)
        subjects = [Subject(**row) for row in rows]
    else:
        subjects = [Subject(judge, criterion) for judge in layout.judges]
    if len(subjects) > MAX_SUBJECTS:
        cause = f"there are over {MAX_SUBJECTS} combinations of judge and criterion."
        raise InputError(cause, "Check that --criterion and --judge-column name the right columns.")
    return subjects
