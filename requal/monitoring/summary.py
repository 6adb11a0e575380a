"""Upkeep's part of a run's audit."""

from collections.abc import Iterator
from typing import Any

from requal.monitoring.bridge import bridges
from requal.monitoring.trends import trends
from requal.pipeline.run import Run
from requal.records.lock import standings


def upkeep_fields(run: Run) -> dict[str, Any]:
    grants = list(standings(run.space.lock))
    return {
        "grants": grants,
        "checks": run.checks,
        "alerts": run.alerts,
        "bridges": bridges(run.grading),
        "trends": trends(run),
    }


def upkeep_steps(run: Run) -> Iterator[str]:
    drifted = [
        check.judge for check in run.checks if check.outcome == "failed" and check.check in ("sentinel", "served_model")
    ]
    for judge in dict.fromkeys(drifted):
        yield f'the model behind {judge} has changed. Pin the old one, or give the judge a new "version".'
    if any(check.check == "traffic_shift" and check.outcome == "failed" for check in run.checks):
        yield 'label the new traffic, as it has shifted. "requal nightly" writes the packet.'
    for criterion, reason in run.old_labels.items():
        yield f'add labels for {criterion}, as {reason}. "requal nightly" writes the packet.'
    for standing in standings(run.space.lock):
        if standing.state == "awaiting_approval" and not standing.slice:
            named = f"--judge {standing.judge} --criterion {standing.criterion}"
            yield f'release blocking waits for "requal approve {named} --by NAME --reason TEXT".'
