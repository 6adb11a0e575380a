"""What a page shows of a command's output: whether it still holds, and how it is renewed.

A line of `...` stands for lines that are left out. Line breaks do not count, nor does what changes from run to run.
"""

import re
import textwrap
from difflib import SequenceMatcher

ELISION = "..."
WIDTH = 104
CHANGING = {
    "RUN": r"\b\d{5}-\d{8}T\d{6}-[\da-f]{4}\b",
    "TIME": r"\b20\d\d-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|\+00(?::00)?)?)?",
    "TOKEN": r"(?<=[#/=])(?=[\w-]*[A-Z\d])[\w-]{22,}",
    "HASH": r"(?<!\d\.)\b[\da-f]{8,}\b|(?<=-)[\da-f]{6}\b",
    "FILES": r"\b\d+ files \([\d.]+ [kM]B\)",
    "SECONDS": r"\b\d+(?:\.\d+)? (?:s|ms|seconds?)\b",
}


def holds(shown, printed):
    """Whether the lines `shown` are what was `printed`, less what they say is left out."""
    parts = ["".join(f"{re.escape(word)} " for word in lasting_words(" ".join(part))) for part in _parts(shown)]
    return re.fullmatch(r"(?:\S+ )*?".join(parts), "".join(f"{word} " for word in lasting_words(printed))) is not None


def renewed(shown, printed):
    """The lines to show now. What was left out stays out: each part is replaced by the lines most like it."""
    if holds(shown, printed):
        return shown
    lines, parts = printed.rstrip().lstrip("\n").splitlines(), _parts(shown)
    kept, position = [], 0
    for number, part in enumerate(parts):
        written = [line for line in part if line.strip()]
        first, last = number == 0, number == len(parts) - 1
        if position == len(lines) or not (written or (first and last)):
            continue
        start = 0 if first else _most_like(written[0], lines, position)
        end = len(lines) if last else _most_like(written[-1], lines, start) + 1
        if start > position and not part[0].strip() and not lines[start - 1].strip():
            start -= 1  # The blank line that sets it off.
        kept += [ELISION] * (start > position) + [row for line in lines[start:end] for row in _wrapped(line)]
        position = end
    return kept + [ELISION] * (position < len(lines))


def _parts(shown):
    parts = [[]]
    for line in shown:
        if line.strip() == ELISION:
            parts.append([])
        else:
            parts[-1].append(line)
    return parts


def lasting_words(text):
    text = " ".join(re.sub("─+", "─", text).split())
    for name, pattern in CHANGING.items():
        text = re.sub(pattern, name, text)
    return text.split()


def _most_like(row, lines, start):
    def likeness(line):
        return max(SequenceMatcher(None, row.split(), other.split()).ratio() for other in _wrapped(line))

    return max(range(start, len(lines)), key=lambda number: likeness(lines[number]))


def _wrapped(line):
    """A paragraph as a terminal wraps it. The rows of a table and the lines of JSON stay whole."""
    line = line.rstrip()
    if len(line) <= WIDTH or re.search(r'\S {2,}\S|─|^\s*["|]', line):
        return [line]
    indent = re.match(" *", line)[0]
    return textwrap.wrap(line, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
