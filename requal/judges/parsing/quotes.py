"""The text that was graded, for telling a judge's own words from those that it repeats."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from requal.judges.packet import Packet

CASED = r"[0-9A-Za-zÀ-ÖØ-öø-ɏͰ-ԯ]"
"""A digit, or a letter of a script that puts spaces between words."""

_WORD = re.compile(rf"{CASED}+|[^\W_]")
_TOKEN = re.compile(rf"{CASED}+|\S")
_RUN = 3


class Graded:
    def __init__(self, packet: Packet) -> None:
        self.parts = list(filter(None, packet.graded_texts()))
        self.text = "\n".join(self.parts).casefold()

    @cached_property
    def _words(self) -> tuple[str, set[int]]:
        """The words run together, and the places where one starts or ends."""
        # In a transcript or in JSON, a line break may be spelled out.
        found = _WORD.findall(self.text + "\n" + re.sub(r"\\[nrt]", " ", self.text))
        return "".join(found), set(accumulate(map(len, found), initial=0))

    def holds(self, fragment: str) -> bool:
        """As whole words, whatever its spacing, case and punctuation."""
        text, edges = self._words
        places = re.finditer(re.escape(letters(fragment)), text) if self.holds_letters(fragment) else ()
        return any(edges.issuperset(place.span()) for place in places)

    def holds_letters(self, fragment: str) -> bool:
        """The same, for a fragment that may stop in the middle of a word."""
        return letters(fragment) in self._words[0]

    def holds_match(self, matched: str, label: str) -> bool:
        exact = re.escape(matched.strip().casefold())
        if letters(matched) == letters(label):
            # Without words in its marker, as with "[[A]]", the letters alone would be found in any text.
            return bool(re.search(rf"(?:(?<!{CASED})|(?!{CASED})){exact}(?:(?!{CASED})|(?<!{CASED}))", self.text))
        return self.holds(matched) or bool(re.search(rf"{exact}(?!{CASED})", self.text))

    def holds_object(self, found: dict[str, Any], key: str) -> bool:
        """A judge's own object differs from one in the graded text at least by its reason."""
        return key in self.text and all(map(self.holds, _entries(found)))

    def less_quotes(self, reply: str) -> str:
        """The reply without the runs of words and marks that it shares with the graded text. Its first word stays."""
        shared, tokens = set(_runs(_TOKEN.findall(self.text))), list(_TOKEN.finditer(reply))
        starts = (at for at, run in enumerate(_runs([token[0].casefold() for token in tokens])) if run in shared)
        dropped = {tokens[at].start() for start in starts for at in range(start or 1, start + _RUN)}
        return _WORD.sub(lambda word: "" if word.start() in dropped else word[0], reply)


def letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


def _runs(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[start:] for start in range(_RUN)), strict=False)


def _entries(found: dict[str, Any]) -> Iterator[str]:
    """Each value with the key before it."""
    pending: list[tuple[str, Any]] = [("", found)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [("", entry) for entry in value]
        elif value not in ("", None):
            yield f"{key} {value}"
