"""Why labelled items no longer count, and what brings them back."""

import json
from collections.abc import Iterator
from pathlib import Path

from requal.errors import quoted
from requal.store.workspace import Workspace
from requal.wording import counted


def departure_notes(space: Workspace) -> Iterator[str]:
    sources = [source.identity for source in space.project.settings.sources]
    renamed = space.db.rows("items/renamed_sources", sources=sources)
    for row in renamed:
        old, new = row["old_name"], row["new_name"]
        # Notes appear in public reports, which hold no path of this machine.
        name = "its old path" if Path(old).is_absolute() else json.dumps(old, ensure_ascii=False)
        yield (
            f"The labels of {counted(row['n_items'], 'item')} no longer count, as the source {quoted(Path(new).name)} "
            f"was renamed and its name is part of each item's identity. To get them back, give it name: {name} "
            "in requal.yaml."
        )
    rotated = space.db.first("items/rotated_out", sources=sources)["n_items"]
    if rotated:
        gone = counted(rotated, "labelled item")
        yield f'{gone} left the sources and no longer count. If the files rotate, set "retain: true" on the source.'
    if not renamed and (removed := space.db.first("items/removed_sources", sources=sources)["n_items"]):
        yield (
            f"{counted(removed, 'labelled item')} no longer count, as their source is gone from requal.yaml. "
            'If it was only renamed, set its "name:" to its old path.'
        )
