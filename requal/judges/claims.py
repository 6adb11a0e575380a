"""The claims of an item. Labels are stored under their ids, so the split below never changes."""

import re

from requal.content import Claim, Content

_BREAK = re.compile(r"[\r\n]+|(?<=[\u3002\uff01\uff1f])|(?:(?<=[.!?])|(?<=[.!?][\"')\]\u201d\u2019]))[ \t]+(?=\S)")
_BULLET = re.compile(r"(?:[-*\u2022]|#{1,6}|\d{1,3}[.)])[ \t]+")
_NOT_AN_END = re.compile(r"(?:^\d{1,3}|\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|No|vs|e\.g|i\.e))\.$")


def claims_of(content: Content) -> tuple[Claim, ...]:
    """The claims that came with the item, else one for each sentence of its output: c1, c2, ..."""
    if content.claims:
        return content.claims
    return tuple(Claim(f"c{i}", sentence) for i, sentence in enumerate(_sentences(content.output), 1))


def _sentences(text: str) -> list[str]:
    pieces, start = [], 0
    for gap in _BREAK.finditer(text):
        if gap[0].startswith((" ", "\t")):
            ending = text[max(start, gap.start() - 8) : gap.start()].lstrip()
            if text[gap.end()].islower() or _NOT_AN_END.search(ending):
                continue
        pieces.append(text[start : gap.start()].strip())
        start = gap.end()
    pieces.append(text[start:].strip())
    bare = (piece[bullet.end() :] if (bullet := _BULLET.match(piece)) else piece for piece in pieces)
    return [piece for piece in bare if any(character.isalnum() for character in piece)]
