"""Grading the outputs to score, with the model that the grant was measured on and no other."""

import json
from collections.abc import Sequence
from typing import Any

from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.errors import Interrupted
from requal.grading.grading import Grading
from requal.monitoring.served_models import model_names
from requal.records.grants import Grant, Scope
from requal.store.workspace import Workspace
from requal.wording import counted

FIRST_BATCH = 20
"""The items graded before the served model is first checked, so that a swap costs few calls."""


def measured_models(project: Project, grant: Grant | None) -> tuple[str, ...]:
    """A grant made before grants named their models has them only in the store, if that is at hand."""
    if grant is None or grant.basis is not None or not project.store_path.exists():
        return grant.served_models if grant else ()
    with Workspace(project) as space:
        space.db.supply("versions", [grant.model_dump()])
        references = [row for row in space.db.rows("monitoring/last_checks") if row["kind"] == "sentinel_reference"]
    return tuple(json.loads(references[-1]["detail"])["models"]) if references else ()


def grade_outputs(
    grading: Grading, scope: Scope, measured: Sequence[str], unproven: list[int], *, has_files: bool
) -> set[str]:
    """Stops as soon as a model other than the `measured` answers, and returns the names of those that did."""
    project = grading.space.project
    grading.record()
    if isinstance(project.judge(scope.judge), ColumnJudge):
        return set()
    if not has_files:  # Only the project's own store can hold older readings.
        grading.rereading(scope.judge).baseline()
    named = {"judge": scope.judge, "criterion": scope.criterion, "measured": list(measured), "unproven": unproven}
    for shard in grading.sharded(scope.judge, grading.space.db.table("scoring/ungraded_outputs", **named)):
        jobs = list(grading.jobs(shard))
        for batch in filter(None, (jobs[:FIRST_BATCH], jobs[FIRST_BATCH:]) if measured else (jobs,)):
            served = model_names(judgment.served_model for judgment in grading.grade_jobs(scope.judge, batch))
            if measured and (others := served - set(measured)):
                return others
    return set()


def count_verdicts(space: Workspace, scope: Scope, unproven: list[int]) -> list[dict[str, Any]]:
    """Make `scored_verdicts`, and count them by side and system."""
    scale = space.project.criteria[scope.criterion].scale
    sides = {"failing": sorted(scale.failing), "passing": [d for d in scale.decisions if d not in scale.failing]}
    space.db.build("scoring/scored_verdicts", judge=scope.judge, criterion=scope.criterion, unproven=unproven, **sides)
    rows = space.db.rows("scoring/score_counts")
    if lost := sum(row["n_lost"] for row in rows):
        raise Interrupted(f"the calls for {counted(lost, 'item')} did not get through.\nScore again to resume.")
    return rows
