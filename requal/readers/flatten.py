"""What the readers of eval logs share in turning an entry into a flat record."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from requal.errors import InputError
from requal.readers.records import JsonRecord


def flattened(
    entries: Callable[[], Iterator[tuple[int, JsonRecord]]],
    flatten: Callable[[JsonRecord], JsonRecord],
    tool: str,
    path: Path,
) -> Iterator[tuple[int, JsonRecord]]:
    for row, entry in entries():
        try:
            yield row, flatten(entry)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            cause = f"this entry is not as {tool} writes them ({type(error).__name__}: {error})."
            raise InputError(cause, f"Export the log from {tool} again.", file=path, row=row) from None


def add_grade(record: JsonRecord, name: str, verdict: object, **details: object) -> None:
    """Under a name that no other column has. Each detail becomes a column such as `name_score`."""
    taken = {key.casefold() for key in record}
    free, number = name, 1
    while any(key.casefold() in taken for key in (free, *(f"{free}_{detail}" for detail in details))):
        number += 1
        free = f"{name}-{number}"
    record[free] = verdict
    record |= {f"{free}_{detail}": value for detail, value in details.items()}


def if_conversation(messages: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """One question and its answer add nothing to `input` and `output`, and would be shown and paid for twice."""
    plain = [message["role"] for message in messages if "tool_calls" not in message]
    return None if len(plain) == len(messages) and plain in ([], ["user"], ["user", "assistant"]) else messages
