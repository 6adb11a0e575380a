"""The labelled development items, and what judges said of them. This is all that a search can see of the store."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from requal.config.judges import Band
from requal.config.rubric import Criterion
from requal.config.settings import Settings
from requal.errors import Interrupted
from requal.grading.freezing import shown_examples
from requal.grading.grading import Grading
from requal.judges.jobs import Judgment
from requal.judges.thresholds import thresholds_for
from requal.measures.evidence import Subject
from requal.measures.ladder import define_asked
from requal.measures.stored import stored_evidence
from requal.measures.thresholds import bands_for
from requal.records.lock import Thresholds
from requal.records.tuning import LabelCount
from requal.scale import ABSTAIN, Scale
from requal.stats.tally import Floats, Integers, Mask, Tally
from requal.wording import counted

Strings = NDArray[np.object_]
Selection = Mask | Integers


def _columns(table: Any) -> dict[str, Any]:
    return {each.name: value for each in fields(table) if isinstance(value := getattr(table, each.name), np.ndarray)}


def _taken(table: Any, rows: Selection) -> dict[str, Any]:
    return {name: column[rows] for name, column in _columns(table).items()}


def _joined(first: Any, second: Any) -> dict[str, Any]:
    return {name: np.concatenate((column, getattr(second, name))) for name, column in _columns(first).items()}


@dataclass(frozen=True)
class Answers:
    """One judge's, with an entry for each case. What is unknown is NaN."""

    outcome: Integers
    """A position on the scale."""
    score: Floats
    """NaN where no thresholds could decide, as the judge itself abstained or erred."""
    calls: Floats
    price: Floats
    rationale: Strings

    @classmethod
    def of(cls, judgments: Sequence[Judgment], scale: Scale) -> Self:
        numbers = np.array([(j.score, j.calls, j.cost if j.calls else 0) for j in judgments], dtype=float)
        outcome = np.array([scale.outcomes.index(j.verdict) for j in judgments], dtype=np.int64)
        reasons = np.array([j.error or j.rationale or "" for j in judgments], dtype=object)
        score, calls, price = numbers.reshape(-1, 3).T
        return cls(outcome, score, calls, price, reasons)

    def take(self, rows: Selection) -> Self:
        return replace(self, **_taken(self, rows))

    def banded(self, low: float | Floats, high: float | Floats, scale: Scale, *, anew: bool = False) -> Self:
        """Its decisions made by score. `anew` replaces its own thresholds, so it decides what they left open too."""
        by_score = np.where(self.score < low, 0, np.where(self.score >= high, 1, scale.outcomes.index(ABSTAIN)))
        among = (self.outcome < len(scale.decisions)) | (anew & np.isfinite(self.score))
        return replace(self, outcome=np.where(among, by_score, self.outcome))


@dataclass(frozen=True)
class Cases:
    criterion: Criterion
    max_weight: float
    revision: Strings
    id: Strings
    name: Strings
    """As `examples` lists an item."""
    cluster: Integers
    weight: Floats
    high_risk: Mask
    label: Integers
    notes: Strings
    length: Integers
    held_out: Mask
    answers: Mapping[str, Answers] = field(default_factory=dict)
    """By judge, for those that are graded already."""

    def __len__(self) -> int:
        return len(self.label)

    def take(self, rows: Selection) -> Self:
        return replace(self, **_taken(self, rows), answers={j: each.take(rows) for j, each in self.answers.items()})

    def __add__(self, other: Self) -> Self:
        answers = {judge: Answers(**_joined(own, other.answers[judge])) for judge, own in self.answers.items()}
        return replace(self, **_joined(self, other), answers=answers)

    @property
    def scale(self) -> Scale:
        return self.criterion.scale

    @cached_property
    def failure(self) -> Mask:
        return self.label < len(self.scale.failing)

    def tally(self, outcome: Integers) -> Tally:
        unit, clusters = self._units
        return Tally(unit, self.label, outcome, np.ones(len(self)), self.weight, np.ones(clusters), self.max_weight)

    @cached_property
    def _units(self) -> tuple[Integers, int]:
        distinct, unit = np.unique(self.cluster, return_inverse=True)
        return unit, len(distinct)


def _by_risk(
    usual: Band | Thresholds | None, risky: Band | Thresholds | None, high_risk: Mask
) -> tuple[Floats, Floats]:
    """Each case's `fail_below` and `pass_from`. With no thresholds, no score lies between them."""
    bands = np.array([(band.fail_below, band.pass_from) if band else (0, 0) for band in (usual, risky or usual)])
    low, high = bands[high_risk.astype(int)].T
    return low, high


def refitted(cases: Cases, judge: str, settings: Settings) -> Cases:
    """`thresholds: auto` were chosen on both halves, which flatters the judge. Choose them on the searched one."""
    answers = cases.answers[judge]
    if not (used := ~cases.held_out & np.isfinite(answers.score)).any():
        return cases
    bands = bands_for(answers.score[used], ~cases.failure[used], cases.weight[used], cases.high_risk[used], settings)
    low, high = _by_risk(bands["default"], bands.get("high_risk"), cases.high_risk)
    return replace(cases, answers={**cases.answers, judge: answers.banded(low, high, cases.scale, anew=True)})


class Development:
    """The development split, with the verdicts of these judges. Items that any of them was shown are left out."""

    def __init__(self, grading: Grading, judges: Collection[str]) -> None:
        self._grading, space = grading, grading.space
        shown = {revision for name in judges for revision in shown_examples(space, space.project.judge(name))}
        self._evidence = stored_evidence(grading, "development", judges=judges, left_out=shown)
        self._judges = judges

    def cases(self, criterion: Criterion, asked_of: str | None = None) -> Cases:
        """With `asked_of`, only those that this judge was meant to grade."""
        db, project = self._evidence.db, self._grading.space.project
        db.build("tuning/development_cases", criterion=criterion.id, seed=project.settings.seed)
        columns = db.connection.table("development_cases").order("place").fetchnumpy()
        answers, was_asked = {}, np.ones(len(columns["place"]), dtype=bool)
        for judge in (name for name in self._judges if criterion in project.criteria_of(project.judge(name))):
            define_asked(self._evidence, project, Subject(judge, criterion.id))
            rows = db.arrays("tuning/development_verdicts", judge=judge, criterion=criterion.id)
            if ungraded := int(rows["ungraded"].sum()):
                why = self._grading.why_ungraded(judge, "development")
                raise Interrupted(f"{counted(ungraded, 'call')} did not get through.\nTune again to resume.", why)
            low, high = self._band(judge, criterion, columns["high_risk"])
            left_open = (rows["score"] >= low) & (rows["score"] < high)
            left_open &= rows["outcome"] == criterion.scale.outcomes.index(ABSTAIN)
            rows["score"] = np.where(
                (rows["outcome"] < len(criterion.scale.decisions)) | left_open, rows["score"], np.nan
            )
            answers[judge] = Answers(**{each.name: rows[each.name] for each in fields(Answers)})
            was_asked = rows["was_asked"] if judge == asked_of else was_asked
        own: dict[str, Any] = {each.name: columns[each.name] for each in fields(Cases) if each.name in columns}
        return Cases(criterion, self.frame(criterion)["max_weight"], **own, answers=answers).take(was_asked)

    def _band(self, judge: str, criterion: Criterion, high_risk: Mask) -> tuple[Floats, Floats]:
        space = self._grading.space
        usual, risky = (thresholds_for(space.project.judge(judge), criterion, space.lock, is_) for is_ in (False, True))
        return _by_risk(usual, risky, high_risk)

    def frame(self, criterion: Criterion) -> dict[str, Any]:
        return self._evidence.db.first("tuning/development_frame", criterion=criterion.id)

    def count(self, cases: Cases) -> LabelCount:
        return LabelCount(
            labels=len(cases),
            failures=None if cases.scale.design == "pairwise" else int(cases.failure.sum()),
            held_out=int(cases.held_out.sum()),
            unlabelled=self.frame(cases.criterion)["n_unlabelled"],
        )
