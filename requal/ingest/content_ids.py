"""Ids for the rows of a file that has none."""

import hashlib
import json
from collections import Counter
from pathlib import Path

import pyarrow as pa

from requal.readers.cells import text_array
from requal.readers.names import no_column
from requal.readers.tables import column_names

_TEXTS = ("input", "output", "output_b", "messages")
_CONTENT = (*_TEXTS, "context", "reference", "claims", "system", "system_b", "epoch")


def content_ids(table: pa.Table, file: Path, encoding: str) -> pa.Array:
    """A hash of each row's content, so that ids outlast a change of order. Repeats of a row end in -2, -3 and so on.

    Labels are stored under these ids: the recipe must never change.
    """
    if all(name not in table.column_names or table[name].null_count == len(table) for name in _TEXTS):
        raise no_column("id", column_names(file, encoding=encoding), file)
    seen: Counter[str] = Counter()
    ids = []
    for batch in table.select([name for name in _CONTENT if name in table.column_names]).to_batches(1000):
        for row in batch.to_pylist():
            filled = json.dumps({name: cell for name, cell in row.items() if cell}, sort_keys=True)
            identity = hashlib.sha256(filled.encode()).hexdigest()[:16]
            seen[identity] += 1
            ids.append(identity if seen[identity] == 1 else f"{identity}-{seen[identity]}")
    return text_array(ids)
