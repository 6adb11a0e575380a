"""`requal init`: the template, or a config proposed from a user's file."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from requal.commands.init.files import template_files, write_project
from requal.commands.schema import for_editors
from requal.config.policy import Policy, Role
from requal.config.sources import LabelKind
from requal.errors import InputError
from requal.ingest.words import as_number
from requal.labels.sizing import bound, highest_provable
from requal.readers.propose import Proposal, propose
from requal.readers.tables import expand, read_table
from requal.records.base import Record
from requal.scale import MAX_LEVELS, Scale
from requal.store.workspace import Folder
from requal.wording import counted, percent

QUALIFICATION_SHARE = 0.75
QUESTIONS = {
    "pointwise": "Is the output a correct and acceptable answer to the input?",
    "ordinal": "How good is the output as an answer to the input?",
    "pairwise": "Which output answers the input better?",
}
MEANINGS = {"pass": "it is", "fail": "it is not", "insufficient_evidence": "what is shown cannot tell"}


class Started(Record):
    project: str
    files: list[str]
    columns: dict[str, str] = {}
    can_prove: Role | None = None
    """The highest role that the file's labels could prove of a flawless judge."""
    notes: list[str]


def init(
    folder: Folder = ".", *, source: Folder | None = None, kind: LabelKind | None = None, encoding: str = "utf-8"
) -> Started:
    """Make a project: on sample data, or for the file `source`, whose labels (if any) were made by `kind`."""
    root = Path(folder).absolute()
    step = f"Next: {'' if root == Path.cwd() else f'cd {folder} && '}requal run"
    if source is None:
        written = write_project(root, for_editors(template_files()))
        return Started(project=str(root), files=list(map(str, written)), notes=[f"Made a project in {root}.", step])

    file = expand(Path(source).absolute())[0]
    found = propose(file, encoding=encoding)
    if "id" not in found.columns:
        raise InputError("no column looks like an id.", 'Add a column "id" with a value for each row.', file=file)
    labels = _labels(file, found, encoding)
    scale = _scale(found, labels)
    place = {"path": Path(os.path.relpath(Path(source).absolute(), root)).as_posix()}
    place |= {} if encoding == "utf-8" else {"encoding": encoding}
    partial = _with_partial_credit(file, found, encoding)
    texts = {"rubrics/quality.yaml": _rubric(scale), "requal.yaml": _config(root.name, place, found, kind, partial)}
    written = write_project(root, for_editors(texts))
    role, reach = _reach([scale.read(word) for word in labels], scale, kind) if labels else (None, "")
    mapped = [f'Where {name} says "partial", that counts as a fail. Change it under "values".' for name in partial]
    notes = [*_describe(found, file, kind), *mapped, *([reach] if reach else []), step]
    return Started(project=str(root), files=list(map(str, written)), columns=found.columns, can_prove=role, notes=notes)


def _labels(file: Path, found: Proposal, encoding: str) -> list[str]:
    if not found.labels:
        return []
    words: list[str] = read_table(file, {"label": found.labels[0]}, encoding=encoding)["label"].drop_null().to_pylist()
    return words


def _with_partial_credit(file: Path, found: Proposal, encoding: str) -> list[str]:
    """The judges that give it, as Inspect's do. It is on no scale, so a run would refuse it unmapped."""
    columns = {f"judge_{i}": judge.column for i, judge in enumerate(found.judges)}
    if not columns or found.design != "pointwise":
        return []
    table = read_table(file, columns, encoding=encoding)
    return [column for name, column in columns.items() if "partial" in table[name].unique().to_pylist()]


def _scale(found: Proposal, labels: list[str]) -> Scale:
    numbers = [int(number) for word in set(labels) if (number := as_number(word)) is not None]
    levels = tuple(range(min(numbers, default=1), max(numbers, default=5) + 1)[:MAX_LEVELS])
    levels = levels if len(levels) > 1 else (1, 2, 3, 4, 5)
    return Scale.of(found.design, levels, levels[(len(levels) + 1) // 2])


def _rubric(scale: Scale) -> str:
    criterion: dict[str, Any] = {"id": "quality", "question": QUESTIONS[scale.design]}
    if scale.design == "pointwise":
        criterion["labels"] = MEANINGS
    else:
        criterion["design"] = scale.design
    if scale.design == "ordinal":
        criterion["labels"] = {int(level): "" for level in scale.decisions}
        criterion["pass_at"] = int(scale.decisions[len(scale.failing)])
    heading = "# Write here the question that your labellers and judges answer, before the first run.\n"
    return heading + _yaml({"name": "quality", "version": 1, "criteria": [criterion]})


def _config(name: str, place: dict[str, str], found: Proposal, kind: LabelKind | None, partial: list[str]) -> str:
    source = place | {"columns": found.columns, "slices": list(found.slices)}
    source |= {"reference_separator": found.reference_separator} if found.reference_separator else {}
    text = _yaml({"name": name or "audit", "sources": [source], "rubrics": ["rubrics/quality.yaml"]})
    if found.labels:
        key = {field: column for field, column in found.columns.items() if field in ("id", "system", "epoch")}
        entry = _yaml({"labels": [place | {"kind": kind or "KIND", "columns": key | {"label": _label_columns(found)}}]})
        ask = "# To use these labels, remove the # signs and set kind to human, program or model.\n"
        text += entry if kind else ask + "".join(f"# {line}\n" for line in entry.splitlines())
    judges = [
        {"name": judge.column, "type": "column", "column": judge.column}
        | ({"score": judge.score} if judge.score else {})
        | ({"values": {"partial": "fail"}} if judge.column in partial else {})
        for judge in found.judges
    ]
    return text + _yaml({"judges": judges})


def _label_columns(found: Proposal) -> str | list[str]:
    """The final label or, where there are only numbered labellers, all of them."""
    return list(found.labels) if len(found.labels) > 1 and found.labels[0][-1].isdigit() else found.labels[0]


def _yaml(value: object) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = None, 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, text)
    return text.getvalue()


def _describe(found: Proposal, file: Path, kind: LabelKind | None) -> Iterator[str]:
    mapping = ", ".join(f"{field}={column}" for field, column in found.columns.items())
    yield f"Proposed for the {counted(found.rows, 'row')} of {file.name}: {mapping}."
    yield f"Slices: {', '.join(found.slices) or 'none'}."
    yield f"Recorded judges: {', '.join(judge.column for judge in found.judges) or 'none'}."
    if not found.labels:
        yield "No column looks like a label, so the first run will draw a sample to label."
    elif not kind:
        yield f"{found.labels[0]} looks like labels. To use them, say who made them in requal.yaml, or with --kind."
    yield "Check requal.yaml, and write your question in rubrics/quality.yaml."


def _reach(labels: list[str | None], scale: Scale, kind: LabelKind | None) -> tuple[Role, str]:
    decided = round(sum(label in scale.decisions for label in labels) * QUALIFICATION_SHARE)
    failures = round(sum(label in scale.failing for label in labels) * QUALIFICATION_SHARE)
    role = highest_provable(Policy.default(), decided, None if scale.design == "pairwise" else failures)
    if kind == "model" and role != "exploration":
        return "diagnostic", "A model's labels can prove diagnostic at most."
    bounded = f" and {counted(failures, 'failure')}, for a bound of {percent(bound(failures))}" if failures else ""
    held = f"the qualification split would hold about {counted(decided, 'label')}{bounded}"
    return role, f"These labels could prove {role} at most, of a flawless judge that can be probed: {held}."
