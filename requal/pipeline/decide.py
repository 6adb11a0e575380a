"""The decide step: figures become roles, the checks have their say, and grants are written."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from requal.authority.granting import Granting
from requal.authority.ledger import Ledger
from requal.authority.sensitivities import note_sensitivities
from requal.authority.stored import decide_store
from requal.authority.write_grants import GrantWriter
from requal.config.project import Project
from requal.errors import InputError, Interrupted
from requal.grading.grading import Grading
from requal.grading.stops import Stops
from requal.judges.versions import judge_versions
from requal.labels.ages import LabelAges, too_old
from requal.monitoring.alerts import alerts, live_grants
from requal.monitoring.changes import note_systems
from requal.monitoring.checks import Checks
from requal.monitoring.monitor import Monitor
from requal.monitoring.sentinel import Sentinel
from requal.records.decisions import ProbeResult, Result
from requal.records.figures import Metrics
from requal.records.monitoring import Alert, CheckResult
from requal.store.workspace import Workspace

EDITED = "the config changed during the run.\nRun again to decide under the new one."


@dataclass(frozen=True)
class Decided:
    results: list[Result]
    stops: Stops
    checks: list[CheckResult] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    new_systems: list[str] = field(default_factory=list)


def preview(space: Workspace, metrics: Metrics) -> list[Result]:
    """The roles that the figures alone support, which say whom to watch and to probe. No look is counted."""
    return decide_store(space, metrics, [], None)


def decide(
    grading: Grading,
    run_id: str,
    metrics: Metrics,
    probes: Sequence[ProbeResult],
    stops: Stops,
    *,
    label_ages: LabelAges,
    synthetic: bool,
) -> Decided:
    space, policy = grading.space, grading.space.project.settings.policy
    with space.step("decide", always=True):
        checks = Checks(grading, run_id)
        results = decide_store(space, metrics, probes, run_id, checks.sentinel_noise())
        if _is_outdated(grading):
            return Decided(results, dict.fromkeys(space.project.judges, Interrupted(EDITED)) | stops)

        ledger = Ledger(space)
        before, monitor = live_grants(ledger), Monitor(checks, results)
        sentinels = [Sentinel(grading, checks, judge, nightly=False) for judge in space.project.judges]
        watched = {(s.judge, name) for s in sentinels for name in (*s.watched(ledger), *s.qualified(ledger, results))}
        statuses = monitor.statuses(too_old(label_ages, policy), grading.served_models, watched)

        writer = GrantWriter(
            ledger, Granting(policy, space.now, run_id, synthetic), grading.versions, results, statuses
        )
        writer.end_outdated()
        changes = writer.changes()
        monitor.watch(grant for _, grant in changes)
        new_systems = note_systems(space)
        note_sensitivities(space.lock, probes, grading.versions)
        writer.write(changes)
        return Decided(results, stops, checks.results(), alerts(ledger, before, statuses), new_systems)


def _is_outdated(grading: Grading) -> bool:
    """A run that waited for another may hold an older config than that one did, and must not undo its work."""
    space = grading.space
    with suppress(InputError):
        project = Project(space.project.root)
        same_policy = project.settings.policy.hash == space.project.settings.policy.hash
        return not same_policy or judge_versions(project, space.lock) != grading.versions
    return True
