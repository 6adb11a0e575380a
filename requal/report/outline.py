"""What of an audit fits on the page, in the order in which it is shown, and what was left out."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain, zip_longest
from typing import Any, TypeVar

from requal.records.audit import Audit, JudgeSummary, RunAudit
from requal.records.base import Measure
from requal.records.decisions import Result
from requal.records.grants import Standing
from requal.wording import slice_name

Listed = TypeVar("Listed")


@dataclass(frozen=True)
class Room:
    """The most of each that is shown."""

    judges: int = 48
    """Over all criteria."""
    slices: int = 40
    grants: int = 400
    rows: int = 40
    """In any other table."""
    disagreements: int = 1000
    listed_characters: int = 1_600_000
    """In all the disagreements together."""
    characters: int = 2000

    def halved(self) -> "Room":
        return Room(**{name: max(200 if name == "characters" else 1, most // 2) for name, most in asdict(self).items()})


@dataclass
class JudgeOutline:
    """One judge on one criterion."""

    answer: JudgeSummary
    pooled: Result
    slices: dict[str, Result] = field(default_factory=dict)
    grants: list[Standing] = field(default_factory=list)
    """Those of this version over all items, the highest role first."""

    @property
    def judge(self) -> str:
        return self.pooled.judge


@dataclass
class SliceGroup:
    """One criterion's judges, the best first."""

    criterion: str
    entries: list[JudgeOutline]
    slices: list[str]
    """The names of the slices shown."""
    all_slices: int

    @property
    def pass_at(self) -> int | None:
        return self.entries[0].pooled.pass_at

    @property
    def pairwise(self) -> bool:
        return self.entries[0].pooled.design == "pairwise"


class Outline:
    def __init__(self, audit: Audit, room: Room) -> None:
        self.audit, self.room = audit, room
        self.left_out: list[str] = []
        by_criterion: dict[str, list[JudgeOutline]] = {}
        for entry in entries(audit):
            by_criterion.setdefault(entry.pooled.criterion, []).append(entry)
        kept = self.first(in_turn(by_criterion.values()), room.judges, "pairs of judge and criterion")
        self._places = {(entry.judge, entry.pooled.criterion): place for place, entry in enumerate(kept)}
        self.groups = [
            self._group(criterion, shown)
            for criterion in by_criterion
            if (shown := [entry for entry in kept if entry.pooled.criterion == criterion])
        ]

    def first(self, things: Sequence[Listed], most: int, what: str) -> Sequence[Listed]:
        """At most `most` of them. A cut is noted, to be listed under Provenance."""
        if len(things) > most:
            self.left_out.append(f"{len(things) - most:,} of {len(things):,} {what}")
        return things[:most]

    def of(self, records: Iterable[Any], group: SliceGroup) -> list[Any]:
        """The records that are about this criterion's shown judges, in the judges' order."""
        shown = [r for r in records if r.criterion == group.criterion and (r.judge, r.criterion) in self._places]
        return sorted(shown, key=lambda record: self._places[record.judge, record.criterion])

    def _group(self, criterion: str, shown: list[JudgeOutline]) -> SliceGroup:
        names = list(dict.fromkeys(name for entry in shown for name in entry.slices))
        if len(names) > self.room.slices:
            names = list(dict.fromkeys(in_turn(weakest_first(entry) for entry in shown)))
            names[: self.room.slices] = sorted(
                names[: self.room.slices],
                key=lambda name: -max(shortfall(e.slices[name], e.pooled) for e in shown if name in e.slices),
            )
        return SliceGroup(
            criterion, shown, list(self.first(names, self.room.slices, f"slices of {criterion}")), len(names)
        )


def entries(audit: Audit) -> list[JudgeOutline]:
    """Each judge that has an answer, with its results."""
    pooled = {(result.judge, result.criterion): result for result in audit.results if not result.slice}
    outlines = {(a.judge, a.criterion): JudgeOutline(a, pooled[a.judge, a.criterion]) for a in audit.answers}
    for result in audit.results:
        if result.slice and (entry := outlines.get((result.judge, result.criterion))):
            entry.slices[slice_name(result.slice)] = result
    for grant in sorted(audit.grants if isinstance(audit, RunAudit) else [], key=lambda grant: -grant.rank):
        entry = outlines.get((grant.judge, grant.criterion))
        if entry and not grant.slice and grant.judge_version == entry.pooled.judge_version:
            entry.grants.append(grant)
    return list(outlines.values())


def widest_first(grants: Iterable[Standing]) -> list[Standing]:
    return sorted(grants, key=lambda grant: (len(grant.slice), grant.state == "live", -grant.rank))


def main_name(result: Result) -> str:
    """The measure that stands for a result. A preference has no false passes."""
    return "agreement" if result.design == "pairwise" else "false_pass"


def gated(result: Result, name: str) -> Measure:
    """The measure that a limit applies to: for ratings, agreement and kappa are those at the pass mark."""
    measure: Measure = getattr(result, f"{name}_at_threshold", None) or getattr(result, name)
    return measure


def status(result: Result, name: str) -> str | None:
    """Where a measure stands against the first role's limit on it, as it was decided."""
    requirements = (
        part for decision in result.decisions.values() for part in decision.requirements if part.name == name
    )
    return next((part.status for part in requirements), None)


def has_failed(part: Result) -> bool:
    """On either of the two measures by which a slice can cost the whole judge a role."""
    return "failed" in (status(part, "false_pass"), status(part, "agreement"))


def shortfall(part: Result, pooled: Result) -> float:
    """How much worse than the whole a slice surely is, on false passes or on agreement."""
    gaps = [-1.0]
    if part.false_pass.lower is not None and pooled.false_pass.value is not None:
        gaps.append(part.false_pass.lower - pooled.false_pass.value)
    own, overall = gated(part, "agreement").upper, gated(pooled, "agreement").value
    if own is not None and overall is not None:
        gaps.append(overall - own)
    return max(gaps)


def weakest_first(entry: JudgeOutline) -> list[str]:
    """Its slices' names. In turn: the most surely weak, the most false passes, and the least agreement."""
    parts = entry.slices
    surely = sorted(parts, key=lambda name: (not has_failed(parts[name]), -shortfall(parts[name], entry.pooled)))
    passing = {name: rate for name, part in parts.items() if (rate := part.false_pass.value)}
    agreeing = {name: rate for name, part in parts.items() if (rate := gated(part, "agreement").value) is not None}
    orders = (surely, sorted(passing, key=lambda name: -passing[name]), sorted(agreeing, key=agreeing.__getitem__))
    return list(dict.fromkeys(in_turn(orders)))


def in_turn(lists: Iterable[Sequence[Listed]]) -> list[Listed]:
    """The first of each list, then the second of each, so that a cut leaves each its best."""
    return [thing for thing in chain.from_iterable(zip_longest(*lists)) if thing is not None]
