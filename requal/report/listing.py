"""The disagreements that the page lists, and how many there are in all."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from requal.records.figures import Disagreement, DisagreementKind, Slice
from requal.report.outline import JudgeOutline, Outline, in_turn, weakest_first
from requal.slices import BLANK

KINDS: dict[DisagreementKind, str] = {
    "false_pass": "false pass",
    "false_block": "false block",
    "differs": "other answer",
    "abstained": "abstained",
    "error": "error",
}
_SAVED_KINDS: dict[str, DisagreementKind] = {"pass": "false_pass", "fail": "false_block", "abstain": "abstained"}


@dataclass(frozen=True)
class ListedCase:
    item: Disagreement
    kind: DisagreementKind
    slices: list[int]
    """The slices that it lies in, by their places in `Listing.slices`."""

    @property
    def characters(self) -> int:
        return sum(len(text) for text in vars(self.item).values() if isinstance(text, str))


class Listing:
    """Each judge and kind gets an equal share of the room, in which each slice gets a case before any gets two."""

    def __init__(self, page: Outline) -> None:
        self._entries = [entry for group in page.groups for entry in group.entries]
        self.slices = list(dict.fromkeys(name for group in page.groups for name in group.slices))
        self._places = {name: place for place, name in enumerate(self.slices)}
        by_judge: dict[tuple[str, str], list[Disagreement]] = {}
        for item in page.audit.disagreements:
            by_judge.setdefault((item.judge, item.criterion), []).append(item)
        shares = [
            share
            for entry in self._entries
            for share in self._shares(entry, by_judge.get((entry.judge, entry.pooled.criterion), []))
        ]
        cases = in_turn(needed for needed, _ in shares) + in_turn(rest for _, rest in shares)
        most, spare = 0, page.room.listed_characters
        while most < min(len(cases), page.room.disagreements) and spare > 0:
            most, spare = most + 1, spare - cases[most].characters
        self.cases = page.first(cases, most, "listed disagreements")
        self.listed = Counter((case.item.judge, case.item.criterion, case.kind) for case in self.cases)
        present = {kind for entry in self._entries for kind in entry.pooled.differing} | {c.kind for c in self.cases}
        self.kinds = {kind: name for kind, name in KINDS.items() if kind in present}

    def index(self) -> dict[str, Any]:
        """For the script. A count is of a judge, a criterion, a slice (-1 for all items) and a kind."""
        subjects = [[entry.judge, entry.pooled.criterion] for entry in self._entries]
        counts = [
            [subject, self._places.get(name, -1), kind, count.items, count.sealed]
            for subject, entry in enumerate(self._entries)
            for name, result in {"": entry.pooled, **entry.slices}.items()
            if not name or name in self._places
            for kind, count in result.differing.items()
        ]
        return {"subjects": subjects, "slices": self.slices, "kinds": self.kinds, "counts": counts}

    def _shares(
        self, entry: JudgeOutline, items: list[Disagreement]
    ) -> Iterable[tuple[list[ListedCase], list[ListedCase]]]:
        """For each kind, the cases that give every slice one, the weakest slice first, and then the rest."""
        names = [name for name in weakest_first(entry) if name in self._places]
        parts = {self._places[name]: _values(entry.slices[name].slice) for name in names}
        by_kind: dict[str, list[ListedCase]] = {}
        for item in items:
            values = _values(item.slice | {"system": item.system or BLANK})
            case = ListedCase(item, _kind(item), [place for place, part in parts.items() if part <= values])
            by_kind.setdefault(case.kind, []).append(case)
        for cases in by_kind.values():
            firsts = {place: number for number, case in reversed(list(enumerate(cases))) for place in case.slices}
            needed = dict.fromkeys([firsts[place] for place in parts if place in firsts] or [0])
            yield [cases[number] for number in needed], [case for n, case in enumerate(cases) if n not in needed]


def _values(part: Slice) -> frozenset[tuple[str, str]]:
    """Slices ignore the letter case of their values, but for a system's."""
    return frozenset((name, value if name == "system" else value.casefold()) for name, value in part.items())


def _kind(item: Disagreement) -> DisagreementKind:
    return item.kind or ("error" if item.verdict == "error" else _SAVED_KINDS.get(item.verdict, "differs"))
