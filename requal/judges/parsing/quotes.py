"""The text that was graded, for telling a judge's own words from those that it repeats."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from requal.judges.packet import Packet

CASED = r"[0-9A-Za-zÀ-ÖØ-öø-ɏͰ-ԯ]"
"""A digit, or a letter of a script that puts spaces between words."""

_WORD = re.compile(rf"{CASED}+|[^\W_]")
_TOKEN = re.compile(rf"{CASED}+|(?:(?!{CASED})[^\W_])+|\S")
_RUN = 3
_ESCAPES = re.compile(r"(?:\\u[0-9A-Fa-f]{4}|\\[bfnrt])+")
_ENTITY = re.compile(r"&#?\w{1,8};")
_STYLED = re.compile("[\uff01-\uff5e\U0001d400-\U0001d7ff]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")
_JOINER = re.compile("(?<=[^\\x00-\\x7f])[\u200c\u200d]")


class Graded:
    def __init__(self, packet: Packet) -> None:
        written = list(filter(None, packet.graded_texts()))
        self.parts = written + [read for text in written if (read := _as_read(text)) != text]
        self.text = "\n".join(self.parts).casefold()

    @cached_property
    def _words(self) -> tuple[str, set[int]]:
        """The words run together, and the place where each starts."""
        words = _WORD.findall(self.text)
        return "".join(words), set(accumulate(map(len, words), initial=0))

    def holds(self, fragment: str) -> bool:
        """From the start of a word, whatever its spacing, case and punctuation."""
        text, starts = self._words
        present = (wanted for wanted in map(letters, {fragment, _as_read(fragment)}) if wanted in text)
        return any(place.start() in starts for wanted in present for place in re.finditer(re.escape(wanted), text))

    def holds_match(self, matched: str, label: str) -> bool:
        exact = matched.strip().casefold()
        if letters(matched) != letters(label):
            return exact in self.text or self.holds(matched)
        # Without words in its marker, as with "[[A]]", the letters alone would be found in any text.
        edge = rf"(?:(?<!{CASED})|(?!{CASED}))"
        return bool(re.search(edge + re.escape(exact) + edge, self.text))

    def holds_object(self, decoded: dict[str, Any], written: str, key: str) -> bool:
        """A judge's own object differs from one in the graded text at least by its reason."""
        return key in self.text and (self.holds(written) or all(map(self.holds, _entries(decoded))))

    def less_quotes(self, reply: str) -> str:
        """The reply without the words of each run of words and marks that it shares with the graded text."""
        shared, tokens = set(_runs(_TOKEN.findall(self.text))), list(_TOKEN.finditer(reply))
        starts = (at for at, run in enumerate(_runs([token[0].casefold() for token in tokens])) if run in shared)
        dropped = {token.start() for at in starts for token in tokens[at : at + _RUN] if token[0].isalnum()}
        # A reply may open with its verdict, as in "Yes" or "Output (a)", whatever the graded text holds.
        opening = [token.start() for token in tokens if token[0].isalnum()][:2]
        dropped -= set(opening[:1] if dropped.issuperset(opening) else opening)
        return _TOKEN.sub(lambda token: "" if token.start() in dropped else token[0], reply)


def may_hold(packet: Packet, word: str) -> bool:
    """Whether the graded text has a lower-case word, in any spelling."""
    written = "\n".join(packet.graded_texts())
    return word in written.casefold() or word in _as_read(written).casefold()


def letters(text: str) -> str:
    return "".join(_WORD.findall(text.casefold()))


def visible(text: str) -> str:
    """Without characters of no width, but for the joiners that Persian and Indic words are spelled with."""
    return _INVISIBLE.sub(lambda mark: mark[0] if _JOINER.match(text, mark.start()) else "", text)


def _as_read(text: str) -> str:
    """As a model may repeat it: with escapes and entities decoded, in plain letters."""
    if text.isascii() and "\\" not in text and "&" not in text:
        return text
    text = _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _INVISIBLE.sub("", _STYLED.sub(lambda styled: unicodedata.normalize("NFKC", styled[0]), text))


def _runs(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[start:] for start in range(_RUN)), strict=False)


def _entries(decoded: dict[str, Any]) -> Iterator[str]:
    """Each value with the key before it."""
    pending: list[tuple[str, Any]] = [("", decoded)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [("", entry) for entry in value]
        elif value not in ("", None):
            yield f"{key} {value}"
