"""A first guess at what a file's columns are, from their names and values."""

import re
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from requal.errors import InputError
from requal.readers.cells import without
from requal.readers.logs import default_columns
from requal.readers.tables import ROW, column_names, read_table
from requal.readers.transcripts import read_messages
from requal.readers.values import to_numbers, to_times
from requal.scale import ABSTAIN, NOT_ASKED, Design, Scale

# For each field of an item, the names that it goes by, likeliest first.
_FIELDS = {
    "id": "id item_id sample_id example_id case_id test_id trace_id request_id question_id row_id uid uuid qid key",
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
_LABEL = re.compile(
    r"human|gold|truth(?!ful)|expert|manual|annotat|(?<![a-z])rater|reviewer|labell?er|adjudic|label|^sme"
)
_ONE_OF_SEVERAL = re.compile(r"annotator|rater|reviewer|labell?er|\d$")
_JUDGE = re.compile(r"judge|grade|verdict|llm|gpt|claude|gemini|auto|pred|model|eval|score|rating")
_ABOUT_THE_ITEM = re.compile(r"^(is|has)_(?!correct|good|pass)|risk|synthetic|cached|stream|turns?$|count|difficulty")
_NOT_A_SLICE = re.compile(r"(^|_)(id|score|reason|reply|rationale|explanation|rubric|notes?|comments?|error)$|^gold_")
_SCORE_ENDINGS = ("score", "prob", "probability", "confidence")
_MOST_SLICE_VALUES = 30


@dataclass(frozen=True)
class RecordedJudge:
    column: str
    score: str | None = None


@dataclass(frozen=True)
class Proposal:
    rows: int
    columns: dict[str, str]
    """The file's column for each field of an item that was found."""
    slices: tuple[str, ...]
    labels: tuple[str, ...]
    """Columns named as people's labels, a final label before single labellers'. Who made them is not known."""
    judges: tuple[RecordedJudge, ...]
    design: Design
    reference_separator: str | None


@dataclass(frozen=True, eq=False)
class _Column:
    name: str
    values: pa.ChunkedArray
    distinct: list[str]
    """Of the values, at most a thousand."""

    @property
    def word(self) -> str:
        return _word(self.name.rpartition(".")[2])

    @property
    def design(self) -> Design | None:
        """The kind of verdict that the values are, if they are verdicts. A few odd ones are allowed."""
        if not 0 < len(self.distinct) <= _MOST_SLICE_VALUES:
            return None
        counts = {each["values"]: each["counts"] for each in self.values.drop_null().value_counts().to_pylist()}
        total = sum(counts.values())
        is_levels = all(re.fullmatch(r"(10|\d)(\.0)?", value) for value in counts)
        if is_levels and max(map(float, counts)) > 1:
            return "ordinal"
        designs: tuple[Design, ...] = ("pointwise", "pairwise")
        for design in designs:
            read = {value: Scale.of(design).read(value) for value in counts}
            known = sum(count for value, count in counts.items() if read[value] or value == "partial")
            if known >= 0.9 * total and set(read.values()) - {None, ABSTAIN}:
                return design
        return None


def propose(path: Path, *, encoding: str = "utf-8") -> Proposal:
    names = column_names(path, encoding=encoding)
    names = [name for name in names if names.count(name) == 1 and name != ROW]
    table = read_table(path, {name: name for name in names}, encoding=encoding)
    cells = {name: without(table[name], pc.equal(table[name], NOT_ASKED)) for name in names}
    columns = [_Column(name, cells[name], cells[name].drop_null().unique()[:1000].to_pylist()) for name in names]
    known = default_columns(path, encoding=encoding)
    fields = known or _item_fields(columns, path)
    parents = {name.rpartition(".")[0] for name in names if "." in name}
    rest = [
        column
        for column in columns
        if column.distinct
        and column.name not in fields.values()
        and not (column.name in parents and column.distinct[0].startswith("{"))
    ]

    # In a log, only what the team attached can be a label, whatever a scorer is called.
    attached = ("metadata.", "vars.") if known else ""
    labels = [column for column in rest if column.name.startswith(attached) and _is_label(column)]
    labels.sort(key=lambda column: bool(_ONE_OF_SEVERAL.search(column.word)))
    design: Design = "pairwise" if "output_b" in fields else (labels[0].design if labels else None) or "pointwise"
    others = [column for column in rest if column not in labels]
    judges = _judges(others, design, path)
    used = {name for judge in judges for name in (judge.column, judge.score)}
    slices = [column.name for column in others if column.name not in used and _is_slice(column)]
    if known:  # these two are already in the name of promptfoo's system
        slices = [name for name in slices if name not in ("provider", "prompt")]
    references = next((column.distinct for column in columns if column.name == fields.get("reference")), [])
    separator = "|" if sum(" | " in text and "\n" not in text for text in references) > len(references) / 20 else None
    return Proposal(len(table), fields, tuple(slices), tuple(c.name for c in labels), judges, design, separator)


def _word(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).casefold()).strip("_")


def _item_fields(columns: list[_Column], path: Path) -> dict[str, str]:
    fields: dict[str, str] = {}
    shallow_first = sorted(columns, key=lambda column: column.name.count("."))
    for field, words in _FIELDS.items():
        named = (column for word in words.split() for column in shallow_first if column.word == word)
        free = (column for column in named if column.distinct and column.name not in fields.values())
        if found := next((column for column in free if _suits(field, column, columns, path)), None):
            fields[field] = found.name
    if "id" not in fields:
        unique = (c for c in columns if c.word.endswith("_id") and len(c.values.unique().drop_null()) == len(c.values))
        if found := next(unique, None):
            fields = {"id": found.name} | {field: name for field, name in fields.items() if name != found.name}
    return fields


def _suits(field: str, column: _Column, columns: list[_Column], path: Path) -> bool:
    if any(other.name.startswith(f"{column.name}.") for other in columns) and field != "messages":
        return False
    try:
        if field == "messages":
            read_messages(column.distinct[0])
        if field == "time":
            to_times(column.values, range(len(column.values)), file=path)
    except ValueError:
        return False
    except InputError as error:
        return "first" in error.cause  # a date all the same, and ingest will ask for its format
    if field in ("system", "system_b"):
        return max(map(len, column.distinct)) <= 80  # else it is a system prompt
    if field == "case":
        return all(value.casefold() in ("clear", "boundary", "adversarial", "unknown") for value in column.distinct)
    return field != "reference" or not _is_label(column)


def _is_label(column: _Column) -> bool:
    word = _word(column.name)
    by_judge = _JUDGE.search(word) and not _LABEL.search(word.replace("label", ""))
    return bool(_LABEL.search(word) and not by_judge and column.design)


def _judges(columns: list[_Column], design: Design, path: Path) -> tuple[RecordedJudge, ...]:
    numeric = {_word(column.name): column for column in columns if _is_numeric(column, path)}
    judges = []
    for column in columns:
        word = _word(column.name)
        if _ABOUT_THE_ITEM.search(column.word):
            continue
        # On a scale, a judge's mean of several ratings is a verdict too. Small whole numbers alone say little.
        rating = design == "ordinal" and word in numeric and _within(column, 10, path) and not _NOT_A_SLICE.search(word)
        if column.design == design or rating:
            stem = re.sub(r"_(verdict|label|pass|passed|grade)$", "", word)
            scores = (numeric.get(f"{stem}_{ending}") for ending in _SCORE_ENDINGS)
            judges.append(RecordedJudge(column.name, next((score.name for score in scores if score), None)))
    scored = {judge.score for judge in judges}
    return tuple(judge for judge in judges if judge.column not in scored)


def _numbers(column: _Column, path: Path) -> pa.Array:
    return to_numbers(column.values, range(len(column.values)), file=path, name=column.name)


def _is_numeric(column: _Column, path: Path) -> bool:
    if not any(re.fullmatch(r"[-+\d.,%eE ]+", value) for value in column.distinct[:20]):
        return False
    try:
        _numbers(column, path)
    except InputError:
        return False
    return True


def _within(column: _Column, most: float, path: Path) -> bool:
    return bool((pc.max(_numbers(column, path)).as_py() or 0) <= most)


def _is_slice(column: _Column) -> bool:
    """A few short values, each on several rows."""
    filled = len(column.values) - column.values.null_count
    return (
        2 <= len(column.distinct) <= min(_MOST_SLICE_VALUES, filled / 2)
        and filled >= len(column.values) / 2
        and all(
            len(value) <= 40 and not re.fullmatch(r"[\[{].*|-?\d*[.,]\d+|.*[.?!]", value) for value in column.distinct
        )
        and not _NOT_A_SLICE.search(column.word)
    )
