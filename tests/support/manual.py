"""The examples in the manual. A page is named by its path from the root."""

import os
import re
from difflib import unified_diff
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


REWRITING = bool(os.environ.get("REWRITE_DOCS"))
"""Set by `make docs`."""


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def keep_current(page, current):
    """Fail unless the page reads `current`. Under `make docs`, write it."""
    if (written := read(page)) != current:
        changes = "".join(unified_diff(written.splitlines(True), current.splitlines(True), "written", "current", n=1))
        assert REWRITING, f'{page} is stale. Run "make docs", and check that its words still hold.\n{changes}'
        (ROOT / page).write_text(current, encoding="utf-8")


def blocks(page, language=r"\w*"):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)
