"""The answers that a criterion allows, and the words people use for them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Design = Literal["pointwise", "ordinal", "pairwise", "claims"]

PASS, FAIL, ABSTAIN, ERROR = "pass", "fail", "abstain", "error"
PAIR_OUTCOMES = ("A", "B", "tie", "both_unacceptable")
NOT_ASKED = "not_asked"
"""In a column of recorded verdicts: the judge was never given this item, which is left out of its figures."""
MAX_LEVELS = 21

_SPELLINGS = {
    PASS: ("passed", "yes", "y", "true", "1", "1.0", "good", "correct"),
    FAIL: ("failed", "no", "n", "false", "0", "0.0", "bad", "incorrect"),
    ABSTAIN: ("insufficient_evidence", "cannot_tell"),
}
# Bold type, quotation marks and one closing stop. A question mark or an ellipsis is doubt, and stays.
_DRESSED = re.compile(r"""[*`"']{0,3}(.*?[^*`"'.!。])[.!。]?[*`"']{0,3}[.!。]?""", re.DOTALL)


def normal(word: str) -> str:
    """A word without the differences that typing makes: case, padding, spaces or hyphens inside."""
    word = "_".join(word.casefold().split())
    return word[:1] + word[1:].replace("-", "_")


def own_word(word: str, values: Mapping[str, str] | None) -> str:
    """What a team's `values` make of `word`, or else the word itself without its dress: `**Pass.**` is `Pass`."""
    own = {normal(theirs): ours for theirs, ours in (values or {}).items()}
    bare = dressed[1] if (dressed := _DRESSED.fullmatch(word.strip())) else word
    return own.get(normal(word), own.get(normal(bare), bare))


@dataclass(frozen=True)
class Scale:
    """`decisions` run from worst to best, except for pairs. `failing` says which of them are failures.

    From a labeller, `abstain` means "cannot tell". Only a judge can give `error`.
    """

    design: Design
    decisions: tuple[str, ...]
    failing: frozenset[str]

    @classmethod
    def of(cls, design: Design, levels: tuple[int, ...] = (), pass_at: int = 0) -> "Scale":
        if design == "pairwise":
            return cls(design, PAIR_OUTCOMES, frozenset())
        if design == "ordinal":
            failing = frozenset(str(level) for level in levels if level < pass_at)
            return cls(design, tuple(str(level) for level in sorted(levels)), failing)
        return cls(design, (FAIL, PASS), frozenset({FAIL}))

    @property
    def outcomes(self) -> tuple[str, ...]:
        """Everything that a verdict can be. Tables of counts are in this order."""
        return (*self.decisions, ABSTAIN, ERROR)

    @property
    def pass_at(self) -> int | None:
        """For ratings, the lowest level that passes."""
        return int(self.decisions[len(self.failing)]) if self.design == "ordinal" else None

    def passes(self, outcome: str) -> bool | None:
        """None where there is no pass or fail: a preference, an abstention or an error."""
        return outcome not in self.failing if outcome in self.decisions and self.design != "pairwise" else None

    def read(self, word: str, values: Mapping[str, str] | None = None) -> str | None:
        """The decision or abstention that `word` means, or None. `values` maps a team's own words first."""
        if not values and word in self.words:
            return self.words[word]
        return self.words.get(normal(own_word(word, values)))

    def nearest_level(self, rating: float) -> str | None:
        """The level of an ordinal scale for a rating such as 3.5, which goes up. None if it is off the scale."""
        levels = [int(level) for level in self.decisions]
        if not levels[0] <= rating <= levels[-1]:
            return None
        return str(min(reversed(levels), key=lambda level: abs(level - rating)))

    @cached_property
    def words(self) -> dict[str, str]:
        """The outcome for each spelling, in its normal form."""
        words: dict[str, str] = {}
        for outcome in (*self.decisions, ABSTAIN):
            spellings = (outcome, f"{outcome}.0") if outcome.lstrip("-").isdigit() else (outcome,)
            words |= {normal(word): outcome for word in (*spellings, *_SPELLINGS.get(outcome, ()))}
        return words


def unswap(outcome: str) -> str:
    """The answer that a slot stands for when the pair was shown B first."""
    return {"A": "B", "B": "A"}.get(outcome, outcome)


def outcome_rows(scales: Mapping[str, Scale]) -> Iterator[dict[str, object]]:
    for name, scale in scales.items():
        for position, outcome in enumerate(scale.outcomes):
            decided, passes = outcome in scale.decisions, scale.passes(outcome)
            yield {"criterion": name, "outcome": outcome, "position": position, "decided": decided, "passes": passes}
