"""A judge's version: a hash of all that can change its verdicts. It needs no store, key or network."""

from collections.abc import Iterator
from typing import Any

from requal.config.judges import CalledJudge, ColumnJudge, Judge, ModelJudge, PythonJudge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.hashing import digest
from requal.judges.calls.refusals import Refusals
from requal.judges.packages import package_versions
from requal.judges.sources import code_digest, functions_of, template_text
from requal.records.lock import LockFile

# Raise it with any change to the built-in prompt: a judge that is asked in other words is another judge.
PROMPT_FORMAT = 1

_NOT_THE_JUDGE = {
    *("name", "criteria", "family", "price", "api_key_env", "headers", "prompt", "members", "packages", "guidance"),
    *("scheduler", "shard", "concurrency", "timeout", "retries", "requests_per_minute", "tokens_per_minute"),
}
_NOT_THE_QUESTION = {"rewordings", "skip_probes", "extra_probes", "labels_from"}
_WHO_ANSWERS = {"type", "model", "base_url"}


def judge_version(project: Project, judge: Judge, criterion: Criterion, lock: LockFile) -> str:
    members = [judge_version(project, project.judge(name), criterion, lock) for name in judge.member_names]
    return _digest_of(_own_parts(project, judge, criterion, lock) | {"members": members})


def instructions_digest(project: Project, judge: Judge, criterion: Criterion, lock: LockFile) -> str:
    """A hash of all that a person could mend after seeing its errors: its version, less any name and its model."""
    parts = _own_parts(project, judge, criterion, lock)
    if isinstance(judge, ModelJudge):
        parts["judge"] = {key: value for key, value in parts["judge"].items() if key not in _WHO_ANSWERS}
    for stage in parts["judge"].get("stages", ()):
        del stage["judge"]
    members = [instructions_digest(project, project.judge(name), criterion, lock) for name in judge.member_names]
    return _digest_of(parts | {"members": members})


def _digest_of(parts: dict[str, Any]) -> str:
    return digest({name: part for name, part in parts.items() if part})


def _own_parts(project: Project, judge: Judge, criterion: Criterion, lock: LockFile) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "judge": judge.model_dump(mode="json", exclude=_NOT_THE_JUDGE, exclude_defaults=True),
        "criterion": question_of(criterion),
        "code": [code_digest(project, function) for function in functions_of(judge)],
    }
    if judge.thresholds == "auto":
        bands = lock.frozen_for(judge.name, criterion.id).thresholds
        parts["thresholds"] = {name: band.model_dump() for name, band in bands.items()}
    if isinstance(judge, ColumnJudge):
        if isinstance(judge.column, dict):
            parts["judge"]["column"] = judge.column.get(criterion.id)
        parts["source_values"] = sorted({digest(s.values) for s in project.settings.sources if s.values})
    elif criterion.verify and criterion.verify.function:
        parts["verifier"] = code_digest(project, criterion.verify.function)
    if isinstance(judge, CalledJudge):
        parts["guidance"] = {
            c.id: texts for c in asked_with(project, judge, criterion) if (texts := judge.guidance_on(c.id))
        }
    if isinstance(judge, PythonJudge):
        parts["packages"] = package_versions(project, judge)
    if isinstance(judge, ModelJudge):
        asked = asked_with(project, judge, criterion)
        parts["prompt"] = template_text(project, judge) or PROMPT_FORMAT
        parts["together"] = [question_of(other) for other in asked if len(asked) > 1]
        shown = [e for c in asked if judge.examples for e in lock.frozen_for(judge.name, c.id).examples]
        parts["examples"] = [example.model_dump(mode="json", exclude_defaults=True) for example in shown]
    return parts


def judge_versions(project: Project, lock: LockFile) -> dict[tuple[str, str], str]:
    """By judge and criterion."""
    return {
        (judge.name, criterion.id): judge_version(project, judge, criterion, lock)
        for judge in project.judges.values()
        for criterion in project.criteria_of(judge)
    }


def asked_with(project: Project, judge: Judge, criterion: Criterion) -> tuple[Criterion, ...]:
    """The criteria that share a call with this one, itself included. They must allow the same view of an item."""

    def view(other: Criterion) -> object:
        alone = other.verify is not None or other.design == "claims"
        return other.id if alone else (frozenset(other.fields), other.design == "pairwise")

    if not (isinstance(judge, ModelJudge) and judge.together):
        return (criterion,)
    graded = {other.id: other for other in project.criteria_of(judge)} | {criterion.id: criterion}
    return tuple(other for other in graded.values() if view(other) == view(criterion))


def consulted(project: Project, judge: Judge) -> Iterator[Judge]:
    """The judge and every judge beneath it."""
    yield judge
    for name in judge.member_names:
        yield from consulted(project, project.judge(name))


def members_first(project: Project) -> list[Judge]:
    """Every judge, each after those that it consults."""
    return sorted(project.judges.values(), key=lambda judge: len(list(consulted(project, judge))))


def is_recorded(project: Project, judge: Judge) -> bool:
    """Whether any of its verdicts were recorded beforehand, so that it cannot be asked again."""
    return any(isinstance(member, ColumnJudge) for member in consulted(project, judge))


def runs_warm(project: Project, judge: Judge) -> bool:
    """Whether a model behind it is not held at temperature 0: by its `params`, or because it refused to be."""
    return any(
        member.params.get("temperature", 0) != 0 or "temperature" in Refusals(project, member).names
        for member in consulted(project, judge)
        if isinstance(member, ModelJudge)
    )


def question_of(criterion: Criterion) -> dict[str, Any]:
    return criterion.model_dump(mode="json", exclude=_NOT_THE_QUESTION, exclude_defaults=True)
