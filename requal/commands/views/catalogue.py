"""The views that `requal sql` and `requal export` offer, each declared once, for the code and for the docs."""

from dataclasses import replace

from requal.report.tables import RUN_COLUMNS, STORED
from requal.store.tables import ANNOTATIONS, CHECKS, ITEMS, JUDGMENTS, LEDGER, LISTINGS, Table

Columns = dict[str, tuple[str, str]]


def _of(table: Table, *names: str) -> Columns:
    return {name: table.columns[name] for name in names}


_ITEM = _of(ITEMS, "item", "id", "system", "split")
_SEALED = {"sealed": ("BOOLEAN", "Whether it is in the sealed half. Leave these rows out when you mend a judge")}
_ONLY_IN_HISTORY = ("variant", "trial", "claim", "part")

QUERIED = (
    Table(
        "items",
        "item, as it now stands",
        {
            **_of(ITEMS, "item", "revision", "source", "id", "system"),
            **_of(LISTINGS, "system_b", "epoch"),
            "cluster": ("VARCHAR", "The name of its cluster, which its copies share"),
            **_of(ITEMS, "split"),
            **_of(LISTINGS, "slices"),
            "high_risk": ("BOOLEAN", "Whether it is in the project's high-risk slice"),
            **_of(LISTINGS, "time"),
            **_of(ITEMS, "input", "output", "output_b", "context", "reference", "messages", "claims"),
            **_SEALED,
        },
    ),
    Table(
        "labels",
        "labelled item and criterion",
        {
            **_ITEM,
            **_of(ANNOTATIONS, "criterion"),
            "label": ("VARCHAR", "The resolved label; abstain for 'cannot tell'; null if unresolved or stale"),
            "resolution": ("VARCHAR", "unanimous, majority, adjudicated, claims, unresolved or stale"),
            "adjudicator": ("VARCHAR", "Who ruled on it, if anyone did"),
            **_of(ANNOTATIONS, "kind", "blind", "notes", "labelled_at"),
            **_SEALED,
        },
    ),
    Table(
        "annotations",
        "raw annotation, corrections included",
        _of(ITEMS, "id", "system", "split") | ANNOTATIONS.columns | _SEALED,
    ),
    Table(
        "judgments",
        "item, criterion and judge: the verdict of the last run's version, on the item as it now stands",
        _ITEM | {name: column for name, column in JUDGMENTS.columns.items() if name not in _ONLY_IN_HISTORY} | _SEALED,
    ),
    LEDGER,
    CHECKS,
    replace(ITEMS, name="items_history", columns=ITEMS.columns | _SEALED),
    Table(
        "judgments_history",
        "stored judgment: every version, probe, repeat and claim",
        _ITEM | JUDGMENTS.columns | _SEALED,
    ),
)
"""Each has its query under sql/views/."""

LAST_RUN = tuple(Table(t.name, f"{t.grain}, in the last run", t.columns | RUN_COLUMNS) for t in STORED)
EVERY_RUN = tuple(Table(f"{t.name}_history", f"run, {t.grain}", t.columns | RUN_COLUMNS) for t in STORED)

VIEWS = {
    view.name: view
    for view in sorted((*QUERIED, *LAST_RUN, *EVERY_RUN), key=lambda view: view.name.endswith("_history"))
}
