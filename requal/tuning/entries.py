"""Entries of requal.yaml: a copy of a judge to change, and the proposal as it is named and shown."""

import re
from itertools import count
from typing import Any

from pydantic import TypeAdapter

from requal.config.judges import CalledJudge, ColumnJudge, Judge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.judges.calls.params import REDACTED, is_secret
from requal.judges.thresholds import thresholds_for
from requal.judges.versions import asked_with
from requal.scale import ERROR
from requal.store.workspace import Workspace

Entry = dict[str, Any]
SUFFIX = "-tuned"
_FROM_ENVIRONMENT = re.compile(r"(\w+ )?\$\{\w+\}")


def copy_of(space: Workspace, criterion: Criterion, judge: Judge) -> Entry:
    """An entry that answers on the criterion as the judge does. What a run chose for the judge is written out."""
    entry = judge.model_dump(mode="json", exclude_unset=True, exclude={"name"})
    entry = {key: entry[key] for key in ("type", "model", "base_url", "function", "column") if key in entry} | entry
    if judge.thresholds == "auto":
        del entry["thresholds"]
        if band := thresholds_for(judge, criterion, space.lock, high_risk=False):
            entry["thresholds"] = band.model_dump()
    if judge.examples:
        revisions = list(space.lock.frozen_for(judge.name, criterion.id).example_revisions)
        entry["examples"] = [row["name"] for row in space.db.rows("tuning/example_names", revisions=revisions)]
    if len(asked_with(space.project, judge, criterion)) > 1:  # The other criteria are part of each of its calls.
        return entry
    if isinstance(judge, ColumnJudge) and isinstance(judge.column, dict):
        return entry | {"column": {criterion.id: judge.column[criterion.id]}}
    if isinstance(judge, CalledJudge) and isinstance(judge.guidance, dict):
        entry["guidance"] = list(judge.guidance_on(criterion.id))
    # What the judge has for the sake of its other criteria would be refused without them.
    if criterion.design not in ("pointwise", "claims"):
        entry.pop("thresholds", None)
    if isinstance(judge, CalledJudge) and judge.values:
        entry["values"] = {word: to for word, to in judge.values.items() if to == ERROR or criterion.scale.read(to)}
    return {key: value for key, value in entry.items() if value != {}} | only(space.project, criterion)


def only(project: Project, criterion: Criterion) -> Entry:
    """The key that keeps a new judge to the criterion for which it was chosen."""
    return {"criteria": [criterion.id]} if len(project.criteria) > 1 else {}


def judge_of(entry: Entry) -> Judge:
    return TypeAdapter(Judge).validate_python(entry)


def free_name(project: Project, judge: str) -> str:
    stem = re.sub(rf"{SUFFIX}(-\d+)?$", "", judge)[:180] + SUFFIX
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}-{n}") not in project.judges)


def twin_of(project: Project, entry: Entry) -> str | None:
    """The name of a judge that has this very entry."""
    return next((name for name, judge in project.judges.items() if judge_of({"name": name} | entry) == judge), None)


def without_keys(entry: Entry) -> Entry:
    """For printing. A key that is named as `${NAME}` stays so, and one that is written out is hidden."""

    def shown(value: Any, name: str = "", *, always: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: shown(inner, key, always=always) for key, inner in value.items()}
        if isinstance(value, list):
            return [shown(inner, name) for inner in value]
        may_be_key = isinstance(value, str) and (always or is_secret(name, value))
        return REDACTED if may_be_key and not _FROM_ENVIRONMENT.fullmatch(value) else value

    hidden: Entry = {key: shown(entry[key], always=key == "headers") for key in ("headers", "params") if key in entry}
    if url := entry.get("base_url"):
        hidden["base_url"] = re.sub(
            r"([?&](?!api-version=)[^=&]*=)([^&]*)", lambda pair: pair[1] + shown(pair[2], always=True), url
        )
    return entry | hidden
