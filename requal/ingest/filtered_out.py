"""Labels for rows that a filter leaves out. They are no fault, unlike labels for an id that no row has."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

import requal.compute as pc
from requal.readers.selection import Selection
from requal.readers.tables import read_table


def without_filtered_out(labels: pa.Table, key: Mapping[str, str], selection: Selection, encoding: str) -> pa.Table:
    """`key` has the items' column for each of the columns by which `labels` may name an item."""
    shared = {name: column for name, column in key.items() if name in labels.column_names}
    shared = {name: column for name, column in shared.items() if labels[name].null_count < len(labels)}
    if not selection.where or not shared:
        return labels

    def keys_in(rows: Selection) -> pa.Array:
        tables = [read_table(file, shared, optional=shared, encoding=encoding, selection=rows) for file in rows.files]
        return _keys(pa.concat_tables(tables), shared).combine_chunks()

    named = _keys(labels, shared)
    is_kept = pc.is_in(named, keys_in(selection))
    exists = pc.is_in(named, keys_in(replace(selection, where={})))
    return labels.filter(pc.or_(is_kept, pc.invert(exists)))


def _keys(table: pa.Table, names: Mapping[str, str]) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(table[name] for name in names), "\x1f", null_handling="replace")
