"""A labelling packet and what comes back on it. A packet can hold nothing that would unblind a labeller."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from requal.config.rubric import Criterion
from requal.content import Content

Purpose = Literal["label", "adjudication", "review"]


@dataclass(frozen=True)
class Opinion:
    """An earlier answer: a labeller's, for adjudication, or a judge's, for review."""

    who: str
    label: str
    reason: str = ""
    saw_swapped: bool | None = None
    """Whether they were shown a pair's B as A, and None if that is not known. `label` is in the pair's own order."""


@dataclass(frozen=True)
class Entry:
    """One question about one item. `content` is cut to the criterion's fields, and a pair is in the order shown."""

    token: str
    criterion: str
    content: Content
    claim: str | None = None
    """The text of the one claim to label."""
    opinions: tuple[Opinion, ...] = ()


@dataclass(frozen=True)
class LabelPacket:
    name: str
    """Safe as a file name."""
    annotator: str
    purpose: Purpose
    codebook: tuple[Criterion, ...]
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Answer:
    """A returned entry. `label` is the word as it was typed, and None for a blank."""

    row: int
    token: str
    label: str | None
    notes: str | None = None
    annotator: str | None = None
    labelled_at: datetime | None = None
    blind: bool = True
    question: str | None = field(default=None, compare=False)
    """As the form showed it, where the form keeps it."""


@dataclass(frozen=True)
class ReturnedPacket:
    answers: list[Answer]
    blanks: list[Answer]
    """A blank with a time was cleared at that time."""
    omits_blanks: bool = False
    """Whether an entry that the file lacks is a blank. From a spreadsheet, people may delete rows."""
