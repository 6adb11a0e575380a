"""The verdicts that a source holds for its `column` judges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa

from requal.config.judges import ColumnJudge
from requal.config.project import Project
from requal.config.sources import Source
from requal.hashing import digest
from requal.ingest.checks import read_orders, read_scores
from requal.ingest.words import as_number, mapped, read_words, verdict_of
from requal.scale import Scale

PARTS = ("verdict", "score", "rationale", "order")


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
        return f"recorded_{digest(self.judge.name, self.criterion, self.trial)}_{part}"

    @property
    def columns(self) -> dict[str, str]:
        """The source's column for each part that it has."""
        parts = {"verdict": self.column, "order": self.judge.order}
        if self.trial == 0:
            parts |= {"score": self.judge.score, "rationale": self.judge.rationale}
        return {self.name(part): column for part, column in parts.items() if column}

    def read(self, table: pa.Table, source: Source, file: Path) -> dict[str, pa.Array]:
        verdict, score, rationale, order = (self.name(part) for part in PARTS)
        read = partial(verdict_of, scale=self.scale, values=source.values | self.judge.values)
        how = ', or map it under the judge\'s "values"'
        found = {
            verdict: read_words(table, verdict, read, self.scale, file=file, column=self.column, how=how),
            score: pa.nulls(len(table), pa.float64()),
            rationale: table[rationale] if rationale in self.columns else pa.nulls(len(table), pa.string()),
            order: pa.nulls(len(table), pa.string()),
        }
        if self.scale.design == "ordinal":
            found[score] = mapped(table[verdict], as_number, pa.float64())
        elif score in self.columns:
            found[score] = read_scores(table, score, file, self.columns[score])
        if order in self.columns and table[verdict].null_count < len(table):
            found[order] = read_orders(table, order, file, self.columns[order])
        return found


def readings(project: Project) -> Iterator[Reading]:
    for judge in project.judges.values():
        if not isinstance(judge, ColumnJudge):
            continue
        for criterion in project.criteria_of(judge):
            first = judge.column if isinstance(judge.column, str) else judge.column[criterion.id]
            columns = [first, *judge.repeats]
            for trial, column in enumerate(columns):
                yield Reading(judge, criterion.id, criterion.scale, trial, column)
            if judge.swapped:
                yield Reading(judge, criterion.id, criterion.scale, len(columns), judge.swapped, swapped=True)
