"""The files under sql/. Each is named after the relation that it gives, and what it reads is parsed from its text."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

INPUTS = "inputs"
"""The folder of the relations that Python supplies. Each file there declares one's columns."""

_COMMENT = re.compile(r"--.*")
_READ = re.compile(r"(?<!distinct )\b(?:from|join)\s+(\w+)\b(?![.(])")
_STEP = re.compile(r"(\w+) as (?:not )?(?:materialized )?\(")
_COLUMN = re.compile(r'^ +"?(\w+)"? (.+?),?\s*$', re.MULTILINE)


@dataclass(frozen=True)
class Query:
    path: str
    """Under sql/ and without the suffix, such as `measures/tally`."""
    text: str
    reads: tuple[str, ...]
    parameters: frozenset[str]
    is_table: bool
    """Whether its rows are kept ("-- Kept as a table") rather than worked out on each use."""
    fillers: tuple[str, ...]
    """For an input, the queries that may fill it ("-- Filled from a or b")."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_input(self) -> bool:
        return self.path.startswith(f"{INPUTS}/")

    @property
    def columns(self) -> dict[str, str]:
        """An input's columns, with their types."""
        return dict(_COLUMN.findall(_COMMENT.sub("", self.text)))


@cache
def query_paths() -> dict[str, str]:
    """Each relation's file, by the relation's name."""
    root = Path(str(files("requal.sql")))
    return {file.stem: f"{file.parent.name}/{file.stem}" for file in sorted(root.glob("*/*.sql"))}


@cache
def query(path: str) -> Query:
    text = files("requal.sql").joinpath(f"{path}.sql").read_text(encoding="utf-8")
    code = _COMMENT.sub("", text)
    steps = set(_STEP.findall(code))
    fillers = re.search(r"^-- Filled from (.+)\.$", text, re.MULTILINE)
    return Query(
        path,
        text,
        reads=tuple(name for name in dict.fromkeys(_READ.findall(code)) if name not in steps),
        parameters=frozenset(re.findall(r"\$(\w+)", code)),
        is_table="-- Kept as a table" in text,
        fillers=tuple(re.split(r", | or ", fillers[1])) if fillers else (),
    )


def query_named(relation: str) -> Query:
    return query(query_paths()[relation])
