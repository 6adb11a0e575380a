"""The judges that a search can build on: those whose verdicts on the development labels take no new call."""

from collections.abc import Iterator
from contextlib import suppress

from requal.config.judges import ColumnJudge, Judge
from requal.config.policy import ROLES, Role
from requal.errors import InputError, Interrupted, quoted
from requal.grading.grading import Grading
from requal.judges.calls.budget import Allowance
from requal.judges.progress import CallEstimate
from requal.judges.versions import consulted, is_recorded, members_first
from requal.measures.thresholds import freeze_thresholds
from requal.store.workspace import Workspace
from requal.wording import counted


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


def may_serve(space: Workspace, member: Judge, tuned: Judge, role: Role) -> bool:
    """Nothing is built on a judge that a person has revoked, nor on one that would keep the result from the role."""
    project = space.project
    revoked = any(act.judge == member.name for act in space.lock.revocations)
    stops_short = ROLES.index(role) > ROLES.index("monitoring") and is_recorded(project, member)
    return member == tuned or not (revoked or (stops_short and not is_recorded(project, tuned)))


def _graded_already(grading: Grading) -> Iterator[Judge]:
    """Those whose verdicts on the development labels are all recorded, stored or cached."""
    for judge in grading.space.project.judges.values():
        with suppress(InputError):  # It is told when that judge is used.
            if isinstance(judge, ColumnJudge) or not owed(grading, judge).calls:
                yield judge
