"""A proposal for an export of traces: a criterion for each name of a score, whose stated origin gives its role."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa

from requal.commands.init.columns import ColumnProfile, listed, scale_for
from requal.commands.init.proposal import Choices, Proposal, ProposedCriterion
from requal.config.rubric import FIRST_QUESTIONS
from requal.errors import InputError, quoted, suggest
from requal.readers.traces.items import ITEM_COLUMNS
from requal.readers.traces.scores import NUMBER, REASON, origin_of
from requal.readers.traces.spans import as_object
from requal.scale import Scale
from requal.wording import counted, percent

_METADATA_ROWS = 2000
_ASKING = {
    "pointwise": "Does the output pass the check named {}?",
    "ordinal": "How does the output rate on the check named {}?",
}


def propose_for_traces(
    columns: Sequence[ColumnProfile], choices: Choices, only_corrects: Callable[[str], bool]
) -> Proposal:
    by_name = {column.name: column for column in columns}
    filled = {field: name for field, name in ITEM_COLUMNS.items() if by_name[name].distinct}
    fields = {field: name for field, name in (filled | dict(choices.columns)).items() if name}
    scores = [c for c in columns if origin_of(c.name) and c.distinct and not _is_detail(c.name, by_name)]
    origins = _origins(scores, choices)
    labels = [by_name[name] for name in choices.labels] or [c for c in scores if origins[c.name] == "human"]
    graders = [by_name[name] for name in choices.judges] or [
        column for column in scores if origins[column.name] in ("llm", "code", "model", "program")
    ]
    graders = [column for column in graders if column not in labels]
    labels = [column for column in labels if column not in graders]

    doubts = list(_about_text(by_name, fields))
    for column in scores:
        if origins[column.name] == "unknown" and column not in (*labels, *graders):
            ask = f"--origin {quoted(f'{_score_name(column)}=human')}, =model or =program"
            doubts.append(f"Who gave the score {quoted(_score_name(column))}? It is left out until you add {ask}.")
        elif origins[column.name] == "expected" and "reference" not in fields:
            ask = f"--column {quoted(f'reference={column.name}')}"
            doubts.append(f"{quoted(column.name)} is not shown to anyone. To make it the reference, add {ask}.")
    for column in [column for column in labels if only_corrects(column.name)]:
        labels.remove(column)
        doubts.append(f"{quoted(column.name)} only corrects verdicts. It says nothing of the rest, and is left out.")
    labels, graders = (_usable(each, choices, doubts) for each in (labels, graders))
    criteria = [_criterion(name, *group, by_name, choices, doubts) for name, group in _by_question(labels, graders)]
    doubts += _about_judges(criteria, by_name)
    doubts += () if choices.slices else _about_slices(by_name["metadata"], choices)
    default = ProposedCriterion("quality", FIRST_QUESTIONS["pointwise"], Scale.of("pointwise"))
    return Proposal(len(columns[0].cells), fields, tuple(criteria) or (default,), choices.slices, tuple(doubts))


def _score_name(column: ColumnProfile) -> str:
    return column.name.partition(".")[2] or column.name


def _is_detail(name: str, by_name: dict[str, ColumnProfile]) -> bool:
    return any(name.endswith(end) and name.removesuffix(end) in by_name for end in (NUMBER, REASON))


def _origins(scores: Sequence[ColumnProfile], choices: Choices) -> dict[str, str]:
    """By column: as the export states it or, where it does not, as the user does."""
    origins = {column.name: str(origin_of(column.name)) for column in scores}
    unknown = {_score_name(column): column.name for column in scores if origins[column.name] == "unknown"}
    for name, origin in choices.origins.items():
        if (column := unknown.get(name.removeprefix("unknown."))) is None:
            raise InputError(f"there is no score {quoted(name)} of unknown origin.", suggest(name, unknown))
        origins[column] = origin
    return origins


def _usable(columns: Sequence[ColumnProfile], choices: Choices, doubts: list[str]) -> list[ColumnProfile]:
    usable = []
    for column in columns:
        is_named = column.name in (*choices.labels, *choices.judges)
        is_verdicts = column.design == "ordinal" or (column.design and not column.odd_words(Scale.of("pointwise")))
        if not is_verdicts and not column.holds_scores:
            if is_named:
                raise column.unreadable(Scale.of("pointwise"))
            odd = listed(column.odd_words(Scale.of("pointwise")))
            doubts.append(f"{quoted(column.name)} holds {odd}, and is left out. Add --map WORD=LABEL for each word.")
        elif column.may_be_reversed and not is_named:
            doubts.append(
                f"{quoted(column.name)} is left out, as a yes or a high score there may mean a failure. If it does, "
                "turn its words round with --map. If not, name it with --judge or --label."
            )
        else:
            usable.append(column)
    return usable


def _by_question(
    labels: Sequence[ColumnProfile], graders: Sequence[ColumnProfile]
) -> list[tuple[str, tuple[list[ColumnProfile], list[ColumnProfile]]]]:
    """Scores of one name answer one question. So do the only labels and the only judge, whatever their names."""
    groups: defaultdict[str, tuple[list[ColumnProfile], list[ColumnProfile]]] = defaultdict(lambda: ([], []))
    for column in labels:
        groups[_score_name(column)][0].append(column)
    for column in graders:
        groups[_score_name(labels[0] if len(labels) == len(graders) == 1 else column)][1].append(column)
    return list(groups.items())


def _criterion(
    name: str,
    labels: list[ColumnProfile],
    graders: list[ColumnProfile],
    by_name: dict[str, ColumnProfile],
    choices: Choices,
    doubts: list[str],
) -> ProposedCriterion:
    usable = [column for column in labels if column.design and not column.holds_scores][:1]
    leading = usable or graders
    is_ordinal = bool(leading) and leading[0].design == "ordinal"
    scale = scale_for("ordinal" if is_ordinal else "pointwise", [word for c in usable + graders for word in c.counts])
    judging = [column for column in graders if column.judges_on(scale)]
    for column in (column for column in (*labels, *graders) if column not in (*usable, *judging)):
        doubts.append(f"{quoted(column.name)} is left out, as it does not fit the scale or labels of {quoted(name)}.")
    if usable and judging and _score_name(judging[0]) != name:
        doubts.append(f"{quoted(judging[0].name)} is taken to answer the same question as {quoted(usable[0].name)}.")
    judges = tuple(
        column.as_judge(scale, by_name.get(column.name + NUMBER), reason if reason in by_name else None)
        for column in judging
        for reason in [column.name + REASON]
    )
    question = _ASKING[scale.design].format(quoted(name))
    if not usable:
        return ProposedCriterion(name[:200], question, scale, judges)
    (column,) = usable
    is_stated = origin_of(column.name) == "human" or choices.origins.get(_score_name(column)) == "human"
    kind = choices.kind or ("human" if is_stated or choices.origins.get(column.name) == "human" else None)
    return ProposedCriterion(name[:200], question, scale, judges, (column.name,), kind, column.outcomes(scale))


def _about_text(by_name: dict[str, ColumnProfile], fields: dict[str, str]) -> Iterator[str]:
    for field in ("input", "output"):
        whole, column = by_name[f"{field}s"], by_name[field]
        objects = [text for text in column.distinct if text.startswith("{") and text in whole.distinct]
        if fields.get(field) == field and objects and (keys := list(as_object(objects[0]))):
            ask = f"--column {quoted(f'{field}={field}s.{keys[0]}')}"
            yield f"Some {field}s are objects with {listed(keys)}, and are shown whole. To pick a field, add {ask}."
        if fields.get(field, field) == field and (blank := column.cells.null_count):
            yield f"{counted(blank, 'item')} of {len(column.cells):,} came without an {field}."


def _about_slices(metadata: ColumnProfile, choices: Choices) -> Iterator[str]:
    """They are only offered, as metadata can hold a verdict, and one among the slices would bias the sample."""
    rows = [as_object(text) for text in metadata.cells[:_METADATA_ROWS].to_pylist()]
    names = []
    for key in dict.fromkeys(key for row in rows for key in row):
        cells = pa.chunked_array([[row[key] if isinstance(row.get(key), str) else None for row in rows]], pa.string())
        if ColumnProfile(f"metadata.{key}", cells, metadata.file, choices.values).could_be_slice:
            names.append(f"metadata.{key}")
    if names:
        yield f"To measure judges apart on each value of {listed(names)}, add --slice {quoted(names[0])}."


def _about_judges(criteria: Sequence[ProposedCriterion], by_name: dict[str, ColumnProfile]) -> Iterator[str]:
    for judge in (judge for criterion in criteria for judge in criterion.judges):
        cells = by_name[judge.column].cells
        if cells.null_count:
            yield (
                f"{quoted(judge.column)} is blank on {percent(cells.null_count / len(cells))} of the items, which "
                'count as its errors. If it ran only on a random sample, list it under the source\'s "sampled".'
            )
