"""Slices whose values are item text, such as one for each question, and the numbers that stand in for them."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from requal.config.sources import Source
from requal.slices import BLANK

Named = TypeVar("Named")

_ITEM_FIELDS = ("id", "input", "output", "output_b", "context", "reference", "messages", "claims")
_USUAL_NAMES = {*_ITEM_FIELDS, "question", "query", "prompt", "answer", "response", "completion", "text"}
MOST_WORDS = 5
MOST_CHARACTERS = 60


def item_columns(sources: Iterable[Source]) -> set[str]:
    """The columns that these sources read as an item's id or text."""
    return {column for source in sources for field in _ITEM_FIELDS if (column := getattr(source.columns, field))}


def text_columns(slices: Iterable[Mapping[str, str]], known: Collection[str] = ()) -> list[str]:
    """Those `known` to hold an item's id or text, those named so, and those with a value that reads like a sentence."""
    pairs = dict.fromkeys(pair for part in slices for pair in part.items() if pair[0] != "system")
    names = (name for name, value in pairs if name in known or name.casefold() in _USUAL_NAMES or _is_prose(value))
    return list(dict.fromkeys(names))


class SliceAliases:
    """A number for each value of the text columns, or `only` for some pairs of a column and a value in lower case."""

    def __init__(
        self,
        slices: Collection[Mapping[str, str]],
        known: Collection[str] = (),
        only: Collection[tuple[str, str]] | None = None,
    ) -> None:
        columns = text_columns(slices, known)
        pairs = dict.fromkeys(pair for part in slices for pair in part.items() if pair[0] in columns)
        self._aliases = {
            (name, value): f"(withheld {number})" if hidden and value != BLANK else value
            for number, (name, value) in enumerate(pairs, 1)
            for hidden in [only is None or (name, value.casefold()) in only]
        }
        self._names = {f"{name}={value}": f"{name}={alias}" for (name, value), alias in self._aliases.items()}
        # The longest first, or "id=1" would match the start of "id=12".
        self._pattern = re.compile("|".join(map(re.escape, sorted(self._names, key=len, reverse=True))))

    def everywhere(self, records: Named) -> Named:
        """A copy in which each such slice has its number, in `slice` fields and wherever a sentence names it."""
        return self._renamed(records, fields=True) if self._aliases else records

    def in_sentences(self, records: Named) -> Named:
        """The same, but for the `slice` fields, by which a grant is found."""
        return self._renamed(records, fields=False) if self._aliases else records

    def _renamed(self, value: Any, *, fields: bool) -> Any:
        match value:
            case str():
                return self._pattern.sub(lambda name: self._names[name[0]], value)
            case list():
                return [self._renamed(part, fields=fields) for part in value]
            case dict():
                return {
                    key: self._slice(part, fields) if key == "slice" else self._renamed(part, fields=fields)
                    for key, part in value.items()
                }
            case BaseModel():
                return value.model_copy(update=self._renamed(dict(value), fields=fields))
        return value

    def _slice(self, part: Any, rename: bool) -> Any:
        return {name: self._aliases.get((name, value), value) for name, value in part.items()} if rename else part


def _is_prose(value: str) -> bool:
    return len(value.split()) > MOST_WORDS or len(value) > MOST_CHARACTERS or value[1:].endswith(("?", "\uff1f"))
