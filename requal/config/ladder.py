"""Checks on the judges of a project that need the other judges or the rubrics."""

from graphlib import CycleError, TopologicalSorter
from typing import Protocol

from requal.config.judges import CalledJudge, CascadeJudge, ColumnJudge, Judge, ModelJudge
from requal.config.rubric import Criterion
from requal.errors import InputError, quoted, suggest
from requal.scale import ERROR

MAX_CONSULTED = 100


class Ladder(Protocol):
    """What the checks need of a project."""

    judges: dict[str, Judge]

    def criteria_of(self, judge: Judge) -> tuple[Criterion, ...]: ...

    def judge_error(self, judge: Judge, key: str, cause: str, fix: str) -> InputError: ...


def check_ladder(project: Ladder) -> None:
    for judge in project.judges.values():
        _check_options(project, judge)
        _check_members(project, judge)
        if isinstance(judge, CascadeJudge):
            _check_stages(project, judge)
    _check_nesting(project)


def _members_key(judge: Judge) -> str:
    return "stages" if isinstance(judge, CascadeJudge) else "members"


def _check_options(project: Ladder, judge: Judge) -> None:
    name = quoted(judge.name)
    if judge.examples and not isinstance(judge, ModelJudge):
        raise project.judge_error(judge, "examples", f"{name} has no prompt to put examples in.", "Remove the key.")
    if isinstance(judge, CalledJudge):
        scales = [criterion.scale for criterion in project.criteria_of(judge)]
        for label in judge.values.values():
            if label != ERROR and not any(scale.read(label) for scale in scales):
                known = (outcome for scale in scales for outcome in scale.outcomes)
                raise project.judge_error(judge, "values", f"{quoted(label)} is not a label.", suggest(label, known))
    if judge.thresholds and not any(c.design in ("pointwise", "claims") for c in project.criteria_of(judge)):
        cause = f"thresholds decide between pass and fail, and {name} grades no such criterion."
        raise project.judge_error(judge, "thresholds", cause, "Remove the key.")


def _check_members(project: Ladder, judge: Judge) -> None:
    key = _members_key(judge)
    for i, name in enumerate(judge.member_names):
        if name not in project.judges:
            raise project.judge_error(judge, key, f"there is no judge {quoted(name)}.", suggest(name, project.judges))
        if name in judge.member_names[:i]:
            cause = f"{quoted(judge.name)} names {quoted(name)} twice."
            raise project.judge_error(judge, key, cause, 'Name it once. To ask a judge several times, set "votes".')
        member = project.judges[name]
        for criterion in project.criteria_of(judge):
            by_item = isinstance(member, ColumnJudge) and criterion.design == "claims"
            if criterion.verify is None and (by_item or criterion not in project.criteria_of(member)):
                what = f"{'the claims of ' if by_item else ''}{quoted(criterion.id)}"
                fix = f'Give {quoted(judge.name)} "criteria" that all its judges grade.'
                raise project.judge_error(judge, key, f"{quoted(name)} does not grade {what}.", fix)


def _check_stages(project: Ladder, judge: CascadeJudge) -> None:
    scales = [criterion.scale for criterion in project.criteria_of(judge)]
    decisions = [decision for scale in scales for decision in scale.decisions]
    for stage in judge.stages:
        for word in stage.stop_on or ():
            if not any(scale.read(word) in scale.decisions for scale in scales):
                cause = f"a cascade cannot stop on {quoted(word)}."
                raise project.judge_error(judge, "stages", cause, suggest(word, decisions))
        member = project.judges[stage.judge]
        if (stage.band or stage.min_confidence) and isinstance(member, ColumnJudge) and member.score is None:
            cause = f"{quoted(member.name)} has no score to stop on."
            raise project.judge_error(judge, "stages", cause, 'Give that judge "score: COLUMN".')


def _check_nesting(project: Ladder) -> None:
    members = {name: judge.member_names for name, judge in project.judges.items()}
    try:
        members_first = list(TopologicalSorter(members).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        judge = project.judges[circle[0]]
        cause = f"{quoted(judge.name)} consults itself: {' -> '.join(map(quoted, circle))}."
        raise project.judge_error(judge, _members_key(judge), cause, "Take it out of that list.") from None
    consulted: dict[str, int] = {}
    for name in members_first:
        consulted[name] = sum(1 + consulted[member] for member in members[name])
        if consulted[name] > MAX_CONSULTED:
            judge = project.judges[name]
            cause = f"{quoted(name)} consults over {MAX_CONSULTED} judges for each item."
            raise project.judge_error(judge, _members_key(judge), cause, "Use fewer.")
