"""One file of a source, as checked columns under requal's own names."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.config.sources import ItemColumns, Source
from requal.errors import InputError, quoted
from requal.ingest.content_ids import content_ids
from requal.ingest.recorded import readings
from requal.ingest.selections import source_selection
from requal.ingest.words import filled_out, mapped
from requal.readers.logs import default_columns
from requal.readers.selection import Selection
from requal.readers.tables import ROW, read_table
from requal.readers.traces.items import ITEM_COLUMNS
from requal.readers.transcripts import question_and_answer, read_messages
from requal.readers.values import to_times
from requal.scale import NOT_ASKED

FOUND_BY_NAME = ("input", "output")


def slice_columns(source: Source) -> dict[str, str]:
    """The source's column for each of its slices."""
    return {name: name for name in source.slices} | ({"case": source.columns.case} if source.columns.case else {})


def read_source(project: Project, source: Source, file: Path, selection: Selection | None = None) -> pa.Table:
    selection = selection or source_selection(project, source)
    given = item_columns(source, file, selection)
    fields = {"id": "id", **{name: name for name in FOUND_BY_NAME}} | given
    slices = {f"slice_{i}": column for i, column in enumerate(slice_columns(source).values())}
    recorded = {name: column for reading in readings(project) for name, column in reading.columns.items()}

    optional = {"id", *FOUND_BY_NAME} - given.keys()
    needs_text = not project.settings.labels or not all(isinstance(j, ColumnJudge) for j in project.judges.values())
    if needs_text and "messages" not in given:
        optional.discard("output")
    if len(project.settings.sources) > 1:
        optional |= recorded.keys()
    wanted = fields | slices | recorded
    table = read_table(file, wanted, optional=optional, encoding=source.encoding, selection=selection)
    for name in (name for name, column in recorded.items() if column in source.sampled):
        table = table.set_column(table.column_names.index(name), name, table[name].fill_null(NOT_ASKED))

    columns = {name: table[name] for name in (ROW, *fields, *slices)}
    if "id" not in given and len(table) == table["id"].null_count > 0:
        columns["id"] = content_ids(table, file, source.encoding)
    if "messages" in fields and (selection.items == "rows" or fields["messages"] != ITEM_COLUMNS["messages"]):
        columns |= _transcripts(table, file, fields["messages"])
    if "claims" in fields:
        columns["claims"] = _as_json(table, "claims", _read_claims, file, fields["claims"])
    if "time" in fields:
        columns["time"] = to_times(table["time"], table[ROW], file=file, time_format=source.time_format)
    for reading in readings(project):
        columns |= reading.read(table, source, file)
    return filled_out(pa.table(columns), (*ItemColumns.model_fields, "slice_none", "recorded_none"))


def item_columns(source: Source, file: Path, selection: Selection) -> dict[str, str]:
    """The column of each field of an item: as the source says, or else as the file's format has it."""
    known = default_columns(file, encoding=source.encoding) if selection.items == "rows" else ITEM_COLUMNS
    columns = known | source.columns.model_dump(exclude_unset=True, exclude_none=True)
    return {"system": "system"} | columns if "system" in source.slices else columns


def _transcripts(table: pa.Table, file: Path, column: str) -> dict[str, pa.ChunkedArray]:
    messages = _as_json(table, "messages", read_messages, file, column)
    columns = {"messages": messages}
    for i, name in enumerate(FOUND_BY_NAME):
        if table[name].null_count == len(table):
            columns[name] = _rewritten(messages, partial(_turn, i))
    return columns


def _turn(i: int, transcript: str) -> str | None:
    return question_and_answer(json.loads(transcript))[i]


def _as_json(table: pa.Table, name: str, read: Callable[[str], object], file: Path, column: str) -> pa.ChunkedArray:
    def normalised(text: str) -> str:
        try:
            return json.dumps(read(text), sort_keys=True)
        except (ValueError, RecursionError) as error:
            row = table[ROW][pc.index(table[name], text).as_py()].as_py()
            cause = f"column {quoted(column)} cannot be read as {name}: {str(error).rstrip('.')}."
            raise InputError(cause, f"Write the {name} as a JSON list.", file=file, row=row) from None

    return _rewritten(table[name], normalised)


def _rewritten(texts: pa.ChunkedArray, rewrite: Callable[[str], str | None]) -> pa.ChunkedArray:
    """A chunk at a time, as all of a file's transcripts may be too much to hold twice."""
    return pa.chunked_array([mapped(chunk, rewrite, pa.large_string()) for chunk in texts.chunks], pa.large_string())


def _read_claims(text: str) -> list[dict[str, object]]:
    listed = json.loads(text) if text.startswith("[") else [line for line in text.splitlines() if line.strip()]
    claims = []
    for number, entry in enumerate(listed, start=1):
        claim = entry if isinstance(entry, dict) else {"text": entry}
        if not isinstance(claim.get("text"), str) or not isinstance(claim.get("material", True), bool):
            raise ValueError(f'claim {number} needs a "text", and "material" is true or false')
        identity = str(claim.get("id", f"c{number}"))
        claims.append({"id": identity, "text": claim["text"].strip(), "material": claim.get("material", True)})
    if len({claim["id"] for claim in claims}) < len(claims):
        raise ValueError("two claims share an id")
    return claims
