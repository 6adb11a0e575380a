"""A project's stored labels and judgments as evidence, and the figures checkpointed."""

from collections.abc import Collection
from pathlib import Path

from requal.config.judges import ColumnJudge
from requal.config.sources import Split
from requal.files import write_text
from requal.grading.grading import Grading
from requal.judges.versions import is_recorded
from requal.measures.evidence import Evidence, Subject
from requal.measures.ladder import measure_ladder
from requal.measures.measure import measure
from requal.records.base import CHECKPOINT
from requal.records.figures import Metrics
from requal.store.tables import SAMPLES


def stored_evidence(
    grading: Grading,
    split: Split = "qualification",
    *,
    judges: Collection[str] | None = None,
    left_out: Collection[str] = (),
) -> Evidence:
    """`left_out` are revisions that must not count, such as a prompt's own examples."""
    project, db = grading.space.project, grading.space.db
    names = list(project.judges if judges is None else judges)
    db.supply("measured_split", [{"split": split}])
    db.supply("left_out", ({"revision": revision} for revision in left_out))
    db.fill("case_rows", "measures/stored_cases")
    # A judge at a time, as one join for all of them would hold every judgment in memory at once.
    db.fill("verdicts", "measures/stored_verdicts", judge="", is_column=False)
    for name in names:
        is_column = isinstance(project.judges[name], ColumnJudge)
        db.extend("verdicts", "measures/stored_verdicts", judge=name, is_column=is_column)
    subjects = [
        Subject(judge, criterion, version, is_recorded(project, project.judges[judge]))
        for (judge, criterion), version in grading.versions.items()
        if judge in names
    ]
    scales = {name: criterion.scale for name, criterion in project.criteria.items()}
    return Evidence(db, scales, subjects, project.slice_columns)


def measure_store(grading: Grading) -> Metrics:
    """The qualification split's figures."""
    space = grading.space
    inputs = (
        space.snapshots["labels"].stem,
        space.store.state(SAMPLES),
        space.db.first("judgments/last_part"),
        list(grading.versions.items()),
        [sorted(criterion.scale.failing) for criterion in space.project.criteria.values()],
        space.project.settings.model_dump(include={"costs", "systems", "judges", "prevalences"}),
    )

    def write(path: Path) -> None:
        evidence = stored_evidence(grading)
        metrics = measure(evidence, rows=space.overview()["n_items"], prevalences=space.project.settings.prevalences)
        measure_ladder(evidence, space.project, space.lock, metrics)
        write_text(path, metrics.model_dump_json(context=CHECKPOINT))

    return Metrics.model_validate_json(space.checkpoint("metrics", inputs, write, ".json").read_bytes())
