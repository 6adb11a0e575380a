"""What a reader must know of the sealed half."""

from collections.abc import Iterator, Sequence

from requal.records.audit import Unsealing
from requal.wording import counted


def seal_notes(sealed: int) -> Iterator[str]:
    if sealed:
        yield f"The sealed half ({counted(sealed, 'labelled item')}) counts in every figure, and is never listed."


def unsealing_notes(unsealings: Sequence[Unsealing]) -> Iterator[str]:
    for act in unsealings:
        done = f"{act.by} unsealed {counted(act.items, 'item')} on {act.time[:10]}"
        yield f"{done}, so a judge that was edited since needs newer labels. The reason given: {act.reason}"
