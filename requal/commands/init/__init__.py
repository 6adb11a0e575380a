"""`requal init`: the template, or a config proposed from a user's file."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from requal.commands.init.ci import CiService, write_workflows
from requal.commands.init.config_text import RUBRIC, config_text, rubric_text
from requal.commands.init.files import template_files, write_project
from requal.commands.init.notes import assumptions, reach, summary
from requal.commands.init.proposal import Choices, Proposal
from requal.commands.init.propose import propose
from requal.commands.schema import for_editors
from requal.commands.selecting import OneOrMore, Paths, as_paths, as_texts, selection_of
from requal.config.policy import Role
from requal.config.project import CONFIG_NAME, Project
from requal.config.sources import ItemColumns, LabelKind
from requal.errors import InputError, quoted, suggest
from requal.readers.selection import ItemUnit, Selection
from requal.readers.traces.items import ITEM_COLUMNS
from requal.records.base import Record
from requal.store.workspace import Folder

_ROLES = ("label", "judge", "slice")


class Started(Record):
    project: str
    files: list[str]
    columns: dict[str, str] = {}
    can_prove: Role | None = None
    """The highest role that the file's labels could prove of a flawless judge."""
    unsure: list[str] = []
    """What was left out or assumed, each with the way to settle it. These are among the notes too."""
    notes: list[str]


def init(
    folder: Folder = ".",
    *,
    source: Folder | None = None,
    kind: LabelKind | None = None,
    encoding: str = "utf-8",
    columns: Mapping[str, str] | None = None,
    labels: OneOrMore = (),
    judges: OneOrMore = (),
    slices: OneOrMore = (),
    values: Mapping[str, str] | None = None,
    where: Mapping[str, OneOrMore] | None = None,
    items: ItemUnit | None = None,
    score_files: Paths = (),
    origins: Mapping[str, LabelKind] | None = None,
    ci: CiService | None = None,
) -> Started:
    """Make a project: on sample data, or for the file `source`, whose labels (if any) were made by `kind`.

    The other arguments say what the file holds, as the options of `requal init` do. `ci` adds workflows, and
    to a project that exists it adds nothing else.
    """
    root = Path(folder).absolute()
    if ci not in (None, *get_args(CiService)):
        raise InputError(f"there are no workflows for {quoted(ci)}.", suggest(str(ci), get_args(CiService)))
    step = f"{'' if root == Path.cwd() else f'cd {folder} && '}requal run"
    if source is None:
        if any((columns, labels, judges, slices, values, where, items, score_files, origins)):
            raise InputError("these options describe a file, and none is named.", "Add --from FILE.")
        if ci and (root / CONFIG_NAME).exists():
            return _with_workflows(Started(project=str(root), files=[], notes=[]), ci)
        written = write_project(root, for_editors(template_files()))
        notes = [f"Made a project in {root}.", f"Next: {step}"]
        return _with_workflows(Started(project=str(root), files=list(map(str, written)), notes=notes), ci)

    path = Path(source).absolute()
    selection = selection_of(path, items, where, score_files)
    selection = selection.settled(selection.files[0], encoding, ())
    choices = _choices(columns or {}, (labels, judges, slices), values or {}, origins or {}, kind)
    proposal = propose(selection, choices, encoding)
    keys = _source_keys(root, path, as_paths(score_files), selection, proposal, encoding)
    keys |= {"values": dict(choices.values)} if choices.values else {}
    texts = {RUBRIC: rubric_text(proposal), "requal.yaml": config_text(root.name, keys, proposal)}
    written = write_project(root, for_editors(texts))

    role, reached = next((reach(each) for each in proposal.criteria if each.outcomes), (None, ""))
    unsure = [*proposal.doubts, *assumptions(proposal)]
    notes = [*summary(proposal, path.name, str(selection.items).removesuffix("s")), *([reached] if reached else ())]
    if unsure:
        notes += ["Not sure of these. Edit requal.yaml, or start again in an empty folder with the option named:"]
    notes += [*(f"- {doubt}" for doubt in unsure), _next_step(proposal, step)]
    files = list(map(str, written))
    made = Started(project=str(root), files=files, columns=proposal.columns, can_prove=role, unsure=unsure, notes=notes)
    return _with_workflows(made, ci)


def _with_workflows(made: Started, ci: CiService | None) -> Started:
    if ci:
        written, notes = write_workflows(Project(made.project))
        made.files += map(str, written)
        made.notes += notes
    return made


def _choices(
    columns: Mapping[str, str],
    roles: Sequence[OneOrMore],
    values: Mapping[str, str],
    origins: Mapping[str, str],
    kind: LabelKind | None,
) -> Choices:
    known = (*ItemColumns.model_fields, *_ROLES)
    for field in columns.keys() - set(known):
        raise InputError(f"{quoted(field)} is not a field of an item.", suggest(field, known))
    for origin in set(origins.values()) - set(get_args(LabelKind)):
        raise InputError(f"{quoted(origin)} is not an origin.", suggest(origin, get_args(LabelKind)))
    labels, judges, slices = (
        (*as_texts(names), *as_texts(columns.get(role, ()))) for role, names in zip(_ROLES, roles, strict=True)
    )
    fields = {field: column for field, column in columns.items() if field not in _ROLES}
    return Choices(fields, labels, judges, slices, values, origins, kind)


def _source_keys(
    root: Path, path: Path, score_files: Sequence[Path], selection: Selection, proposal: Proposal, encoding: str
) -> dict[str, Any]:
    def relative(file: Path) -> str:
        return Path(os.path.relpath(file.absolute(), root)).as_posix()

    is_export = selection.items != "rows" or selection.export(selection.files[0], encoding)
    usual = ITEM_COLUMNS if selection.items != "rows" else {}
    keys = {
        "path": relative(path),
        "encoding": encoding != "utf-8" and encoding,
        "items": is_export and selection.items,
        "scores": list(map(relative, score_files)),
        "where": {name: list(kept) if len(kept) > 1 else kept[0] for name, kept in selection.where.items()},
        "columns": {field: column for field, column in proposal.columns.items() if usual.get(field) != column},
    }
    return {key: value for key, value in keys.items() if value}


def _next_step(proposal: Proposal, step: str) -> str:
    has_text = not proposal.columns.keys().isdisjoint(("output", "messages"))
    if has_text or any(criterion.kind for criterion in proposal.criteria):
        return f"Next: {step}"
    return "No column looks like the output, so a run needs the labels. Say who made them, or add --column output=COL."
