"""`requal try`: the loop in which a prompt gets good. Development split only, and it decides nothing."""

import json
from contextlib import suppress
from pathlib import Path

from requal.errors import InputError, Interrupted
from requal.files import write_text
from requal.grading.freezing import freeze, shown_examples
from requal.grading.grading import Grading
from requal.hashing import digest
from requal.measures.measure import measure
from requal.measures.stored import stored_evidence
from requal.pipeline.inputs import Inputs
from requal.records.base import Calls, Record
from requal.records.figures import CommonError, Disagreement, Figures
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder, Workspace
from requal.wording import counted

EVERY_DISAGREEMENT = 100_000


class Change(Record):
    criterion: str
    id: str
    system: str | None
    label: str
    before: str
    after: str


class Try(Record):
    judge: str
    calls: Calls
    results: list[Figures]
    first: bool
    """Whether there was no earlier try to compare with."""
    fixed: list[Change]
    broken: list[Change]
    disagreements: list[Disagreement]
    common_errors: list[CommonError] = []


def try_judge(project: Folder = ".", *, judge: str) -> Try:
    """Grade the labelled development items, and say what changed since the last try."""
    with synced_workspace(project) as space:
        tried = space.project.judge(judge)
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            _require_labels(space)
            freeze(grading)
            grading.grade(judge, split="development", labelled=True, retry_errors=True)
            shown = shown_examples(space, tried)
            evidence = stored_evidence(grading, "development", judges=[judge], left_out=shown)
            metrics = measure(evidence, rows=0, listed=EVERY_DISAGREEMENT)
            if ungraded := max(figures.ungraded for figures in metrics.figures):
                why = grading.why_ungraded(judge, "development")
                raise Interrupted(f"{counted(ungraded, 'call')} did not get through.\nTry again to resume.", why)

            record = space.store.root / "tries" / f"{digest(judge)}.json"
            earlier = _last_try(record)
            changes = [
                Change(**row)
                for criterion, version in earlier.items()
                for row in space.db.rows("judgments/changes", judge=judge, criterion=criterion, version=version)
            ]
            write_text(record, json.dumps({subject.criterion: subject.version for subject in evidence.subjects}))
            return Try(
                judge=judge,
                calls=grading.calls,
                results=metrics.figures,
                first=not earlier,
                fixed=[change for change in changes if change.after == change.label],
                broken=[change for change in changes if change.after != change.label],
                disagreements=metrics.disagreements,
                common_errors=metrics.common_errors,
            )


def _last_try(record: Path) -> dict[str, str]:
    """The version last tried on each criterion. Without a readable record, this try is the first."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads(record.read_bytes()))
    return {}


def _require_labels(space: Workspace) -> None:
    labels = space.db.first("labels/label_overview")
    if labels["n_development"]:
        return
    if labels["n_development_stale"]:
        cause = "the development split's labels are stale: the rubric or the items were edited after they were given."
        raise InputError(
            cause, 'If they still hold under the new rubric, set "labels_from" in it. If not, label again.'
        )
    fix = 'Draw some with "requal sample --split development --size 60", label and import them.'
    raise InputError("the development split has no labels to try a judge on.", fix)
