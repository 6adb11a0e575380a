"""Which of a table's columns hold the fields of an item, by their names and values."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from requal.commands.init.columns import ColumnProfile
from requal.errors import InputError
from requal.readers.transcripts import read_messages
from requal.readers.values import to_times

# For each field, the names that it goes by, likeliest first.
_NAMES = {
    "messages": "messages transcript conversation chat dialogue history",
    "input": "input question prompt query instruction user_input user_message request",
    "output": "output_a answer_a response_a output_1 answer_1 response_1 output actual_output model_output "
    "model_answer model_response response completion prediction generation answer candidate reply summary",
    "output_b": "output_b answer_b response_b output_2 answer_2 response_2",
    "reference": "reference references reference_answer gold_answer correct_answer expected_output expected_answer "
    "expected ground_truth gold target ideal answers answer",
    "context": "context contexts retrieved_contexts retrieval_context passage passages document documents article",
    "claims": "claims",
    "system": "system_a model_a system model model_name system_name generator",
    "system_b": "system_b model_b",
    "epoch": "epoch",
    "cluster": "cluster conversation_id session_id thread_id",
    "time": "time timestamp created_at created datetime date",
    "case": "case_type case",
}
_IDS = (
    "id item_id sample_id example_id case_id test_id trace_id request_id question_id row_id uid uuid qid key idx index"
)
_CASES = ("clear", "boundary", "adversarial", "unknown")


def item_fields(columns: Sequence[ColumnProfile], given: Mapping[str, str], taken: set[str]) -> dict[str, str]:
    """`given` fields stay as they are, and are blank for none. No other is looked for among the `taken` columns."""
    fields = dict(given)
    parents = {column.name[:at] for column in columns for at, mark in enumerate(column.name) if mark == "."}
    shallow_first = sorted((c for c in columns if c.distinct and c.name not in taken), key=lambda c: c.name.count("."))
    for field, words in _NAMES.items():
        named = (column for word in words.split() for column in shallow_first if column.word == word)
        free = (c for c in named if c.name not in fields.values() and (field == "messages" or c.name not in parents))
        if field not in given and (column := next((column for column in free if _suits(field, column)), None)):
            fields[field] = column.name
    if "id" not in given and (column := _id_column(shallow_first, fields)):
        fields = {"id": column.name} | {field: name for field, name in fields.items() if name != column.name}
    return {field: name for field, name in fields.items() if name}


def tells_rows_apart(column: ColumnProfile, columns: Sequence[ColumnProfile], fields: Mapping[str, str]) -> bool:
    """Whether it is filled in, and unique together with the system and the epoch."""
    key = [column, *(other for other in columns if other.name in (fields.get("system"), fields.get("epoch")))]
    table = pa.table({str(i): each.cells for i, each in enumerate(key)})
    return not column.cells.null_count and len(table.group_by(table.column_names).aggregate([])) == len(table)


def _id_column(columns: Sequence[ColumnProfile], fields: Mapping[str, str]) -> ColumnProfile | None:
    """A column named `id` is the id even if it repeats: that is a fault in the file."""
    named = [column for word in _IDS.split() for column in columns if column.word == word]
    others = [column for column in columns if column.word.endswith("_id")]
    fitting = (c for c in named + others if c.name.casefold() == "id" or tells_rows_apart(c, columns, fields))
    return next(fitting, None)


def _suits(field: str, column: ColumnProfile) -> bool:
    try:
        if field == "messages":
            read_messages(column.values[0].as_py())
        if field == "time":
            to_times(column.values, range(len(column.values)), file=column.file)
    except ValueError:
        return False
    except InputError as error:
        return "first" in error.cause  # a date all the same, and ingest will ask for its format
    if field in ("system", "system_b"):
        return max(map(len, column.distinct)) <= 80  # else it is a system prompt
    if field == "cluster":
        return not column.cells.null_count
    return field != "case" or all(value.casefold() in _CASES for value in column.distinct)
