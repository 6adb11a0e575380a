"""The judges that a search can build on: those whose verdicts on the development labels take no new call."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from requal.config.judges import ColumnJudge, Judge
from requal.config.policy import ROLES, Role
from requal.config.rubric import Criterion
from requal.errors import InputError, Interrupted, quoted
from requal.grading.grading import Grading
from requal.judges.calls.budget import Allowance
from requal.judges.progress import CallEstimate
from requal.judges.versions import consulted, is_recorded, members_first
from requal.measures.thresholds import freeze_thresholds
from requal.records.grants import Revocation
from requal.records.lock import Sensitivity
from requal.wording import counted

_Held = TypeVar("_Held", Revocation, Sensitivity)


def owed(grading: Grading, judge: Judge) -> CallEstimate:
    """What it takes to have the judge's verdicts on the development labels."""
    shards = grading.shards(judge.name, split="development", labelled=True)
    if not shards:
        return CallEstimate(0, 0, 0, 0, 0.0)
    return grading.engine.estimate(judge.name, (job for shard in shards for job in grading.jobs(shard)))


def graded_judges(grading: Grading, allowance: Allowance, judge: Judge) -> list[Judge]:
    """Have the judge grade the development labels, and with it every other for which that takes no call."""
    project = grading.space.project
    if (calls := owed(grading, judge).calls) > allowance.left:
        cause = f"{quoted(judge.name)} needs {counted(calls, 'call')} to grade the development labels."
        raise Interrupted(f"{cause}\nRaise --max-calls. No call was made.")

    def grade(each: Judge) -> None:
        freeze_thresholds(grading, each)
        grading.grade(each.name, split="development", labelled=True)

    for each in members_first(project):
        if each == judge or (each.thresholds == "auto" and each in consulted(project, judge)):
            grade(each)
    free = [judge.name, *(each.name for each in _graded_already(grading))]
    graded = [each for each in members_first(project) if each.name in free]
    for each in graded:
        grade(each)
    return graded


def revoked(grading: Grading, judge: Judge, criterion: Criterion) -> Revocation | None:
    return next(_about(grading, judge, criterion, grading.space.lock.revocations), None)


def failed_probes(grading: Grading, judge: Judge, criterion: Criterion) -> str:
    """In words, or nothing if no probe has flagged the judge."""
    probes = sorted({each.probe for each in _about(grading, judge, criterion, grading.space.lock.sensitivities)})
    return f"fails the probe{'s' * (len(probes) > 1)} {', '.join(probes)}" if probes else ""


def why_left_out(grading: Grading, member: Judge, tuned: Judge, criterion: Criterion, role: Role) -> str | None:
    """Nothing is built on a judge that a person has revoked, nor on one that would keep the result from the role."""
    project = grading.space.project
    if act := revoked(grading, member, criterion):
        return act.describe().rstrip(".")
    if member == tuned or ROLES.index(role) <= ROLES.index("monitoring"):
        return None
    if is_recorded(project, member) and not is_recorded(project, tuned):
        return "recorded verdicts stop at monitoring"
    return f"it {fails}" if (fails := failed_probes(grading, member, criterion)) else None


def _about(grading: Grading, judge: Judge, criterion: Criterion, entries: Iterable[_Held]) -> Iterator[_Held]:
    """Those on the judge or on one that it consults. They go by version, so that a new name escapes none."""
    versions = {grading.versions.get((each.name, criterion.id)) for each in consulted(grading.space.project, judge)}
    return (entry for entry in entries if entry.criterion == criterion.id and entry.judge_version in versions)


def _graded_already(grading: Grading) -> Iterator[Judge]:
    """Those whose verdicts on the development labels are all recorded, stored or cached."""
    for judge in grading.space.project.judges.values():
        with suppress(InputError):  # It is told when that judge is used.
            if isinstance(judge, ColumnJudge) or not owed(grading, judge).calls:
                yield judge
