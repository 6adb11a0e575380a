"""Roles from a project's figures, with each counted look kept in the ledger."""

from collections.abc import Sequence
from dataclasses import asdict

from requal.authority.conditions import JudgeContext
from requal.authority.looks import Look
from requal.authority.roles import Decider
from requal.judges.versions import is_recorded, runs_warm
from requal.records.decisions import ProbeResult, Result
from requal.records.figures import Metrics
from requal.store.tables import LEDGER
from requal.store.workspace import Workspace

LOOK_KEY = ("judge", "judge_version", "criterion", "slice", "role")


def decide_store(space: Workspace, metrics: Metrics, probes: Sequence[ProbeResult], run: str | None) -> list[Result]:
    """Without a `run` it is only a preview, and no look is counted."""
    project, policy = space.project, space.project.settings.policy
    earlier = {tuple(row[name] for name in LOOK_KEY): Look(**row["last"]) for row in space.db.rows("ledger/last_looks")}
    labellers = {found.criterion: found for found in metrics.labellers}
    known = {
        (judge.name, criterion.id): JudgeContext(
            recorded=is_recorded(project, judge),
            warm=runs_warm(project, judge),
            probes=[probe for probe in probes if (probe.judge, probe.criterion) == (judge.name, criterion.id)],
            labellers=labellers.get(criterion.id),
        )
        for judge in project.judges.values()
        for criterion in project.criteria_of(judge)
    }
    decider = Decider(policy, earlier)
    results = decider.decide(metrics.figures, known)
    if run:
        shared = {"event": "look", "policy": policy.hash, "run": run}
        looks = [dict(zip(LOOK_KEY, key, strict=True)) | asdict(look) | shared for key, look in decider.taken.items()]
        space.append(LEDGER, looks)
    return results
