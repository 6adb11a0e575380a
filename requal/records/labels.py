"""What is known of an item that has no usable label."""

from collections.abc import Iterator, Sequence
from typing import Literal

from requal.records.base import Record

DOUBTS = {
    "disputed": "In dispute",
    "cannot_tell": 'Marked "cannot tell"',
    "withdrawn": "Withdrawn",
    "skipped": "Skipped",
}
NAMED_AT_MOST = 10


class DoubtfulItem(Record):
    """Private, since an id can be an item's text."""

    id: str
    system: str | None = None
    criterion: str
    doubt: Literal["cannot_tell", "disputed", "withdrawn", "skipped"]

    @property
    def name(self) -> str:
        return f"{self.id} ({self.system})" if self.system else self.id


def doubt_lines(items: Sequence[DoubtfulItem]) -> Iterator[str]:
    """The first few items of each doubt, for the terminal."""
    for doubt, heading in DOUBTS.items():
        if names := list(dict.fromkeys(item.name for item in items if item.doubt == doubt)):
            more = f" and {len(names) - NAMED_AT_MOST:,} more (see --json)" if len(names) > NAMED_AT_MOST else ""
            yield f"{heading}: {', '.join(names[:NAMED_AT_MOST])}{more}."
