"""The examples in the manual. A page is named by its path from the root."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


def blocks(page, language=r"\w*"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def commands(block):
    """The words of each `requal` or `cd` command, less any redirection. A crontab's own `cd` is not one."""
    lines = re.findall(r"^ *(?:- run: )?((?:requal|cd) [^;>&\n]*?)(?: *[;>].*)?$", block.replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines]


def shown(page):
    return [words for block in blocks(page) for words in commands(block)]
