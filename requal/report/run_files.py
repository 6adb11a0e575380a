"""A run's folder in the store: its audit, its tables and its manifest."""

from collections.abc import Sequence
from typing import Any, Literal

from requal.files import write_text
from requal.grading.grading import Grading
from requal.hashing import code_version
from requal.ingest.items import SourceFile
from requal.records.audit import RunAudit
from requal.report.tables import RUN_COLUMNS, STORED, audit_rows
from requal.store.store import FORMAT, stored_time
from requal.store.tables import FACTS
from requal.version import VERSION

FlowName = Literal["requalify", "nightly", "ladder_change"]


def write_run(grading: Grading, audit: RunAudit, flow: FlowName, files: Sequence[SourceFile]) -> None:
    """The manifest comes last, as it says that the run has ended."""
    space = grading.space
    folder = space.store.root / "runs" / audit.run
    write_text(folder / "result.json", audit.model_dump_json())
    of_run = dict(zip(RUN_COLUMNS, (audit.run, stored_time(space.now)), strict=True))
    for table in STORED:
        types = {column: kind for column, (kind, _) in (table.columns | RUN_COLUMNS).items()}
        space.db.supply("run_rows", [row | of_run for row in audit_rows(audit, table.name)], types)
        space.db.copy(folder / f"{table.name}.parquet", "from run_rows", {})
    space.db.drop("run_rows")
    space.save_lock()
    space.store.end_run(audit.run, _manifest(grading, audit, flow, files))


def _manifest(grading: Grading, audit: RunAudit, flow: FlowName, files: Sequence[SourceFile]) -> dict[str, Any]:
    """Any figure can be traced from here: its rows are those up to each table's `last_part`."""
    space, settings = grading.space, grading.space.project.settings
    return {
        "format": FORMAT,
        "run": audit.run,
        "flow": flow,
        "time": audit.time,
        "status": audit.status,
        "requal": VERSION,
        "code": code_version(),
        "seed": settings.seed,
        "policy": settings.policy.hash,
        "sources": [{"source": f.source.identity, "file": f.name, "key": f.key} for f in files],
        "label_sources": [source.path for source in settings.labels],
        "rubrics": {rubric.name: rubric.version for rubric in space.project.rubrics},
        "criteria": {name: criterion.version for name, criterion in space.project.criteria.items()},
        "judges": [{"judge": j, "criterion": c, "version": version} for (j, c), version in grading.versions.items()],
        "last_part": dict(space.store.state(*FACTS.values())),
        "derived": {name: path.relative_to(space.store.root).as_posix() for name, path in space.snapshots.items()},
        "steps": audit.steps,
        "calls": audit.calls.model_dump(),
    }
