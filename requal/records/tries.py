"""What `requal try` finds on the development split."""

from typing import Any, Literal

from requal.records.base import Measure, Record
from requal.records.figures import Slice

ErrorKind = Literal["false_pass", "wrong_preference", "false_block", "unreadable", "abstention", "wrong_level"]
"""The gravest first. A wrong level is on the label's side of the pass mark."""
GainFinding = Literal["better", "worse", "unclear", "same", "too_few_decided"]


class Change(Record):
    criterion: str
    id: str
    system: str | None
    label: str
    before: str
    after: str
    judge: str = ""


class KindCount(Record):
    kind: ErrorKind
    items: int
    cost: float
    """Its part of the judge's expected cost."""


class ErrorGroup(Record):
    """Items on which one kind of error is more common than on the others, by more than chance."""

    kind: ErrorKind
    by: Literal["slice", "length", "order", "notes"]
    shared: str
    """What they have in common, in words that can follow "items"."""
    inside: Measure
    outside: Measure
    ids: list[str]
    """Of the errors."""


class JudgeErrors(Record):
    judge: str
    criterion: str
    items: int
    cost: Measure
    """For an average item of the split, under the project's `costs`."""
    kinds: list[KindCount]
    groups: list[ErrorGroup]
    not_given: list[str] = []
    """The fields that the criterion allows and the items have, which its own prompt leaves out."""


class Gain(Record):
    """A judge against another on the same items. Each difference is its own figure less the other's."""

    judge: str
    against: str | None
    """None stands for its own version at the last try."""
    criterion: str
    only_it_right: int
    only_other_right: int
    cost: Measure
    right: Measure
    false_pass: Measure
    false_block: Measure
    finding: GainFinding
    """By the interval of `cost`, unless no verdict differs or the cheaper judge decides too few for monitoring."""


class TriedVerdict(Record):
    judge: str
    verdict: str
    kind: ErrorKind | None
    score: float | None
    rationale: str | None
    order_shown: str | None
    """Under BA the judge saw `output_b` as A. `verdict` is in the pair's own order, and `rationale` is not."""


class TriedClaim(Record):
    id: str
    text: str
    label: str | None = None
    verdicts: dict[str, str] = {}
    rationales: dict[str, str] = {}


class TriedItem(Record):
    id: str
    system: str | None
    criterion: str
    slice: Slice
    label: str
    notes: str | None
    seen: dict[str, Any]
    """The fields that a judge was given, whole: messages, input, context, reference, output and output_b."""
    claims: list[TriedClaim]
    verdicts: list[TriedVerdict]


class DisputedLabel(Record):
    criterion: str
    id: str
    system: str | None
    label: str
    judges: list[str]
