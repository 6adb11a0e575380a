"""The examples in the manual. A page is named by its path from the root."""

import re
import shlex
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


def blocks(page, language=r"\w*"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def commands(block):
    """The words of each `requal` or `cd` command, less any redirection. A crontab's own `cd` is not one."""
    lines = re.findall(r"^ *(?:- run: )?((?:requal|cd) .*)$", block.replace("\\\n", " "), re.M)
    split = [_words(line) for line in lines]
    return [list(takewhile(lambda word: word not in (";", ">"), words)) for words in split if "&&" not in words]


def _words(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(lexer)


def shown(page):
    return [words for block in blocks(page) for words in commands(block)]
