"""An audit as flat tables: what `Audit.table` returns, and what each run leaves in the store as Parquet."""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa

from requal.config.policy import ROLES
from requal.errors import InputError, quoted, suggest
from requal.records.audit import Audit
from requal.records.base import Measure
from requal.records.decisions import Result
from requal.records.figures import Figures
from requal.report.answers import gate_refusal, holds_back
from requal.report.outline import entries, gated
from requal.store.tables import Table
from requal.wording import slice_name

TableRow = dict[str, Any]
_TYPES = {"VARCHAR": pa.string(), "DOUBLE": pa.float64(), "BIGINT": pa.int64(), "BOOLEAN": pa.bool_()}
_JUDGE = {"judge": ("VARCHAR", "The judge's name"), "criterion": ("VARCHAR", "The criterion")}
_SLICE = _JUDGE | {
    "judge_version": ("VARCHAR", "A hash of all that can change its verdicts"),
    "slice": ("VARCHAR", "`all items`, or the like of `language=tr & risk=high`"),
}
_INTERVAL = {"lower": ("DOUBLE", "The lower end of its 95% interval"), "upper": ("DOUBLE", "The upper end")}

JUDGES = Table(
    "judges",
    "judge and criterion, the best first",
    {
        **_JUDGE,
        "role": ("VARCHAR", "The highest role that the figures support"),
        "usable_for": ("VARCHAR", "The highest role that the gate allows; null in a comparison"),
        "false_pass": ("DOUBLE", "Of the labelled failures that it decided, the share that it passed"),
        "false_pass_upper": ("DOUBLE", "The upper end of its 95% interval"),
        "false_block": ("DOUBLE", "Of the good items that it decided, the share that it failed"),
        "agreement": ("DOUBLE", "With the labels; for ratings, at the pass mark"),
        "kappa": ("DOUBLE", "The same, beyond chance"),
        "labels": ("BIGINT", "The labels behind these figures"),
        "held_back_by": ("VARCHAR", "What keeps it from the next role"),
    },
)
METRICS = Table(
    "metrics",
    "judge, criterion, slice and measure",
    {
        **_SLICE,
        "measure": ("VARCHAR", "`false_pass`, `agreement`, `kappa` and so on, as in the JSON"),
        "value": ("DOUBLE", "The estimate, weighted as the labels are. Null if there is none"),
        **_INTERVAL,
        "numerator": ("BIGINT", "The items counted, for a rate"),
        "denominator": ("BIGINT", "The items that it rests on"),
        "reason": ("VARCHAR", "Why there is no value"),
    },
)
DECISIONS = Table(
    "decisions",
    "judge, criterion, slice and role",
    {
        **_SLICE,
        "role": ("VARCHAR", "The role"),
        "outcome": ("VARCHAR", "qualified, inconclusive or not_qualified. Grants are in the ledger"),
        "reason": ("VARCHAR", "The requirements that are not met, of this role and those before it"),
        "more_labels": ("BIGINT", "The labels to add next, by the forecast"),
        "look": ("BIGINT", "k, the number of counted looks"),
        "provisional": ("BOOLEAN", "Labels were added, but too few for a new counted look"),
    },
)
PROBES = Table(
    "probes",
    "judge, criterion and probe",
    {
        **_JUDGE,
        "probe": ("VARCHAR", "The probe"),
        "outcome": ("VARCHAR", "flagged, within_threshold, low_power, void, errored or skipped"),
        "effect": ("DOUBLE", "What the change did"),
        **_INTERVAL,
        "threshold": ("DOUBLE", "The largest effect that is tolerated"),
        "n": ("BIGINT", "The items that the effect rests on"),
        "limits": ("BOOLEAN", "Whether it stops a role"),
        "reason": ("VARCHAR", "The outcome in words"),
    },
)
RANKINGS = Table(
    "rankings",
    "judge, criterion and system",
    {
        **_JUDGE,
        "system": ("VARCHAR", "The system"),
        "items": ("BIGINT", "Its labelled items that the judge decided"),
        "by_labels": ("DOUBLE", "Its pass rate by the labels"),
        "by_judge": ("DOUBLE", "Its pass rate by the judge"),
    },
)
DISAGREEMENTS = Table(
    "disagreements",
    "listed item on which a judge differs from the label",
    _JUDGE
    | dict.fromkeys(
        (
            *("id", "system", "slice", "label", "verdict", "rationale", "notes", "input", "output", "output_b"),
            *("kind", "context", "reference", "order_shown", "verdict_swapped"),
        ),
        ("VARCHAR", "As in the JSON"),
    ),
)
STORED = (METRICS, DECISIONS, PROBES)
RUN_COLUMNS = {"run": ("VARCHAR", "The run"), "time": ("TIMESTAMP", "When it began, in UTC")}
"""What the stored copy of a table adds."""


def audit_table(audit: Audit, name: str) -> pa.Table:
    return pa.Table.from_pylist(audit_rows(audit, name), _schema(_TABLES[name][0]))


def audit_rows(audit: Audit, name: str) -> list[TableRow]:
    if name not in _TABLES:
        raise InputError(f"an audit has no table {quoted(name)}.", suggest(name, _TABLES))
    table, rows = _TABLES[name]
    return [{column: row.get(column) for column in table.columns} for row in rows(audit)]


def _schema(table: Table) -> pa.Schema:
    return pa.schema({column: _TYPES[kind] for column, (kind, _) in table.columns.items()})


def _scope(result: Result) -> TableRow:
    named = {"judge": result.judge, "criterion": result.criterion, "judge_version": result.judge_version}
    return named | {"slice": slice_name(result.slice)}


def _judges(audit: Audit) -> Iterator[TableRow]:
    for entry in entries(audit):
        pooled = entry.pooled
        yield {
            **_scope(pooled),
            **{name: gated(pooled, name).value for name in ("false_pass", "false_block", "agreement", "kappa")},
            "role": pooled.role,
            "usable_for": entry.answer.usable_for,
            "false_pass_upper": pooled.false_pass.upper,
            "labels": pooled.support.labelled,
            "held_back_by": gate_refusal(entry.answer) or holds_back(pooled) or None,
        }


def _metrics(audit: Audit) -> Iterator[TableRow]:
    for result in audit.results:
        scope = _scope(result)
        for name in Figures.model_fields:
            if isinstance(measure := getattr(result, name), Measure):
                yield scope | vars(measure) | {"measure": name}


def _decisions(audit: Audit) -> Iterator[TableRow]:
    for result in audit.results:
        scope, unmet = _scope(result), []
        for role in ROLES:
            decision = result.decisions[role]
            unmet += [part.reason for part in decision.requirements if part.status != "met"]
            yield scope | vars(decision) | {"role": role, "reason": "; ".join(dict.fromkeys(unmet)) or None}


def _rankings(audit: Audit) -> Iterator[TableRow]:
    return (vars(ranking) | vars(system) for ranking in audit.rankings for system in ranking.systems)


def _disagreements(audit: Audit) -> Iterator[TableRow]:
    return (vars(disagreement) | {"slice": slice_name(disagreement.slice)} for disagreement in audit.disagreements)


_TABLES: dict[str, tuple[Table, Callable[[Audit], Iterator[TableRow]]]] = {
    "judges": (JUDGES, _judges),
    "metrics": (METRICS, _metrics),
    "decisions": (DECISIONS, _decisions),
    "probes": (PROBES, lambda audit: map(vars, audit.probes)),
    "rankings": (RANKINGS, _rankings),
    "disagreements": (DISAGREEMENTS, _disagreements),
}
