"""Labels on their way in, from a table or from a filled packet, as the checked table `matched`."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from requal.config.project import Project
from requal.config.sources import LabelKind, LabelSource
from requal.errors import InputError, quoted, suggest
from requal.hashing import file_digest
from requal.ingest.checks import refuse_first, require_filled
from requal.ingest.contracts import enforce
from requal.ingest.words import WaysOut, filled_out, mapped, read_labels
from requal.labels.packet import Answer
from requal.readers.tables import ROW, expand, read_table
from requal.scale import normal, unswap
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
ON_A_PACKET = pa.schema([*INCOMING, ("item", pa.string()), ("revision", pa.string()), ("n_matches", pa.int64())])
WAYS = WaysOut(
    word=', or map it under "values" (--map on the command line). Nothing was written',
    rating='give the criterion "design: ordinal"',
)


def match_table(space: Workspace, source: LabelSource, files: Sequence[Path], *, configured: bool) -> None:
    """`configured` labels come from an entry of requal.yaml, and count for as long as it is there."""
    project = space.project
    shared: dict[str, object] = {"kind": source.kind, "blind": source.blind, "purpose": "label"}
    shared |= {"labelled_at": stored_time(space.now)}
    shared |= {"label_source": source.identity if configured else None, "source_version": source.version}
    parts = []
    for file, annotator in _annotators(project, source, files, configured=configured).items():
        place = {"file": os.path.relpath(file, project.root), "file_digest": file_digest(file), "annotator": annotator}
        parts += [_completed(part, shared | place) for part in _read(project, source, file)]
    space.db.supply("incoming", _numbered(pa.concat_tables(parts)))
    sources = [source.source] if source.source else [found.identity for found in project.settings.sources]
    by = {"by_system": bool(source.columns.system), "by_epoch": bool(source.columns.epoch)}
    space.db.supply("matched", space.db.table("labels/matched_rows", sources=sources, **by))
    enforce("annotations", space.db.table("labels/labels_to_check"), project.root)


def match_answers(
    space: Workspace,
    answers: Sequence[Answer],
    file: Path,
    kind: LabelKind,
    annotator: str | None,
    values: dict[str, str],
) -> None:
    project = space.project
    space.db.supply("wanted_tokens", ({"token": answer.token} for answer in answers))
    assignments = {row["token"]: row for row in space.db.rows("labels/tokens")}
    place = {"file": os.path.relpath(file, project.root), "file_digest": file_digest(file)}
    rows = []
    # A long text runs on over several rows of a sheet, and a labeller may fill in each.
    distinct = {(answer.token, answer.annotator, normal(answer.label)): answer for answer in reversed(answers)}
    for answer in sorted(distinct.values(), key=lambda answer: answer.row):
        assigned = assignments.get(answer.token)
        if assigned is None or assigned["criterion"] not in project.criteria:
            cause = f"packet_id {quoted(answer.token)} is on no packet of this project's criteria."
            raise InputError(cause, "Check --project, and leave that column as it came.", file=file, row=answer.row)
        scale = project.criteria[assigned["criterion"]].scale
        label = scale.read(answer.label, values)
        if label is None:
            fix = f'Change it to one of {", ".join(scale.decisions)} or "cannot tell". Nothing was written.'
            raise InputError(f"{quoted(answer.label)} is not a known label.", fix, file=file, row=answer.row)
        given = {
            "row": answer.row,
            "id": answer.token,
            "n_matches": 1,
            "label": unswap(label) if assigned["order_shown"] == "BA" else label,
            "notes": answer.notes,
            "kind": kind,
            "blind": answer.blind and assigned["purpose"] != "review",
            "annotator": annotator or answer.annotator or assigned["annotator"],
            "labelled_at": min(stored_time(answer.labelled_at or space.now), stored_time(space.now)),
        }
        rows.append(assigned | place | given)
    space.db.supply("matched", _numbered(pa.Table.from_pylist(rows, ON_A_PACKET)))
    if other := space.db.first("labels/same_packet_file"):
        cause = f"this very file was imported as the work of {quoted(other['annotator'])}, and would count twice."
        fix = 'If a second labeller did give the same answers, name them in a column "annotator".'
        raise InputError(cause, fix, file=file)
    enforce("annotations", space.db.table("labels/labels_to_check"), project.root)


def _annotators(project: Project, source: LabelSource, files: Sequence[Path], *, configured: bool) -> dict[Path, str]:
    """Who made each file, where no column says: its name, with its folder if another label file has that name."""
    entries = project.settings.labels if configured else ()
    stems = Counter(file.stem for file in {file for entry in entries for file in expand(project.path(entry.path))})
    return {
        file: source.annotator or (os.path.relpath(file, project.root) if stems[file.stem] > 1 else file.stem)
        for file in files
    }


def _read(project: Project, source: LabelSource, file: Path) -> list[pa.Table]:
    """A table for each criterion and label column."""
    named = source.columns.model_dump(exclude={"label"}, exclude_none=True)
    labels = {f"label_{i}": column for i, column in enumerate(source.columns.label)}
    table = read_table(file, named | labels, encoding=source.encoding)
    table = table.append_column("criterion_id", _criteria(project, source, table, file))
    shared_values = {word: label for found in project.settings.sources for word, label in found.values.items()}
    parts = []
    for name in table["criterion_id"].unique().to_pylist():
        rows, criterion = table.filter(pc.equal(table["criterion_id"], name)), project.criteria[name]
        if "claim" in named and criterion.design != "claims":
            cause = f"criterion {quoted(name)} has no claims."
            refuse_first(rows, rows["claim"].is_valid(), "claim", file, cause, "Leave the claim blank.")
        values = shared_values | source.values
        about = {"criterion": name, "criterion_version": criterion.version}
        for label, column in labels.items():
            columns = {key: rows[key] for key in named if key != "criterion"} | {"row": rows[ROW]}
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
    found = mapped(table["criterion"], lambda word: known.get(word) or known.get(normal(word)), pa.string())
    refuse_first(table, found.is_null(), "criterion", file, "{value} is no criterion.", suggest("", project.criteria))
    return found


def _with(table: pa.Table, constants: dict[str, object]) -> pa.Table:
    for name in constants.keys() - set(table.column_names):
        table = table.append_column(name, pa.repeat(pa.scalar(constants[name], INCOMING.field(name).type), len(table)))
    return table


def _completed(table: pa.Table, constants: dict[str, object]) -> pa.Table:
    return filled_out(_with(table, constants), TEXTS).select(INCOMING.names)


def _numbered(table: pa.Table) -> pa.Table:
    return table.append_column("position", pa.arange(0, len(table)))
