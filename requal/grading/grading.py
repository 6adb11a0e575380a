"""Judges grade only what a decision needs, and only once for each version."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import pyarrow as pa

from requal.config.judges import ColumnJudge
from requal.config.sources import Split
from requal.errors import quoted
from requal.grading.progress import ProgressLog
from requal.grading.rereading import Rereading
from requal.grading.seal import keeping_sealed
from requal.ingest.items import Ingest
from requal.ingest.recorded import PARTS, Reading, readings
from requal.judges.calls.budget import Allowance
from requal.judges.engine import Engine
from requal.judges.jobs import Job, Judgment
from requal.judges.remote import ShardRunner
from requal.judges.thresholds import thresholds_for
from requal.judges.versions import judge_versions
from requal.records.base import Calls
from requal.store.tables import JUDGMENTS
from requal.store.workspace import Workspace

SHARD_SIZE = 5000
JUDGMENT_FIELDS = [field.name for field in fields(Judgment)]


@dataclass(frozen=True)
class Shard:
    judge: str
    number: int
    items: pa.Table
    """revision, high_risk, criteria."""

    @property
    def name(self) -> str:
        return f"{self.judge}-{self.number}"


class Grading:
    """Has the project's judges grade items, and stores what they say. It needs the labels resolved."""

    def __init__(
        self, space: Workspace, ingest: Ingest, *, only_models: Collection[str] = (), allowance: Allowance | None = None
    ) -> None:
        """With `only_models`, a cached reply from any other model is asked for again."""
        self.space, self._ingest, self._only_models = space, ingest, only_models
        self.allowance = allowance
        self.progress = ProgressLog()
        self.calls = Calls()
        self.served_models: dict[tuple[str, str], set[str]] = {}
        """By judge and criterion, the models that have answered so far."""
        self._engines, self.cleanup = ExitStack(), ExitStack()
        self._remote: ShardRunner | None = None
        self.versions: dict[tuple[str, str], str] = {}

    def __enter__(self) -> Self:
        self.rebuild_engine()
        return self

    def __exit__(self, *details: object) -> None:
        with self.cleanup:
            self._engines.close()

    def use_workers(self, remote: ShardRunner) -> None:
        """Without this, a judge that names a scheduler runs in this process."""
        self._remote = remote
        self.rebuild_engine()

    def rebuild_engine(self) -> None:
        """Fix each judge's version. Call it again after freezing examples or thresholds."""
        space, project = self.space, self.space.project
        self._engines.close()
        engine = self._new_engine(on_progress=self.progress, served_models=self._only_models, allowance=self.allowance)
        self.engine = self._engines.enter_context(engine)
        self.versions = judge_versions(project, space.lock)
        rows = [{"judge": j, "criterion": c, "judge_version": version} for (j, c), version in self.versions.items()]
        space.db.supply("versions", rows)

    def record(self) -> None:
        """Store the verdicts of all `column` judges. They cost nothing, so they cover the whole source."""
        paths = [self._ingest.recorded_path(file) for file in self._ingest.files]
        for reading in readings(self.space.project):
            version = self.versions[reading.judge.name, reading.criterion]
            inputs = [path.stem for path in paths], version, self.space.snapshots["population"].stem
            if not self.space.is_done(work := reading.name("stored"), inputs):
                with self.space.doing(work, inputs):
                    self.space.db.load("recorded", paths)
                    self._record(reading, version)

    def rereading(self, judge: str) -> Rereading:
        return Rereading(self.space, judge, self.versions, lambda: self._new_engine(cached_only=True))

    def shards(
        self, judge: str, *, split: Split | None = None, labelled: bool = False, retry_errors: bool = False
    ) -> list[Shard]:
        """What is left to grade: by default the labelled items outside the acceptance split."""
        if isinstance(self.space.project.judge(judge), ColumnJudge):
            return []
        self.rereading(judge).baseline()
        scope = {"split": split, "labelled": labelled, "retry_errors": retry_errors}
        return self.sharded(judge, self.space.db.table("judgments/pending", judge=judge, **scope))

    def sharded(self, judge: str, items: pa.Table) -> list[Shard]:
        if not self.space.scratch:
            self.progress.expect(judge, len(items))
        starts = range(0, len(items), SHARD_SIZE)
        return [Shard(judge, i + 1, items.slice(start, SHARD_SIZE)) for i, start in enumerate(starts)]

    def jobs(self, shard: Shard) -> Iterator[Job]:
        contents, criteria = self.space.contents(shard.items["revision"].to_pylist()), self.space.project.criteria
        for row in shard.items.to_pylist():
            wanted = tuple(criterion for name, criterion in criteria.items() if name in row["criteria"])
            yield Job(row["revision"], contents[row["revision"]], wanted, high_risk=row["high_risk"])

    def grade(self, judge: str, *, split: Split, labelled: bool = False, retry_errors: bool = False) -> None:
        """All of a split, or its labelled items, without a flow."""
        self.record()
        for shard in self.shards(judge, split=split, labelled=labelled, retry_errors=retry_errors):
            self.grade_jobs(judge, list(self.jobs(shard)))

    def grade_jobs(self, judge: str, jobs: Iterable[Job]) -> list[Judgment]:
        """Grade and store. What finished is stored even if the rest cannot be."""
        judgments: list[Judgment] = []
        before = replace(self.engine.calls)
        try:
            with keeping_sealed(self.space, judge):
                self.engine.grade(judge, jobs, judgments.extend)
        finally:
            used = self.engine.calls.since(before)
            self.calls = Calls(made=self.calls.made + used.made, cached=self.calls.cached + used.cached)
            self.progress.finish(len({(j.revision, j.variant, j.trial) for j in judgments}))
            for criterion, served in {(j.criterion, j.served_model) for j in judgments if j.served_model}:
                self.served_models.setdefault((judge, criterion), set()).update(served.split(", "))
            self.space.append(JUDGMENTS, [{name: getattr(j, name) for name in JUDGMENT_FIELDS} for j in judgments])
        return judgments

    def why_ungraded(self, judge: str, split: Split) -> str:
        """A sentence that may quote an item, or nothing if no call was tried."""
        row = self.space.db.first("judgments/undelivered", judge=judge, split=split)
        if row and row["is_sealed"]:
            return 'They were for sealed items. "requal sql" has the cause, in the error column of judgments.'
        return f"For the item {quoted(row['id'])}: {row['error']}." if row else ""

    def _new_engine(self, **options: Any) -> Engine:
        space, recorded = self.space, self._recorded_judgments
        return Engine(space.project, space.lock, now=space.now, recorded=recorded, remote=self._remote, **options)

    def _record(self, reading: Reading, version: str) -> None:
        limits, criterion = {}, self.space.project.criteria[reading.criterion]
        for name in ("default", "high_risk"):
            band = thresholds_for(reading.judge, criterion, self.space.lock, high_risk=name == "high_risk")
            has_scores = reading.trial == 0 or reading.is_score
            limits[name] = [band.fail_below, band.pass_from] if band and has_scores else None
        new = self.space.db.build(
            "judgments/new_judgments",
            judge=reading.judge.name,
            criterion=reading.criterion,
            version=version,
            trial=reading.trial,
            swapped=reading.swapped,
            design=reading.scale.design,
            **{part: reading.name(part) for part in PARTS},
            **limits,
        )
        self.space.append(JUDGMENTS, new)

    def _recorded_judgments(self, judge: str, revisions: Sequence[str]) -> dict[tuple[str, str], Judgment]:
        rows = self.space.db.rows("judgments/of_revisions", judge=judge, revisions=list(revisions))
        return {(row["revision"], row["criterion"]): Judgment(**row) for row in rows}
