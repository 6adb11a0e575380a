"""The report step: a run's audit, its files, and last of all its manifest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from requal.grading.grading import Grading
from requal.grading.stops import Stops
from requal.labels.ages import LabelAges, too_old
from requal.labels.assignment import WrittenPacket
from requal.labels.saved_rows import saved_rows
from requal.labels.settling import doubtful_items
from requal.monitoring.bridge import bridges
from requal.monitoring.trends import trends
from requal.pipeline.decide import Decided
from requal.pipeline.ingest import Ingested
from requal.probes.cautions import cautions
from requal.records.audit import RunAudit, RunSteps, Unsealing
from requal.records.decisions import ProbeResult
from requal.records.figures import Metrics
from requal.records.monitoring import PrivateDetail
from requal.report.explaining import explained
from requal.report.notes import run_background, run_notes
from requal.report.run_files import FlowName, write_run
from requal.report.run_steps import check_steps, evidence_steps, resuming_steps
from requal.report.saved import report_path, write_reports
from requal.report.seal_notes import seal_notes, unsealing_notes
from requal.report.today import ask_gate
from requal.report.withholding import without_sealed_slices


@dataclass(frozen=True)
class Qualified:
    """All that the steps before the report have made."""

    items: Ingested
    label_ages: LabelAges
    packets: list[WrittenPacket]
    metrics: Metrics
    probes: list[ProbeResult]
    decided: Decided
    stops: Stops

    def then(self, packets: list[WrittenPacket], stops: Stops) -> Self:
        """With what the later steps of an unattended run added."""
        return replace(self, packets=packets or self.packets, stops=self.stops | stops)


def report(grading: Grading, run_id: str, made: Qualified, flow: FlowName, *, public: bool = False) -> RunAudit:
    """The store keeps the whole audit, whatever is `public`."""
    space, audit = grading.space, _audit(grading, run_id, made, flow)
    ask_gate(audit, space.project.root, space.now, space.lock)
    audit = explained(without_sealed_slices(space, audit), space.project.settings.policy)
    shown = audit.redacted() if public else audit
    write_reports(shown, space.project)
    write_run(grading, audit, flow, made.items.files)
    return shown


def _audit(grading: Grading, run_id: str, made: Qualified, flow: FlowName) -> RunAudit:
    space, settings, decided = grading.space, grading.space.project.settings, made.decided
    items, labels = space.overview(), saved_rows(space, "labels/label_overview")[0]
    files = [file.name for file in made.items.files] + [
        space.project.path(source.path).name for source in settings.labels
    ]
    sealed = saved_rows(space, "seal/seal_overview")[0]["n_sealed"]
    unsealings = [Unsealing(**row) for row in space.db.rows("seal/unsealings")]
    return RunAudit(
        name=settings.name,
        run=run_id,
        status=_status(made, labels),
        time=space.now.isoformat(timespec="seconds"),
        calls=grading.calls,
        report=str(report_path(space.project)),
        files=list(dict.fromkeys(Path(name).name for name in files)),
        synthetic=made.items.synthetic,
        results=decided.results,
        probes=made.probes,
        cautions=list(cautions(space.project)),
        notes=[*run_notes(grading, items, labels), *unsealing_notes(unsealings)],
        background=[*run_background(items, labels), *seal_notes(sealed)],
        run_steps=RunSteps(
            urgent=[
                *check_steps(decided.checks, too_old(made.label_ages, settings.policy)),
                *resuming_steps(decided.results, made.stops),
            ],
            later=list(evidence_steps(space, decided.results, made.packets, items, labels, stopped=bool(made.stops))),
            awaits_labels=bool(made.packets),
            has_development_labels=bool(labels["n_development"]),
        ),
        private_details=list(_private_details(grading, made)),
        doubtful=doubtful_items(space, sealed=False),
        steps=space.steps | {"report": "ran"},
        checks=decided.checks,
        alerts=decided.alerts,
        bridges=bridges(grading),
        trends=trends(grading, run_id, decided.results, nightly=flow == "nightly"),
        sealed=sealed,
        unsealings=unsealings,
        **made.metrics.findings,
    )


def _status(made: Qualified, labels: dict[str, Any]) -> Literal["complete", "awaiting_labels", "incomplete"]:
    if made.stops or any(result.ungraded for result in made.decided.results):
        return "incomplete"
    return "complete" if labels["n_qualification"] else "awaiting_labels"


def _private_details(grading: Grading, made: Qualified) -> Iterator[PrivateDetail]:
    details = {result.judge: "" for result in made.decided.results if result.ungraded}
    for judge, text in (details | {judge: stop.private for judge, stop in made.stops.items()}).items():
        if text := text or grading.why_ungraded(judge, "qualification"):
            yield PrivateDetail(judge=judge, text=text)
