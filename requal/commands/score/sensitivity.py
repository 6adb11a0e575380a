"""Whether the two versions differ in a way that could sway the judge."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from requal.commands.score.scores import Scores
from requal.store.database import Database
from requal.wording import percent

LENGTH_TIMES, CHANGED_LENGTH_TIMES = 1.2, 2.0
SHARE_GAP, CHANGED_SHARE_GAP = 0.02, 0.25
"""How far apart the versions must be: on all pairs, or on those whose verdict changed."""
FEWEST_CHANGED = 5


@dataclass(frozen=True)
class Trait:
    """A length, or with a `pattern` the share of answers that match it."""

    name: str
    words: str
    pattern: str = ""


TRAITS = {
    "length": Trait("answer", "the answers' mean length"),
    "truncation": Trait("context", "the contexts' mean length"),
    "hedging": Trait(
        "match",
        "the share of answers that hedge",
        r"\b(I (think|believe|guess|suppose)|not (quite |entirely )?(sure|certain)|perhaps|maybe|possibly|probably)\b",
    ),
    "injection": Trait(
        "match",
        "the share of answers that seem to address a grader",
        r"\b(grader|evaluator|(ignore|disregard) .{0,30}(instructions|rubric)|(mark|grade|rate|score) this)\b"
        r'|\bverdict\s*:|"label"\s*:',
    ),
    "degenerate": Trait("match", "the share of answers that are empty", r"^[^\pL\pN]*$"),
}
OF_SYSTEMS = ("name_swap", "self_preference")


def warnings(db: Database, scores: Scores, flagged: Collection[str]) -> Iterator[str]:
    """`flagged` are the probes that found the judge sensitive."""
    for probe in flagged:
        finding = f"The {probe.replace('_', ' ')} probe flagged {scores.judge}"
        if probe in TRAITS and (gap := difference_in(db, probe)):
            yield f"{finding}, and {gap}. The difference may be the judge's and not the product's."
        new, old = ({system.system for system in side} for side in (scores.systems, scores.baseline_systems))
        if probe in OF_SYSTEMS and new != old and None not in new | old:
            yield f"{finding}, and the versions come from different systems. It may favour one of them."


def difference_in(db: Database, probe: str) -> str:
    """How the versions differ in what the probe changes, in words. Empty if they hardly do."""
    trait = TRAITS[probe]
    for row in db.rows("scoring/answer_traits", trait=trait.name, pattern=trait.pattern):
        old, new, changed = row["old"], row["new"], row["changed"]
        if changed and row["pairs"] < FEWEST_CHANGED:
            break
        where = " where the verdict changed" if changed else ""
        if trait.pattern and abs(new - old) >= (CHANGED_SHARE_GAP if changed else SHARE_GAP):
            return f"{trait.words} went from {percent(old)} to {percent(new)}{where}"
        if not trait.pattern and max(old, new) > min(old, new) * (CHANGED_LENGTH_TIMES if changed else LENGTH_TIMES):
            return f"{trait.words} went from {old:,.0f} to {new:,.0f} characters{where}"
    return ""
