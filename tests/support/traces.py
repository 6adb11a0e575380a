"""The exports in fixtures/traces, and small ones written as Langfuse's."""

import json
from pathlib import Path

from requal.readers.selection import Selection
from requal.readers.tables import column_names, read_table

FIXTURES = Path(__file__).parents[1] / "fixtures/traces"
EXPORTS = {
    "otel.jsonl": None,
    "openinference.json": None,
    "phoenix.jsonl": "phoenix-annotations.jsonl",
    "phoenix-frame.csv": "phoenix-frame-annotations.csv",
    "langfuse.json": "langfuse-scores.json",
    "langsmith.jsonl": "langsmith-feedback.jsonl",
    "mlflow.jsonl": None,
}
"""Each with its second file of scores."""
HOURS = "The help desk is open from nine to five."
TURNS = [
    ("How long do refunds take?", "Five days.", f"Refunds take five days.\n\n{HOURS}"),
    ("Where is order 17?", "Order 17 has shipped.", f"Orders ship from Leeds.\n\n{HOURS}"),
    ("Do you ship to Türkiye?", "Yes, we do.", f"We ship within the UK only.\n\n{HOURS}"),
    ("Can I pay by cheque?", "Yes, by cheque.", f"We take cards only.\n\n{HOURS}"),
]
"""The question, answer and context of each trace in every fixture."""


def items_in(path, **selected):
    """By time, without their blank cells."""
    selection = Selection(**selected)
    names = column_names(path, selection=selection)
    rows = read_table(path, {name: name for name in names}, selection=selection).select(names).to_pylist()
    return sorted(({name: cell for name, cell in row.items() if cell} for row in rows), key=lambda row: row["time"])


def records_in(name):
    text = (FIXTURES / name).read_text(encoding="utf-8")
    return json.loads(text)["data"] if name.startswith("langfuse") else list(map(json.loads, text.splitlines()))


def write_lines(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def observation(name, given=None, result=None, *, parent=None, kind="SPAN", second=0, trace="t", **more):
    start = f"2026-03-02T09:{second // 60 % 60:02d}:{second % 60:02d}Z"
    fields = {"id": name, "traceId": trace, "parentObservationId": parent, "type": kind, "name": name}
    return fields | {"startTime": start, "input": given, "output": result} | more


def score(trace, source, value, *, name="correct", minute=0, **more):
    fields = {"traceId": trace, "name": name, "source": source, "value": value}
    return fields | {"timestamp": f"2026-03-02T10:{minute:02d}:00Z"} | more


def sums(count):
    """Traces of additions, every third answered wrongly."""
    return [
        observation(f"s{n}", f"What is {n} + 1?", f"It is {n + 1 + (n % 3 == 0)}.", trace=f"t{n}", second=n)
        for n in range(count)
    ]
