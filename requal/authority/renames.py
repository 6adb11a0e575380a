"""A criterion's id is part of a judge's version, but changing only that id escapes no revocation."""

from collections.abc import Iterator, Sequence

from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.judges.versions import judge_version
from requal.records.grants import Revocation
from requal.records.lock import LockFile


def under_present_ids(project: Project, lock: LockFile, revocations: Sequence[Revocation]) -> Iterator[Revocation]:
    """Each revocation on a criterion that has since been renamed, as it would be made today."""
    for act in (act for act in revocations if act.criterion not in project.criteria):
        for judge in project.judges.values():
            for criterion in project.criteria_of(judge):
                then = judge
                if isinstance(judge, ColumnJudge) and isinstance(judge.column, dict):
                    then = judge.model_copy(update={"column": {act.criterion: judge.column[criterion.id]}})
                as_named = criterion.model_copy(update={"id": act.criterion})
                if judge_version(project, then, as_named, lock) == act.judge_version:
                    version = judge_version(project, judge, criterion, lock)
                    yield act.changed(judge=judge.name, judge_version=version, criterion=criterion.id)
