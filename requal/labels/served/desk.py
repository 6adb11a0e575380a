"""Dealing a sample a few entries at a time, and taking the answers. Every change is in the journal before it counts.

Items go out in the sample's random order, and one that comes back unanswered goes out again first. So whenever people
stop, what they have labelled is the start of that order, less the few entries that each still holds.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby, takewhile
from typing import Any

from requal.clock import in_utc
from requal.config.sources import LabelKind
from requal.errors import InputError, quoted
from requal.labels.assignment import Question, assignment, by_claim, entry_for
from requal.labels.packet import Entry, Purpose
from requal.labels.served.journal import Happening, Journal
from requal.labels.served.seats import AskedOf, Seat, Seats, Slot
from requal.labels.served.work import Workload
from requal.labels.settling import Doubt
from requal.scale import normal, unswap
from requal.store.store import stored_time

HAND = 5
MOST_ADJUDICATORS = 2
"""An item that nobody can label must not go round the team until someone guesses."""
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Team:
    annotators: tuple[str, ...]
    adjudicators: tuple[str, ...]
    """They get only doubtful items."""
    kind: LabelKind
    overlap: float
    absent_after: timedelta

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.annotators, *self.adjudicators)


@dataclass(frozen=True)
class SentAnswer:
    """An answer as the page sends it. `word` is empty to clear, and `id` is the same on each retry."""

    id: str
    token: str
    word: str
    notes: str = ""
    stated_at: datetime | None = None


class NotYours(InputError):
    """The entry is not this person's to answer."""


class Desk:
    """It is used from one thread."""

    def __init__(self, team: Team, work: Workload, journal: Journal, history: Iterable[Mapping[str, Any]]) -> None:
        self.team, self.seats, self._journal = team, Seats(), journal
        self.is_paused = False
        self.changes = 0
        """Grows with each answer or skip."""
        self._clock = stored_time(in_utc(None))
        self._started: dict[tuple[AskedOf, str | None], Question] = {}
        self._twice: dict[str, bool] = {}
        self._changed_in: dict[AskedOf, int] = {}
        self._begun = self._begun_twice = 0
        self._labellers = {self.seats.of(name) for name in team.annotators}
        for line in history:
            self._apply(line)
        self.update(work, self.changes)

    def update(self, work: Workload, changes: int) -> None:
        """Go by `work`, which was read from the tables once the journal held so many `changes`."""
        self.work, self._place = work, 0
        self._versions = {name: criterion.version for name, criterion in work.project.criteria.items()}
        self._changed_in = {subject: change for subject, change in self._changed_in.items() if change > changes}
        self._in_doubt = {question.key: question for doubt in work.doubts for question in doubt.questions}
        self._started = {key: question for key, question in self._started.items() if self._is_open(*key, question)}

    def hand(self, name: str) -> list[Slot]:
        """What this person is to answer now, topped up."""
        seat = self.seats.of(name)
        seat.last_seen = self._now()
        self._record([self._line("recalled", slot) for slot in seat.hand.values() if self._is_void(slot)])
        offers = self._offers(seat)
        while len(seat.hand) < HAND and (offer := next(offers, None)):
            self._deal(seat, *offer)
        for slot in seat.hand.values():
            if slot.is_ruling:
                slot.question = self._in_doubt.get(slot.question.key, slot.question)
        return list(seat.hand.values())

    def entry(self, slot: Slot) -> Entry:
        return entry_for(self.work.project, slot.row, slot.question, self.work.contents)

    def answer(self, name: str, given: SentAnswer) -> None:
        """As in a packet, the blank entries before it are skipped."""
        seat = self.seats.of(name)
        slot = seat.slots.get(given.token)
        if slot is None or not self._may_answer(slot):
            raise NotYours("This item is not yours to label any more.")
        stated_at = given.stated_at and stored_time(given.stated_at)
        is_older = bool(slot.label and stated_at and slot.stated_at and stated_at < slot.stated_at)
        if given.id in slot.answer_ids or is_older or not (given.word or slot.is_seen):
            return
        label = self._label(slot, given.word) if given.word else None
        # A page that was open when an entry was recalled may have it in its old place.
        in_turn = slot.is_held and not slot.is_seen and not slot.was_recalled
        before = takewhile(lambda other: other is not slot, seat.hand.values()) if in_turn else ()
        lines = [self._line("skipped", other) for other in before if not other.is_seen]
        said = {"label": label, "notes": given.notes.strip() or None, "kind": self.team.kind}
        self._record([*lines, self._line("answered", slot) | said | {"answer_id": given.id, "stated_at": stated_at}])

    def left(self) -> int:
        """Roughly, the answers that the sample still needs."""
        waiting = self.work.waiting
        while self._place < len(waiting) and not self._unstarted(*waiting[self._place]):
            self._place += 1
        share = self.team.overlap if len(self._labellers) > 1 else 0
        return round((len(waiting) - self._place) * (1 + share)) + len(self._started)

    def has_work(self) -> bool:
        """Whether anyone on the team has, or could be dealt, anything."""
        seats = [self.seats.of(name) for name in self.team.names]
        return (
            any(not self._is_void(slot) for seat in seats for slot in seat.hand.values())
            or any(self._unstarted(*row) for row in self.work.waiting)
            or any(self._needs_label(seat, question) for seat in self._labellers for question in self._started.values())
            or len(self.work.doubts) > self.stuck()
        )

    def stuck(self) -> int:
        """The doubtful items that nobody on the team may rule on."""
        seats = [self.seats.of(name) for name in self.team.names]
        return sum(not any(self._may_rule(seat, doubt) for seat in seats) for doubt in self.work.doubts)

    def is_present(self, seat: Seat) -> bool:
        return seat.last_seen is not None and stored_time(in_utc(None)) - seat.last_seen < self.team.absent_after

    def _offers(self, seat: Seat) -> Iterator[tuple[Purpose, list[Question]]]:
        """An item at a time: first those that are begun, then doubtful ones, then new ones."""
        if seat in self._labellers:
            for _, questions in groupby(list(self._started.values()), key=lambda question: question.revision):
                yield "label", [question for question in questions if self._needs_label(seat, question)]
        for doubt in self.work.doubts:
            if self._may_rule(seat, doubt) and self._is_ready(self._subject(doubt.questions[0])):
                yield "adjudication", doubt.questions
        while seat in self._labellers and not self.is_paused and self._place < len(self.work.waiting):
            yield "label", [question for question in self._start_item() if self._needs_label(seat, question)]

    def _start_item(self) -> list[Question]:
        waiting, questions = self.work.waiting, []
        revision = waiting[self._place][1]
        while self._place < len(waiting) and waiting[self._place][1] == revision:
            questions += self._unstarted(*waiting[self._place])
            self._place += 1
        if questions and revision not in self._twice:
            self._begun += 1
            is_due = self._begun_twice + 0.5 <= self.team.overlap * self._begun
            self._twice[revision] = is_due and len(self._labellers) > 1
            self._begun_twice += self._twice[revision]
        self._started |= {(self._subject(question), question.claim): question for question in questions}
        return questions

    def _unstarted(self, item: str, revision: str, criterion: str) -> list[Question]:
        questions = by_claim(self.work.project, Question(item, revision, criterion), self.work.contents)
        subject = self._subject(questions[0])
        return [q for q in questions if (subject, q.claim) not in self._started and not self._n_seen(subject, q.claim)]

    def _deal(self, seat: Seat, purpose: Purpose, questions: Sequence[Question]) -> None:
        lines: list[dict[str, Any]] = []
        packet = f"served-{purpose}-{normal(seat.name)}"
        for question in questions:
            held = [slot for slot in self._on(self._subject(question), question.claim) if slot.is_held]
            lines += (self._line("recalled", slot) for slot in held if not self.is_present(slot.seat))
            row = assignment(self.work.project, question, purpose, packet, seat.name)
            lines.append(
                row | {"event": "dealt", "recorded_at": self._now(), "twice": self._twice.get(row["revision"])}
            )
        self._record(lines)

    def _needs_label(self, seat: Seat, question: Question) -> bool:
        subject = self._subject(question)
        # Whoever was dealt a ruling has seen the other answers.
        if any(slot.is_ruling and (slot.seat is seat or self._is_taken(slot)) for slot in self.seats.on(subject)):
            return False
        taken = [slot for slot in self._on(subject, question.claim) if not slot.is_ruling and self._is_taken(slot)]
        return len(taken) < self._target(subject) and all(slot.seat is not seat for slot in taken)

    def _may_rule(self, seat: Seat, doubt: Doubt) -> bool:
        if normal(seat.name) in doubt.seen_by | doubt.gave_up:
            return False
        slots = self.seats.on(self._subject(doubt.questions[0]))
        claims = {question.claim for question in doubt.questions}
        gave_up = {s.seat for s in slots if s.is_ruling and s.is_seen and not s.is_held and s.row["claim"] in claims}
        has_labelled = any(slot.seat is seat and not slot.is_ruling and slot.is_seen for slot in slots)
        return not has_labelled and seat not in gave_up and len(gave_up) < MOST_ADJUDICATORS

    def _is_ready(self, subject: AskedOf) -> bool:
        """Whether the tables have all its answers, and no other is on the way."""
        is_out = any(slot.is_held and self.is_present(slot.seat) for slot in self.seats.on(subject))
        return not is_out and subject not in self._changed_in

    def _may_answer(self, slot: Slot) -> bool:
        if slot.row["criterion"] not in self._versions:
            return False
        if slot.is_ruling:
            return slot.is_held or slot.is_seen
        return not any(other.is_ruling and other.seat is slot.seat for other in self.seats.on(slot.subject))

    def _label(self, slot: Slot, word: str) -> str:
        label = self.work.project.criteria[slot.row["criterion"]].scale.read(word)
        if label is None:
            raise InputError(f"{quoted(word)} is not one of this question's labels.")
        return unswap(label) if slot.row["order_shown"] == "BA" else label

    def _is_void(self, slot: Slot) -> bool:
        is_settled = slot.is_ruling and not slot.is_seen and slot.question.key not in self._in_doubt
        return is_settled or not self._is_current(slot.subject)

    def _is_open(self, subject: AskedOf, claim: str | None, question: Question) -> bool:
        """Whether it lacks a second answer, or a first that did not come by some other way."""
        if not self._is_current(subject) or any(slot.is_ruling and slot.label for slot in self._on(subject, claim)):
            return False
        is_unlabelled = (question.item, question.revision, question.criterion) in self.work.unlabelled
        return is_unlabelled or self._n_seen(subject, claim) > 0

    def _is_current(self, subject: AskedOf) -> bool:
        revision, criterion, version = subject
        return revision in self.work.contents and self._versions.get(criterion) == version

    def _is_taken(self, slot: Slot) -> bool:
        return slot.is_seen or (slot.is_held and self.is_present(slot.seat))

    def _n_seen(self, subject: AskedOf, claim: str | None) -> int:
        return sum(slot.is_seen and not slot.is_ruling for slot in self._on(subject, claim))

    def _on(self, subject: AskedOf, claim: str | None) -> list[Slot]:
        return [slot for slot in self.seats.on(subject) if slot.row["claim"] == claim]

    def _target(self, subject: AskedOf) -> int:
        return 2 if self._twice.get(subject[0]) else 1

    def _subject(self, question: Question) -> AskedOf:
        return question.revision, question.criterion, self._versions[question.criterion]

    def _now(self) -> datetime:
        """It never repeats or goes back, so the order of the lines is the order of their times."""
        self._clock = max(self._clock + _TICK, stored_time(in_utc(None)))
        return self._clock

    def _line(self, event: Happening, slot: Slot) -> dict[str, Any]:
        return slot.row | {"event": event, "recorded_at": self._now()}

    def _record(self, lines: Sequence[Mapping[str, Any]]) -> None:
        if lines:
            self._journal.write(lines)
        for line in lines:
            self._apply(line)

    def _apply(self, line: Mapping[str, Any]) -> None:
        slot = self.seats.apply(line)
        self._clock = max(self._clock, line["recorded_at"])
        subject, claim = slot.subject, slot.row["claim"]
        if line["event"] in ("answered", "skipped"):
            self.changes += 1
            self._changed_in[subject] = self.changes
            if self._n_seen(subject, claim) >= self._target(subject):
                self._started.pop((subject, claim), None)
        elif line["event"] == "dealt" and not slot.is_ruling:
            self._twice[slot.row["revision"]] = bool(line["twice"])
            self._started.setdefault((subject, claim), slot.question)
