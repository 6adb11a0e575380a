"""The probe step: who is due, what that would cost, and the results as a table."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from requal.config.project import Project
from requal.files import atomic
from requal.grading.grading import Grading
from requal.grading.seal import note_examples
from requal.grading.stops import Stops, catching_stop
from requal.judges.jobs import Job
from requal.measures.stored import measure_store
from requal.pipeline.decide import preview
from requal.probes.bench import Bench, ProbeGrader
from requal.probes.catalogue import catalogue
from requal.probes.sample import FIRST, SCOUTED
from requal.probes.suite import Waiting, run_suite
from requal.records.decisions import ProbeResult, Result
from requal.store.workspace import Workspace

Subjects = set[tuple[str, str]]
"""Judges, each with a criterion."""

_EFFECT = {"effect": pa.float64(), "lower": pa.float64(), "upper": pa.float64(), "n": pa.int64()}
_EXAMPLE = dict.fromkeys(("id", "before", "after", "verdict_before", "verdict_after"), pa.string())
RESULTS = pa.schema(
    dict.fromkeys(("judge", "criterion", "probe", "outcome", "reason", "remedy"), pa.string())
    | _EFFECT
    | {"threshold": pa.float64(), "baseline": pa.float64(), "limits": pa.bool_(), "pending": pa.bool_()}
    | {"rerun": pa.struct(_EFFECT), "details": pa.map_(pa.string(), pa.float64())}
    | {"examples": pa.list_(pa.struct(_EXAMPLE))}
)


def reach_monitoring(results: Sequence[Result]) -> Subjects:
    """Pooled or on any slice."""
    return {(result.judge, result.criterion) for result in results if result.supports["monitoring"] == "qualified"}


def probe_judge(
    grading: Grading, name: str, due: Subjects, *, stopped: bool, retry_errors: bool = False
) -> tuple[list[ProbeResult], Stops]:
    """One judge's results on each of its criteria. If it is stopped, what had not finished is pending."""
    project, caller, results = grading.space.project, ProbeGrader(grading, name), list[ProbeResult]()
    judge, probes = project.judge(name), catalogue(project).values()
    with grading.space.step("probe"), catching_stop(name) as stops:
        for criterion in project.criteria_of(judge):
            waiting = _waiting(project, name, stopped=stopped, due=(name, criterion.id) in due)
            bench = Bench(grading, judge, criterion, None if waiting else caller, retry_errors=retry_errors)
            results += run_suite(bench, probes, waiting=waiting)
        note_examples(grading.space, results)
        if caller.stop:
            raise caller.stop
    return results, stops


def keep_probes(space: Workspace, results: Sequence[ProbeResult]) -> None:
    """Write the table `probes`, unless it would be the same."""
    rows = [result.model_dump() for result in results]

    def write(path: Path) -> None:
        import pyarrow.parquet as pq

        with atomic(path) as draft:
            pq.write_table(pa.Table.from_pylist(rows, RESULTS), draft)

    with space.step("probe"):
        space.checkpoint("probes", rows, write)


def planned_jobs(grading: Grading) -> dict[str, list[Job]]:
    """What the next run would send, by judge. One with labelled items left to grade is taken to reach monitoring."""
    project, planned = grading.space.project, dict[str, list[Job]]()
    if not project.settings.probes.automatic:
        return planned
    metrics, least = measure_store(grading), project.settings.policy.diagnostic.labels or 1
    hopeful = {
        (part.judge, part.criterion)
        for part in metrics.figures
        if part.ungraded and part.support.labelled >= least and not part.support.by_model
    }
    for judge, criterion in sorted(reach_monitoring(preview(grading.space, metrics)) | hopeful):
        jobs: list[Job] = []
        bench = Bench(grading, project.judge(judge), project.criterion(criterion), jobs.extend)
        run_suite(bench, catalogue(project).values())
        graded_first = (FIRST, SCOUTED) if (judge, criterion) in hopeful else ()
        planned.setdefault(judge, []).extend(job for job in jobs if job.variant not in graded_first)
    return planned


def _waiting(project: Project, judge: str, *, stopped: bool, due: bool) -> Waiting | None:
    by_hand = f'"requal probe --judge {judge}" runs it now.'
    if stopped:
        return "the judge could not finish its grading", '"requal run" resumes it.'
    if not project.settings.probes.automatic:
        return "the project does not probe in its runs", by_hand
    return None if due else ("the judge has not reached monitoring", by_hand)
