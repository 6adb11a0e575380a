"""The verdicts of the latest scorings. Joining these is far quicker than reading each cached reply again."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import duckdb

import requal.compute as pc
from requal.config.judges import ColumnJudge
from requal.grading.grading import Grading
from requal.hashing import code_version, digest
from requal.judges.calls.cache import CACHE_NAME
from requal.judges.versions import consulted
from requal.monitoring.served_models import model_names
from requal.records.base import Calls
from requal.records.grants import Scope
from requal.store.tables import JUDGMENTS

FEWEST_CALLS = 2000
"""For fewer, the call cache is quick enough."""
MOST_KEPT = 500_000


class KeptVerdicts:
    """One file beside the call cache for each judge and criterion. It holds nothing that the cache could not give."""

    def __init__(self, grading: Grading, scope: Scope, measured: Sequence[str]) -> None:
        project = grading.space.project
        members = list(consulted(project, project.judge(scope.judge)))
        self._grading, self._scope = grading, scope
        self._subject = {"judge": scope.judge, "criterion": scope.criterion}
        self._prefix = f"scored-{digest(self._subject)}"
        key = digest(scope.judge_version, [member.model_dump() for member in members], list(measured), code_version())
        self._path = project.store_path / f"{self._prefix}-{key}.parquet"
        # A recorded verdict is no part of an item's content, and can change without it.
        self._applies = not any(isinstance(member, ColumnJudge) for member in members)
        self._recalled = 0

    def recall(self, unproven: list[int]) -> None:
        space = self._grading.space
        space.db.supply("kept_verdicts", [])
        if not (self._applies and self._path.exists() and self._path.with_name(CACHE_NAME).exists()):
            return
        try:
            space.db.load("kept_verdicts", [Path(shutil.copy(self._path, space.temporary))])
            named = self._subject | {"version": self._scope.judge_version, "unproven": unproven}
            judgments = space.db.table("scoring/recalled_judgments", **named)
        except (duckdb.Error, OSError):  # It is damaged, or another scoring has just removed it. The cache answers.
            space.db.supply("kept_verdicts", [])
        else:
            space.append(JUDGMENTS, judgments)
            self._recalled = pc.sum(judgments["calls"]).as_py() or 0
            self._grading.calls = Calls(cached=self._recalled)
            served = model_names(judgments["served_model"].unique().to_pylist())
            self._grading.served_models[self._scope.judge, self._scope.criterion] = served

    def keep(self) -> None:
        calls = self._grading.calls
        if self._applies and calls.made + calls.cached - self._recalled >= FEWEST_CALLS:
            self._grading.space.db.write_parquet(
                self._path, "scoring/verdicts_to_keep", most=MOST_KEPT, **self._subject
            )
            for older in set(self._path.parent.glob(f"{self._prefix}-*.parquet")) - {self._path}:
                older.unlink(missing_ok=True)
