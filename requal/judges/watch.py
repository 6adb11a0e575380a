"""Noticing that a judge or a rubric was edited while a run uses it."""

from contextlib import suppress
from pathlib import Path

from requal.config.judges import Judge, ModelJudge
from requal.config.project import Project
from requal.errors import InputError, Interrupted, quoted
from requal.hashing import file_digest
from requal.judges.sources import code_files, functions_of, verifiers_of
from requal.judges.versions import consulted, judge_version
from requal.records.lock import LockFile


class Watch:
    """The project's files as they were when it was made."""

    def __init__(self, project: Project, lock: LockFile) -> None:
        self._project, self._lock = project, lock
        self._settings = _digests([project.config_path, *map(project.path, project.settings.rubrics)])
        self._own = {name: _digests(_own_files(project, judge)) for name, judge in project.judges.items()}
        self._harmless: dict[str, dict[Path, str | None]] = {}

    def check(self, judge: Judge) -> None:
        """Raise Interrupted if the judge on disk is no longer the one that is running."""
        for member in consulted(self._project, judge):
            own = self._own[member.name]
            if (now := _digests(list(own))) != own:
                raise _changed(judge, own, now)
        now = _digests(list(self._settings))
        if now != self._harmless.get(judge.name, self._settings):
            with suppress(InputError):
                if self._versions(Project(self._project.root), judge.name) == self._versions(self._project, judge.name):
                    self._harmless[judge.name] = now
                    return
            raise _changed(judge, self._harmless.get(judge.name, self._settings), now)

    def _versions(self, project: Project, name: str) -> list[str]:
        judge = project.judge(name)
        return [judge_version(project, judge, criterion, self._lock) for criterion in project.criteria_of(judge)]


def _changed(judge: Judge, before: dict[Path, str | None], now: dict[Path, str | None]) -> Interrupted:
    path = next(path for path in before if before[path] != now[path])
    return Interrupted(
        f"{path.name} changed while {quoted(judge.name)} was grading.\nRun again to use the new version."
    )


def _own_files(project: Project, judge: Judge) -> list[Path]:
    verifiers = verifiers_of(project.criteria_of(judge))
    files: list[Path] = []
    with suppress(InputError):  # It is told if and when this judge is used.
        for function in (*functions_of(judge), *verifiers):
            files += code_files(project, function)
        if isinstance(judge, ModelJudge) and judge.prompt:
            files.append(project.path(judge.prompt))
    return files


def _digests(paths: list[Path]) -> dict[Path, str | None]:
    digests: dict[Path, str | None] = dict.fromkeys(paths)
    for path in paths:
        with suppress(OSError):
            digests[path] = file_digest(path)
    return digests
