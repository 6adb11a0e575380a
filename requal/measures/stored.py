"""A project's stored labels and judgments as evidence, and the figures checkpointed."""

from collections.abc import Collection
from datetime import timedelta
from pathlib import Path

from requal.config.judges import ColumnJudge
from requal.config.sources import Split
from requal.files import write_text
from requal.grading.grading import Grading
from requal.grading.seal import note_instructions
from requal.judges.versions import is_recorded
from requal.measures.evidence import Evidence, Subject
from requal.measures.ladder import measure_ladder
from requal.measures.measure import measure
from requal.records.base import CHECKPOINT
from requal.records.figures import Metrics
from requal.scale import outcome_rows
from requal.store.store import stored_time
from requal.store.tables import ASSIGNMENTS, SAMPLES
from requal.store.workspace import Workspace


def stored_evidence(
    grading: Grading,
    split: Split = "qualification",
    *,
    judges: Collection[str] | None = None,
    left_out: Collection[str] = (),
) -> Evidence:
    """`left_out` are revisions that must not count, such as a prompt's own examples."""
    space, project, db = grading.space, grading.space.project, grading.space.db
    deciding = split == "qualification"
    db.supply("measured_split", [{"split": split}])
    db.supply("left_out", ({"revision": revision} for revision in left_out))
    db.fill("case_rows", "measures/stored_cases")
    db.supply("outcomes", outcome_rows(scales := {name: c.scale for name, c in project.criteria.items()}))
    _find_former(space, deciding)
    mended = {(row["judge"], row["criterion"]) for row in db.rows("measures/mended")} if deciding else set()

    db.supply("verdicts", [])
    db.supply("former_cases", [])
    subjects, picked = [], _picked_by(space) if deciding else {}
    # A judge at a time, as one join for all of them would hold every judgment in memory at once.
    for judge in (judge for judge in project.judges.values() if judges is None or judge.name in judges):
        named = {"judge": judge.name, "is_column": isinstance(judge, ColumnJudge)}
        db.build("measures/worst_verdicts", **named)
        db.extend("verdicts", "measures/stored_verdicts", **named)
        db.build("measures/former_verdicts", judge=judge.name)
        pasts = {row.pop("criterion"): row for row in db.rows("measures/judge_history", judge=judge.name)}
        if any(past["has_former"] for past in pasts.values()):
            columns = list(project.slice_columns)
            db.extend("former_cases", "measures/judged_former_cases", judge=judge.name, slice_columns=columns)
        for criterion in pasts.keys() & picked.keys():
            pasts[criterion]["picked_by"] = picked[criterion]
        subjects += [
            Subject(name, criterion, version, is_recorded(project, judge), **pasts[criterion], is_mended=is_mended)
            for (name, criterion), version in grading.versions.items()
            for is_mended in [(name, criterion) in mended]
            if name == judge.name
        ]

    def fill_unlabelled(subject: Subject, most: int) -> None:
        if deciding:  # On the development split, a judge is tuned on the labelled items.
            how = {"is_column": isinstance(project.judge(subject.judge), ColumnJudge), "seed": project.settings.seed}
            db.fill("unlabelled_verdicts", "measures/stored_unlabelled", **subject.scope, **how, most=most)

    evidence = Evidence(db, scales, subjects, project.slice_columns, fill_unlabelled)
    db.fill("copied_cases", "measures/labelled_copies")
    db.fill("sealed_cases", "seal/cases_under_seal")
    return evidence


def _picked_by(space: Workspace) -> dict[str, tuple[float, str]]:
    """By criterion, the recorded judge whose passes the labels lack most. Such labels flatter any judge like it."""
    recorded = [judge.name for judge in space.project.judges.values() if isinstance(judge, ColumnJudge)]
    weights = sorted(
        (row["pass_weight"], name, row["criterion"])
        for name in recorded
        if space.db.rows("measures/unsampled")
        for row in space.db.rows("measures/pass_weights", judge=name)
    )
    return {criterion: (weight, name) for weight, name, criterion in weights}


def _find_former(space: Workspace, wanted: bool = True) -> int:
    """Build `former_labels`, and count them. They matter for as long as they could have renewed a grant."""
    oldest = space.now - timedelta(days=space.project.settings.policy.max_label_age)
    space.db.build("measures/former_labels", since=stored_time(oldest) if wanted else None)
    return int(space.db.first("measures/former_count")["n_former"])


def measure_store(grading: Grading) -> Metrics:
    """The qualification split's figures."""
    space = grading.space
    inputs = (
        space.snapshots["labels"].stem,
        space.store.state(SAMPLES, ASSIGNMENTS),
        note_instructions(space),
        space.db.rows("seal/unsealings"),
        _find_former(space),
        space.db.first("judgments/last_part"),
        list(grading.versions.items()),
        [sorted(criterion.scale.failing) for criterion in space.project.criteria.values()],
        space.project.settings.model_dump(include={"costs", "systems", "judges", "prevalences", "seed"}),
    )

    def write(path: Path) -> None:
        evidence = stored_evidence(grading)
        metrics = measure(evidence, rows=space.overview()["n_items"], prevalences=space.project.settings.prevalences)
        measure_ladder(evidence, space.project, space.lock, metrics)
        write_text(path, metrics.model_dump_json(context=CHECKPOINT))

    return Metrics.model_validate_json(space.checkpoint("metrics", inputs, write, ".json").read_bytes())
