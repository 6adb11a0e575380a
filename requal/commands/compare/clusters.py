"""Rows whose cluster is blank. They may belong with any others, so they must not pass for independent."""

import pyarrow as pa

import requal.compute as pc
from requal.commands.compare.layout import Layout
from requal.errors import InputError, quoted
from requal.readers.tables import ROW
from requal.scale import Scale
from requal.wording import counted

BLANK = ""
"""A blank cell. Null is for a row that a second file, which has the clusters, does not list."""


def with_blank_clusters_joined(rows: pa.Table, scale: Scale, layout: Layout) -> tuple[pa.Table, list[str]]:
    """The rows, and a note if any was blank.

    All join the cluster with the most labelled failures, as no other place for them gives a larger sum of squared
    cluster sizes, which is what widens the bound on false passes.
    """
    if not layout.cluster or not (n_blank := pc.sum(blank := pc.equal(rows["cluster"], BLANK)).as_py()):
        return rows, []
    labels = pc.coalesce(*(rows[f"label_{i}"] for i in range(len(layout.labels))))
    failed = pc.is_in(labels, pa.array(sorted(scale.failing), pa.string()))
    named = pa.table({"cluster": rows["cluster"], "failed": failed, "label": labels}).filter(pc.invert(blank))
    if not len(named):
        cause = f"column {quoted(layout.cluster)} is blank on every row."
        raise InputError(
            cause, "Check --cluster, or leave it out.", file=rows["file"][0].as_py(), row=rows[ROW][0].as_py()
        )
    sizes = named.group_by("cluster", use_threads=False).aggregate([("failed", "sum"), ("label", "count")])
    order = [("failed_sum", "descending"), ("label_count", "descending"), ("cluster", "ascending")]
    joined = pc.if_else(blank, sizes.sort_by(order)["cluster"][0], rows["cluster"])
    note = (
        f"Column {quoted(layout.cluster)} is blank on {counted(n_blank, 'row')}. To be safe, all such rows count as "
        "part of the cluster with the most failures. Fill them in for tighter bounds."
    )
    return rows.set_column(rows.column_names.index("cluster"), "cluster", joined), [note]
