"""The verdicts that a source holds for its `column` judges."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.config.sources import Source
from requal.errors import quoted
from requal.hashing import digest
from requal.ingest.checks import read_orders, refuse_first
from requal.ingest.scores import decide_by_score, read_scores
from requal.ingest.words import WaysOut, as_number, mapped, read_verdicts
from requal.scale import FAIL, PASS, Scale

PARTS = ("verdict", "score", "rationale", "order")
EVEN = 0.5
"""Where a score passes while `thresholds: auto` still waits for labels."""
WAYS_OUT = WaysOut(
    word=', or map it under the judge\'s "values"',
    rating='give the criterion "design: ordinal"',
    score='give the judge "thresholds: {fail_below: 0.5, pass_from: 0.5}" or "thresholds: auto"',
)


@dataclass(frozen=True)
class Reading:
    """One column of verdicts, with the columns that go with it. Trial 0 is the one that is measured."""

    judge: ColumnJudge
    criterion: str
    scale: Scale
    trial: int
    column: str
    swapped: bool = False

    def name(self, part: str) -> str:
        return f"recorded_{digest(self.judge.name, self.criterion, self.trial, self.is_score)}_{part}"

    @property
    def is_score(self) -> bool:
        """Whether the column holds scores in place of verdicts, for the judge's thresholds to decide."""
        judge = self.judge
        has_own_verdicts = judge.score not in (None, _first_column(judge, self.criterion))
        return bool(judge.thresholds) and not has_own_verdicts and self.scale.design in ("pointwise", "claims")

    @property
    def columns(self) -> dict[str, str]:
        """The source's column for each part that it has."""
        parts = {"verdict": self.column, "order": self.judge.order}
        if self.trial == 0:
            parts |= {"score": self.judge.score, "rationale": self.judge.rationale}
        if self.is_score:
            parts["score"] = self.column
        return {self.name(part): column for part, column in parts.items() if column}

    def read(self, table: pa.Table, source: Source, file: Path) -> dict[str, pa.Array]:
        verdict, score, rationale, order = (self.name(part) for part in PARTS)
        verdicts, scores = self._verdicts_and_scores(table, source.values | self.judge.values, file)
        parts = {verdict: verdicts, score: scores, order: pa.nulls(len(table), pa.string())}
        parts[rationale] = table[rationale] if rationale in self.columns else pa.nulls(len(table), pa.string())
        if order in self.columns and table[verdict].null_count < len(table):
            parts[order] = read_orders(table, order, file, self.columns[order])
        return parts

    def _verdicts_and_scores(self, table: pa.Table, values: dict[str, str], file: Path) -> tuple[pa.Array, pa.Array]:
        verdict, score, column = self.name("verdict"), self.name("score"), self.column
        if self.is_score:
            verdicts, scores = decide_by_score(table, verdict, EVEN, values, file=file, column=column, ways=WAYS_OUT)
            unscored = pc.and_(pc.is_in(verdicts, pa.array([PASS, FAIL])), scores.is_null())
            cause = f"{quoted(self.judge.name)} has thresholds, but {{value}} in column {quoted(column)} is no score."
            refuse_first(table, unscored, verdict, file, cause, 'Add "score: COLUMN", or remove the thresholds.')
            return verdicts, scores
        verdicts = read_verdicts(table, verdict, self.scale, values, file=file, column=column, ways=WAYS_OUT)
        if self.scale.design == "ordinal":
            return verdicts, mapped(table[verdict], as_number, pa.float64())
        if score in self.columns:
            return verdicts, read_scores(table, score, file, self.columns[score])
        return verdicts, pa.nulls(len(table), pa.float64())


def _first_column(judge: ColumnJudge, criterion: str) -> str:
    return judge.column if isinstance(judge.column, str) else judge.column[criterion]


def readings(project: Project) -> Iterator[Reading]:
    for judge in project.judges.values():
        if not isinstance(judge, ColumnJudge):
            continue
        for criterion in project.criteria_of(judge):
            columns = [_first_column(judge, criterion.id), *judge.repeats]
            for trial, column in enumerate(columns):
                yield Reading(judge, criterion.id, criterion.scale, trial, column)
            if judge.swapped:
                yield Reading(judge, criterion.id, criterion.scale, len(columns), judge.swapped, swapped=True)
