"""The report step: a run's audit, its files, and last of all its manifest."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from requal.files import atomic, write_text
from requal.hashing import code_version
from requal.measures.thresholds import awaited_thresholds
from requal.monitoring.summary import upkeep_fields, upkeep_steps
from requal.pipeline.run import Run
from requal.probes.cautions import cautions
from requal.records.audit import RESUMES, RunAudit
from requal.report.answers import explained
from requal.report.saved import report_path, write_reports
from requal.report.tables import RUN_COLUMNS, STORED, audit_table
from requal.store.store import FORMAT, stored_time
from requal.store.tables import FACTS
from requal.version import VERSION
from requal.wording import counted


def publish(run: Run, *, public: bool = False) -> RunAudit:
    """The store keeps the whole audit, whatever is `public`."""
    space, folder = run.space, run.space.store.root / "runs" / run.id
    items, labels = space.overview(), space.db.first("labels/overview")
    files = [file.name for file in run.inputs.items.files] + [source.path for source in run.project.settings.labels]
    audit = RunAudit(
        name=run.project.settings.name,
        run=run.id,
        status=_status(run, labels),
        time=space.now.isoformat(timespec="seconds"),
        calls=run.grading.calls,
        report=str(report_path(run.project)),
        files=list(dict.fromkeys(Path(name).name for name in files)),
        synthetic=items["synthetic"],
        results=run.results,
        probes=run.probes,
        cautions=list(cautions(run.project)),
        notes=list(_notes(run, items, labels)),
        next_steps=[*upkeep_steps(run), *_next_steps(run, labels)],
        steps=run.steps | {"report": "ran"},
        **run.metrics.findings,
        **upkeep_fields(run),
    )
    audit = explained(audit, run.project.settings.policy)
    shown = audit.redacted() if public else audit
    write_reports(shown)
    write_text(folder / "result.json", audit.model_dump_json())
    _write_tables(run, audit, folder)
    space.save_lock()
    write_text(folder / "manifest.json", json.dumps(_manifest(run, audit), indent=2))
    return shown


def _write_tables(run: Run, audit: RunAudit, folder: Path) -> None:
    for table in STORED:
        rows = audit_table(audit, table.name)
        for name, value in zip(RUN_COLUMNS, (run.id, stored_time(run.space.now)), strict=True):
            rows = rows.append_column(name, pa.repeat(value, len(rows)))
        with atomic(folder / f"{table.name}.parquet") as draft:
            pq.write_table(rows, draft)


def _status(run: Run, labels: dict[str, Any]) -> Literal["complete", "awaiting_labels", "incomplete"]:
    if run.stops or any(result.ungraded for result in run.results):
        return "incomplete"
    return "complete" if labels["n_qualification"] else "awaiting_labels"


def _manifest(run: Run, audit: RunAudit) -> dict[str, Any]:
    """Any figure can be traced from here: its rows are those up to each table's `last_part`."""
    space, settings = run.space, run.project.settings
    return {
        "format": FORMAT,
        "run": run.id,
        "flow": run.flow,
        "time": audit.time,
        "status": audit.status,
        "requal": VERSION,
        "code": code_version(),
        "seed": settings.seed,
        "policy": settings.policy.hash,
        "sources": [{"source": f.source.identity, "file": f.name, "key": f.key} for f in run.inputs.items.files],
        "label_sources": [source.path for source in settings.labels],
        "rubrics": {rubric.name: rubric.version for rubric in run.project.rubrics},
        "criteria": {name: criterion.version for name, criterion in run.project.criteria.items()},
        "judges": [
            {"judge": j, "criterion": c, "version": version} for (j, c), version in run.grading.versions.items()
        ],
        "last_part": dict(space.store.state(*FACTS.values())),
        "derived": {name: path.relative_to(space.store.root).as_posix() for name, path in space.snapshots.items()},
        "steps": audit.steps,
        "calls": audit.calls.model_dump(),
    }


def _notes(run: Run, items: dict[str, Any], labels: dict[str, Any]) -> Iterator[str]:
    if items["synthetic"]:
        yield "The data is synthetic, so it says nothing of how these judges do on real traffic."
    if labels["n_development"]:
        held = counted(labels["n_development"], "label")
        yield f'The figures are from the qualification split. {held} in the development split serve "requal try".'
    if labels["n_departed"]:
        gone = counted(labels["n_departed"], "labelled item")
        yield f'{gone} left the sources and no longer count. If the files rotate, set "retain: true" on the source.'
    if labels["n_set_aside"]:
        yield f"Model labels on {counted(labels['n_set_aside'], 'item')} are set aside, as there are better ones."
    if labels["n_reviews"]:
        yield f"{counted(labels['n_reviews'], 'review')} made with a verdict on show enter no estimate."
    if labels["n_arrived"]:
        yield f"{counted(labels['n_arrived'], 'item')} arrived after the last sample; the next round draws from them."
    if items["n_unsealed"]:
        yield f"{counted(items['n_unsealed'], 'item')} of an acceptance source keep the split that they first got."
    if run.project.settings.high_risk and not items["n_high_risk"]:
        yield "No item matches high_risk. Check its value against the data."
    for row in run.space.db.rows("ledger/versions_tried"):
        if row["n_versions"] > 1 and (row["judge"], row["criterion"]) in run.grading.versions:
            tried = f"{row['n_versions']} versions of {row['judge']} were tried on the labels of {row['criterion']}"
            yield f"{tried}. Each try makes a lucky pass more likely, so tune on the development split."


def _next_steps(run: Run, labels: dict[str, Any]) -> Iterator[str]:
    for judge, reason in run.stops.items():
        yield f"{judge} {RESUMES} {reason}"
    if not run.stops:
        for judge in dict.fromkeys(result.judge for result in run.results if result.ungraded):
            why = run.grading.why_ungraded(judge, "qualification")
            yield f'some calls of {judge} did not get through.{why} "requal run" tries them again.'
    for packet in run.packets:
        form = Path(packet.files[0]).relative_to(run.project.root) if packet.files else packet.name
        then = '"requal labels import FILE --kind human" and "requal run"'
        yield f"have {packet.annotator} label {counted(packet.entries, 'item')} in {form}, then run {then}."
    if labels["n_unresolved"]:
        yield f'settle {counted(labels["n_unresolved"], "disagreement")} with "requal labels adjudicate".'
    if not run.stops:
        yield from awaited_thresholds(run.space)
    if not run.project.judges:
        yield 'add a judge under "judges" in requal.yaml.'
    open_roles = [r for r in run.results if not r.slice and r.next_role and r.decisions[r.next_role].more_labels]
    open_roles.sort(key=lambda r: (r.next_role and r.decisions[r.next_role].more_labels) or 0)  # the nearest first
    if not run.space.overview()["n_qualification"]:
        yield "the qualification split is empty. Add items from more clusters, or start again with other splits."
    elif not run.packets and not labels["n_qualification"]:
        yield 'no qualification item has a label. "requal sample" draws some to label.'
    elif not run.packets and (wanting := [r for r in open_roles if r.support.labelled < r.support.items]):
        yield f'"requal sample --role {wanting[0].next_role}" draws the labels that would settle {wanting[0].judge}.'
    elif not run.packets and open_roles:
        yield f"every item is labelled, so settling {open_roles[0].judge} takes more items."
