"""Slices whose values are item text, such as one for each question, and the numbers that stand in for them.

Only `slice` fields hold such a value. No sentence does, as sentences go into alerts, requal.lock and public reports.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from requal.records.authority import Authority
from requal.records.decisions import Result
from requal.records.grants import Revocation, Standing
from requal.slices import BLANK

if TYPE_CHECKING:  # `compare` has no sources, and their classes are slow to make.
    from requal.config.sources import Source

Sliced = TypeVar("Sliced", Result, Standing, Authority, Revocation)

_ITEM_FIELDS = ("id", "input", "output", "output_b", "context", "reference", "messages", "claims")
_USUAL_NAMES = {*_ITEM_FIELDS, "question", "query", "prompt", "answer", "response", "completion", "text"}
MOST_WORDS = 5
MOST_CHARACTERS = 60


def item_columns(sources: Iterable["Source"]) -> set[str]:
    """The columns that these sources read as an item's id or text."""
    return {column for source in sources for field in _ITEM_FIELDS if (column := getattr(source.columns, field))}


def text_columns(slices: Iterable[Mapping[str, str]], known: Collection[str] = ()) -> list[str]:
    """Those `known` to hold an item's id or text, those named so, and those with a value that reads like a sentence."""
    pairs = dict.fromkeys(pair for part in slices for pair in part.items() if pair[0] != "system")
    names = (name for name, value in pairs if name in known or name.casefold() in _USUAL_NAMES or _is_prose(value))
    return list(dict.fromkeys(names))


def numbered(scopes: Sequence[Sliced], numbers: Mapping[tuple[str, str], int]) -> list[Sliced]:
    """Copies whose `slice` has a number in place of each value that `numbers` lists under its column."""

    def alias(name: str, value: str) -> str:
        return f"(withheld {numbers[name, value]})" if (name, value) in numbers else value

    return [s.model_copy(update={"slice": {name: alias(name, v) for name, v in s.slice.items()}}) for s in scopes]


def value_numbers(slices: Iterable[Mapping[str, str]], columns: Collection[str]) -> dict[tuple[str, str], int]:
    """A number for each value of these columns."""
    pairs = dict.fromkeys(pair for part in slices for pair in part.items() if pair[0] in columns and pair[1] != BLANK)
    return {pair: number for number, pair in enumerate(pairs, 1)}


def _is_prose(value: str) -> bool:
    return len(value.split()) > MOST_WORDS or len(value) > MOST_CHARACTERS or value[1:].endswith(("?", "\uff1f"))
