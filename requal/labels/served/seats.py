"""Who has been dealt what, and what they did with it. It is all rebuilt from the journal's lines."""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from requal.labels.assignment import Question
from requal.labels.served.journal import ASSIGNED
from requal.scale import normal

AskedOf = tuple[str, str, str]
"""A revision, a criterion and its codebook's version."""
TIMED_ANSWERS = 50


@dataclass(eq=False)
class Seat:
    """One person."""

    name: str
    slots: dict[str, "Slot"] = field(default_factory=dict)
    """All that they were ever dealt, by token."""
    hand: dict[str, "Slot"] = field(default_factory=dict)
    """What waits for their answer, in order."""
    labelled: int = 0
    skipped: int = 0
    last_seen: datetime | None = None
    answer_times: deque[datetime] = field(default_factory=lambda: deque(maxlen=TIMED_ANSWERS))


@dataclass(eq=False, slots=True)
class Slot:
    """One question for one person. `row` is its row of `assignments`."""

    seat: Seat
    row: dict[str, Any]
    question: Question
    label: str | None = None
    is_seen: bool = False
    """Whether it was answered or skipped, even if the answer has been cleared since."""
    was_recalled: bool = False
    stated_at: datetime | None = None
    answer_ids: tuple[str, ...] = ()

    @property
    def is_held(self) -> bool:
        return self.row["token"] in self.seat.hand

    @property
    def is_ruling(self) -> bool:
        return bool(self.row["purpose"] == "adjudication")

    @property
    def subject(self) -> AskedOf:
        return self.row["revision"], self.row["criterion"], self.row["criterion_version"]


class Seats:
    def __init__(self) -> None:
        self._by_name: dict[str, Seat] = {}
        self._by_subject: defaultdict[AskedOf, list[Slot]] = defaultdict(list)

    def of(self, name: str) -> Seat:
        """ "Ada" and "ada" are one person."""
        if (key := normal(name)) not in self._by_name:
            self._by_name[key] = Seat(name)
        return self._by_name[key]

    def all(self) -> list[Seat]:
        return list(self._by_name.values())

    def on(self, subject: AskedOf) -> list[Slot]:
        return self._by_subject.get(subject, [])

    def apply(self, line: Mapping[str, Any]) -> Slot:
        seat, token, event = self.of(line["annotator"]), line["token"], line["event"]
        slot = seat.slots.get(token) or self._new_slot(seat, line)
        seat.hand.pop(token, None)
        if event == "recalled":
            slot.was_recalled = True
            return slot
        seat.last_seen = line["recorded_at"]
        if event == "dealt":
            seat.hand[token] = slot
        elif event == "skipped":
            slot.is_seen = True
            seat.skipped += 1
        else:
            if not slot.is_seen:
                seat.answer_times.append(line["recorded_at"])
            seat.labelled += (line["label"] is not None) - (slot.label is not None)
            slot.label, slot.is_seen, slot.stated_at = line["label"], True, line["stated_at"]
            slot.answer_ids += (line["answer_id"],)
            if slot.label is None:
                seat.hand = {token: slot} | seat.hand
        return slot

    def _new_slot(self, seat: Seat, line: Mapping[str, Any]) -> Slot:
        row = {name: line[name] for name in (*ASSIGNED, "claim", "rubric_version", "order_shown")}
        slot = seat.slots[row["token"]] = Slot(seat, row, Question.from_row(row))
        self._by_subject[slot.subject].append(slot)
        return slot
