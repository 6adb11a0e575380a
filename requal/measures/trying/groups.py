"""What a judge's errors have in common, beyond what the items that it got right have too."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from requal.measures.trying.answers import Answers
from requal.records.base import Measure
from requal.records.tries import ErrorGroup, ErrorKind, KindCount
from requal.slices import BLANK
from requal.stats.association import excess_p_value
from requal.stats.tally import Mask
from requal.wording import slice_name

KINDS: tuple[ErrorKind, ...] = get_args(ErrorKind)
FALSE_ALARMS = 0.025
"""For one kind of error, shared among all the traits that are tested. The words of notes get as much again."""
LEAST_ERRORS, LEAST_RATIO, MOST_GROUPS = 3, 1.5, 3
_WORD = re.compile(r"[^\W\d_]{3,}")
_FILLER = re.compile("and|are|but|does|for|from|ha[ds]|have|its|tha[nt]|the(ir|re|y)?|this|was|were|which|with")


class _Trait(NamedTuple):
    by: Literal["slice", "length", "order", "notes"]
    shared: str
    inside: Mask
    among: Mask
    """The items that could have it."""


def count_kinds(answers: Answers) -> list[KindCount]:
    kinds, weights = answers.column("kind", object), answers.tally.weight
    paid = weights * answers.item_costs.paid / (weights.sum() or 1)
    return [
        KindCount(kind=kind, items=int(made.sum()), cost=float(paid[made].sum()))
        for kind in KINDS
        if (made := kinds == kind).any()
    ]


def error_groups(answers: Answers, slice_columns: Sequence[str]) -> list[ErrorGroup]:
    """Each kind of error is looked for among the items on which it can be made: a false pass, among the failures."""
    kinds, marks, groups = answers.column("kind", object), answers.marks, list[ErrorGroup]()
    possible = {"false_pass": marks.failure & marks.decided, "false_block": marks.good & marks.decided}
    possible |= dict.fromkeys(("wrong_preference", "wrong_level"), marks.decided)
    if not answers.rows:
        return groups
    families = [*_slices(answers, slice_columns), *_shapes(answers)], list(_words(answers))
    for kind in KINDS:
        if (errors := kinds == kind).sum() >= LEAST_ERRORS:
            among = possible.get(kind, answers.tally.everything)
            for traits in families:
                groups += _standing_out(answers, kind, errors, [t._replace(among=t.among & among) for t in traits])
    return groups


def _standing_out(answers: Answers, kind: ErrorKind, errors: Mask, traits: Sequence[_Trait]) -> list[ErrorGroup]:
    tally = answers.tally
    tested = [t for t in traits if (t.inside & t.among).sum() >= LEAST_ERRORS and (t.among & ~t.inside).any()]
    chances = [
        (excess_p_value(errors[t.among], t.inside[t.among], tally.weight[t.among], tally.unit[t.among]), t)
        for t in tested
        if tally.clusters(errors & t.inside & t.among) >= LEAST_ERRORS
    ]
    told: list[tuple[Mask, ErrorGroup]] = []
    for chance, trait in sorted(chances, key=lambda pair: pair[0]):
        if chance > FALSE_ALARMS / len(tested):
            break
        inside, outside = (
            Measure.share(tally, errors, trait.among & side, "") for side in (trait.inside, ~trait.inside)
        )
        if (inside.value or 0) < LEAST_RATIO * (outside.value or 0):
            continue
        members = trait.inside & trait.among
        if twin := next((group for mask, group in told if (mask == members).all()), None):
            # Words that always come together, or two names for one slice, are told once.
            twin.shared += f", {trait.shared.rpartition(' ')[2]}" if trait.by == "notes" else ""
        elif len(told) < MOST_GROUPS:
            ids = answers.column("id", object)[errors & members].tolist()
            group = ErrorGroup(kind=kind, by=trait.by, shared=trait.shared, inside=inside, outside=outside, ids=ids)
            told.append((members, group))
    return [group for _, group in told]


def _slices(answers: Answers, columns: Sequence[str]) -> Iterator[_Trait]:
    values = {name: [row["slice_values"][i] or BLANK for row in answers.rows] for i, name in enumerate(columns)}
    for name, column in (values | {"system": [row["system"] or BLANK for row in answers.rows]}).items():
        held = np.array(column, dtype=object)
        for value in sorted(set(column)):
            yield _Trait("slice", f"in {slice_name({name: value})}", held == value, answers.tally.everything)


def _shapes(answers: Answers) -> Iterator[_Trait]:
    """The length of the output. For a pair, whether the better answer is the longer, and where it was shown."""
    everything = answers.tally.everything
    if answers.scale.design != "pairwise":
        lengths = np.nan_to_num(answers.column("length"))
        short, long = np.quantile(lengths, [1 / 3, 2 / 3], method="nearest")
        yield _Trait("length", f"whose output has over {long:,.0f} characters", lengths > long, everything)
        yield _Trait("length", f"whose output has under {short:,.0f} characters", lengths < short, everything)
        return
    labels, orders = answers.column("label", object), answers.column("order_shown", object)
    decisive = (labels == "A") | (labels == "B")
    lead = np.nan_to_num(answers.column("a_longer_by")) * np.where(labels == "A", 1, -1)
    yield _Trait("length", "whose better answer is the shorter", lead < 0, decisive)
    yield _Trait("length", "whose better answer is the longer", lead > 0, decisive)
    first, known = (labels == "A") == (orders == "AB"), decisive & orders.astype(bool)
    yield _Trait("order", "whose better answer was shown first", first, known)
    yield _Trait("order", "whose better answer was shown second", ~first, known)


def _words(answers: Answers) -> Iterator[_Trait]:
    """Among the items with a note. People write more notes on hard items, which would make every word stand out."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, row in enumerate(answers.rows):
        for word in dict.fromkeys(_WORD.findall((row["notes"] or "").casefold())):
            places[word].append(place)
    noted = answers.column("notes", bool)
    for word, held in places.items():
        if len(held) >= LEAST_ERRORS and not _FILLER.fullmatch(word):
            inside = np.zeros(len(noted), dtype=bool)
            inside[held] = True
            yield _Trait("notes", f'whose labeller\'s note has "{word}"', inside, noted)
