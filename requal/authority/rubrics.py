"""A rubric that has been used for qualification is frozen under its version number."""

from collections.abc import Collection

from requal.config.project import Project
from requal.config.rubric import Rubric
from requal.config.yaml_files import setting_error
from requal.errors import quoted
from requal.hashing import digest
from requal.judges.versions import question_of
from requal.records.lock import LockFile


def check_rubrics(project: Project, lock: LockFile) -> None:
    for rubric, path in zip(project.rubrics, project.settings.rubrics, strict=True):
        seen = lock.rubrics.get(rubric.name, {})
        if seen.get(rubric.version) not in (None, _content(rubric)):
            cause = (
                f"version {rubric.version} of {quoted(rubric.name)} was used for qualification, and has been edited."
            )
            fix = f'Undo the edit, or set "version: {max(seen) + 1}". "labels_from" keeps labels that still hold.'
            raise setting_error(project.path(path), ("version",), cause, fix)


def note_rubrics(project: Project, lock: LockFile, measured: Collection[str]) -> None:
    """`measured` are the criteria on which a judge has been set against qualification labels."""
    for rubric in project.rubrics:
        seen = lock.rubrics.setdefault(rubric.name, {})
        used = any(criterion.id in measured for criterion in rubric.criteria)
        seen[rubric.version] = seen.get(rubric.version) or (_content(rubric) if used else None)


def _content(rubric: Rubric) -> str:
    return digest({criterion.id: question_of(criterion) for criterion in rubric.criteria})
