"""A user's project: its folder, settings and rubrics, checked against each other."""

import os
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from pathlib import Path

from requal.config.judges import CalledJudge, ColumnJudge, Judge
from requal.config.ladder import check_ladder
from requal.config.rubric import Criterion, Rubric
from requal.config.settings import Settings
from requal.config.yaml_files import Location, load_section, setting_error
from requal.errors import InputError, quoted, suggest

CONFIG_NAME = "requal.yaml"


def _way_to_project(folder: Path) -> str:
    """The usual slip is to stand one folder above the project, or within it."""
    with suppress(OSError):
        for config in (*(above / CONFIG_NAME for above in folder.parents), *sorted(folder.glob(f"*/{CONFIG_NAME}"))):
            if config.is_file():
                near = shlex.quote(os.path.relpath(config.parent))
                return f"There is a project in {near}. Go there, or pass --project {near}."
    return 'Pass --project DIR, or make a project with "requal init DIR".'


class Project:
    def __init__(self, folder: Path | str = ".") -> None:
        self.root = Path(folder).resolve()
        self.config_path = self.root / CONFIG_NAME
        if not self.config_path.is_file():
            raise InputError("there is no such file.", _way_to_project(self.root), file=self.config_path)
        self.settings = load_section(self.config_path, Settings)
        self.rubrics = [load_section(self.path(path), Rubric) for path in self.settings.rubrics]
        self.criteria = {criterion.id: criterion for rubric in self.rubrics for criterion in rubric.criteria}
        self.judges = {judge.name: judge for judge in self.settings.judges}
        self._check_names()
        self._check_references()
        check_ladder(self)

    @property
    def store_path(self) -> Path:
        return self.root / "store"

    @property
    def slice_columns(self) -> tuple[str, ...]:
        """The names that items are sliced by, `system` aside."""
        sources = self.settings.sources
        names = [name for source in sources for name in source.slices]
        names += ["case"] if any(source.columns.case for source in sources) else []
        return tuple(name for name in dict.fromkeys(names) if name != "system")

    def path(self, written: str) -> Path:
        """A path from the config, with `${NAME}` and `${NAME:-default}` filled from the environment."""
        return self.root / Path(self.filled(written, f"the path {quoted(written)}")).expanduser()

    def filled(self, written: str, what: str) -> str:
        """Text from the config, filled from the environment. `what` names it in an error."""

        def fill(match: re.Match[str]) -> str:
            value = os.environ.get(match[1]) or match[2]
            if value is None:
                raise self.error((), f"{what} needs ${match[1]}.", "Set that variable.")
            return value

        return re.sub(r"\$\{(\w+)(?::-([^}]*))?\}", fill, written)

    def judge(self, name: str) -> Judge:
        if name not in self.judges:
            raise self.error(("judges",), f"there is no judge {quoted(name)}.", suggest(name, self.judges))
        return self.judges[name]

    def with_judge(self, judge: Judge) -> "Project":
        """The project as it would be with one more judge, or with that one in place of its namesake."""
        changed = copy(self)
        changed.judges = self.judges | {judge.name: judge}
        changed.settings = self.settings.model_copy(update={"judges": tuple(changed.judges.values())})
        return changed

    def criterion(self, name: str | None) -> Criterion:
        """The criterion of that name. With only one in the project, the name may be left out."""
        if name is None and len(self.criteria) > 1:
            raise InputError(
                "the project has several criteria.", f"Name one with --criterion: {', '.join(self.criteria)}."
            )
        if name is not None and name not in self.criteria:
            raise InputError(f"there is no criterion {quoted(name)}.", suggest(name, self.criteria))
        return self.criteria[name or next(iter(self.criteria))]

    def criteria_of(self, judge: Judge) -> tuple[Criterion, ...]:
        return tuple(self.criteria[name] for name in self._criterion_names(judge))

    def rubric_of(self, criterion: str) -> Rubric:
        return next(rubric for rubric in self.rubrics if any(c.id == criterion for c in rubric.criteria))

    def error(self, location: Location, cause: str, fix: str) -> InputError:
        """An error that points at a line of requal.yaml, such as `("judges", 0, "model")`."""
        return setting_error(self.config_path, location, cause, fix)

    def judge_error(self, judge: Judge, key: str, cause: str, fix: str) -> InputError:
        """An error that points at one key of a judge."""
        return self.error(("judges", list(self.judges).index(judge.name), key), cause, fix)

    def _criterion_names(self, judge: Judge) -> Iterable[str]:
        if isinstance(judge, ColumnJudge) and isinstance(judge.column, dict):
            return judge.column
        return judge.criteria or self.criteria

    def _check_names(self) -> None:
        settings = self.settings
        for section, noun, names in (
            ("judges", "judges", [judge.name for judge in settings.judges]),
            ("sources", "sources", [source.identity for source in settings.sources]),
            ("rubrics", "rubrics", [rubric.name for rubric in self.rubrics]),
            ("rubrics", "criteria", [c.id for rubric in self.rubrics for c in rubric.criteria]),
        ):
            if twice := next((name for i, name in enumerate(names) if name in names[:i]), None):
                raise self.error((section,), f"two {noun} are named {quoted(twice)}.", "Rename one of them.")
        for i, labels in enumerate(settings.labels):
            if labels.identity in (earlier.identity for earlier in settings.labels[:i]):
                cause = f"nothing tells two entries for {quoted(labels.path)} apart."
                raise self.error(("labels", i), cause, 'Give each its own "annotator" or "criterion".')

    def _check_references(self) -> None:
        settings = self.settings
        sources = [source.identity for source in settings.sources]
        for i, judge in enumerate(settings.judges):
            for name in self._criterion_names(judge):
                self._expect(("judges", i), "criterion", name, self.criteria)
            if isinstance(judge, CalledJudge) and isinstance(judge.guidance, dict):
                for name in judge.guidance:
                    self._expect(("judges", i, "guidance"), "criterion", name, self._criterion_names(judge))
            one_column = isinstance(judge, ColumnJudge) and isinstance(judge.column, str)
            if one_column and len(self.criteria_of(judge)) > 1:
                cause = f"one column cannot hold the verdicts of {quoted(judge.name)} on several criteria."
                raise self.error(("judges", i), cause, 'Add "criteria: [ID]", or write "column: {ID: COLUMN}".')
        for i, labels in enumerate(settings.labels):
            self._expect(("labels", i, "criterion"), "criterion", labels.criterion, self.criteria)
            self._expect(("labels", i, "source"), "source", labels.source, sources)
        for name in settings.high_risk:
            self._expect(("high_risk",), "slice", name, (*self.slice_columns, "system"))
        self._expect(("sampling", "stratify_on"), "judge", settings.sampling.stratify_on, self.judges)

    def _expect(self, location: Location, noun: str, name: str | None, known: Iterable[str]) -> None:
        if name is not None and name not in known:
            raise self.error(location, f"there is no {noun} {quoted(name)}.", suggest(name, known))
