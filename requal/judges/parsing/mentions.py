"""The verdicts that a reply mentions, and whether they leave any doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from requal.errors import quoted
from requal.judges.packet import Packet
from requal.judges.parsing.quotes import Graded
from requal.judges.reading import Unreadable
from requal.scale import Scale, normal

MAX_MENTIONS = 100
QUOTED = "the only verdict in the reply is quoted from the graded text"
STEM = 4
"""After a marker, so many letters name a label whatever their ending, as in "Verdict: passes"."""

TextRange = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Mention:
    label: object
    at: int
    in_graded: bool
    """Whether the graded text has it too, so that it may be a quote."""


class Asked:
    """What a reply is read against: the item, and the answers that were allowed."""

    def __init__(self, packet: Packet, scale: Scale, values: Mapping[str, str]) -> None:
        self.graded, self.scale, self.values = Graded(packet), scale, values

    @cached_property
    def words(self) -> dict[str, str]:
        """Every word that is read as an outcome, with that outcome."""
        known = (*self.scale.words, *map(normal, self.values))
        return {word: meant for word in known if (meant := self.meaning(word))}

    def meaning(self, label: object) -> str | None:
        return self.scale.read(str(label), self.values)

    def expect_one(self, own: Sequence[Mention], others: Sequence[Mention]) -> None:
        """`own` are in the parser's form and are no quotes. Neither they nor the `others` may say anything else."""
        taken = own[0].label
        for other in (*own[1:], *others):
            if self._sense(other.label) == self._sense(taken):
                continue
            # What follows the judge's verdict may be its correction, though the graded text has the same words.
            if not (other.in_graded and (other.at < own[-1].at or self._is_no_correction(other.label, taken))):
                both = " and ".join(quoted(normal(str(label))) for label in (taken, other.label))
                raise Unreadable(f"ambiguous: the reply says both {both}")

    def _sense(self, label: object) -> str:
        return self.meaning(label) or normal(str(label))

    def _is_no_correction(self, label: object, taken: object) -> bool:
        """It is no verdict at all, or the better one, which an answer would plant."""
        meant, kept, order = self.meaning(label), self.meaning(taken), self.scale.decisions
        if meant is None or meant not in order or self.scale.design == "pairwise":
            return meant is None
        return order.index(meant) > order.index(kept) if kept in order else meant not in self.scale.failing
