"""Long names, fitted into a chart so that they can still be told apart."""

import re
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix

from requal.report.cells import clipped

_BREAKS = re.compile(r"(?<=[ /_:=-])")
LEAD_IN = 4
"""The characters that are kept before the place where two names part."""


def fitted(names: Iterable[str], width: int, lines: int = 1) -> dict[str, list[str]]:
    """Each name on at most so many lines of so many characters. No two are alike."""
    distinct = list(dict.fromkeys(names))
    shown, seen = {}, Counter[str]()
    for name in distinct:
        short = name if len(name) <= width * lines else _cut(name, distinct, width * lines)
        seen[short] += 1
        if seen[short] > 1:
            short = f"{short[: width * lines - 5]} ({seen[short]})"
        shown[name] = _wrapped(short, width, lines)
    return shown


def _cut(name: str, names: list[str], most: int) -> str:
    """What goes is the end, unless that is where it differs from another name."""
    shared = max((len(commonprefix([name, other])) for other in names if other != name), default=0)  # noqa: RUF071
    if shared < most - LEAD_IN:
        return clipped(name, most)
    head = name[: most // 4]
    room = most - len(head) - 1
    return f"{head}…{clipped(name[min(shared - LEAD_IN, len(name) - room) :], room)}"


def _wrapped(text: str, width: int, most: int) -> list[str]:
    """Broken between words if that fits."""
    lines = [""]
    for word in _BREAKS.split(text):
        if lines[-1] and len(lines[-1] + word) > width:
            lines.append("")
        lines[-1] += word
    if len(lines) <= most and max(map(len, lines)) <= width:
        return lines
    return [text[start : start + width] for start in range(0, len(text), width)]
