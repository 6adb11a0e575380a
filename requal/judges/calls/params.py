"""A judge's `params`, filled from the environment, with any key among them kept out of sight."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.errors import quoted
from requal.judges.calls.protocols.base import Json

REDACTED = "[redacted]"
_SECRET_NAME = re.compile(r"(api|access).?(key|token)|secret|password|authorization", re.IGNORECASE)
_SECRET_WORD = re.compile(r"(?<![a-z])(key|token|secret|password|auth|credentials?)(?![a-z])", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{(\w+)(?::-[^}]*)?\}")
_NUMBER_OR_FLAG = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?|true|false")
_LEAST_UNNAMED_KEY = 8


class Params:
    def __init__(self, project: Project, judge: ModelJudge) -> None:
        self._project, self._written = project, judge.params

    @cached_property
    def sent(self) -> Json:
        return self._mapped(self._filled)

    @cached_property
    def in_cache_key(self) -> Json:
        """A setting is filled, as another value gives another reply. A key is not, so that it can be changed."""
        return self._mapped(lambda name, text: text if is_secret(name, text) else self._filled(name, text))

    @cached_property
    def shown(self) -> Json:
        """No variable is filled, since any could hold a key."""
        return self._mapped(lambda name, text: REDACTED if is_secret(name, text) else text)

    @property
    def secrets(self) -> Iterator[str]:
        """Whatever may be a key."""
        for name, text in _texts("", self._written):
            values = [self._fill(name, variable[0]) for variable in _VARIABLE.finditer(text)]
            if is_secret(name, text):
                yield from (self._fill(name, text), *values)
            else:
                yield from (value for value in values if len(value) >= _LEAST_UNNAMED_KEY)

    def _fill(self, name: str, text: str) -> str:
        return _VARIABLE.sub(lambda match: self._project.filled(match[0], f"{quoted(name)} in params").strip(), text)

    def _filled(self, name: str, text: str) -> Any:
        """A variable alone is typed as YAML would have typed its value, unless it holds a key or an id."""
        filled = self._fill(name, text)
        is_text = is_secret(name, text) or name == "user" or name.endswith("_id") or not _VARIABLE.fullmatch(text)
        return json.loads(filled) if not is_text and _NUMBER_OR_FLAG.fullmatch(filled) else filled

    def _mapped(self, change: Callable[[str, str], Any]) -> Json:
        def walk(name: str, value: Any) -> Any:
            if isinstance(value, dict):
                return {key: walk(key, inner) for key, inner in value.items()}
            if isinstance(value, list):
                return [walk(name, inner) for inner in value]
            return change(name, value) if isinstance(value, str) else value

        return {name: walk(name, value) for name, value in self._written.items()}


def is_secret(name: str, text: str) -> bool:
    variables = _VARIABLE.findall(text)
    return bool(_SECRET_NAME.search(name) or (variables and _SECRET_WORD.search(" ".join((name, *variables)))))


def _texts(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Each text in a JSON value, with the nearest key above it."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else ((name, inner) for inner in value):
            yield from _texts(key, inner)
