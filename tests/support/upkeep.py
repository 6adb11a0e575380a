"""A project with a model judge on loopback, and its flows run on an injected clock without a Prefect server."""

import json
import random
import re
from datetime import UTC, datetime, timedelta

import requal
from support.projects import make_project, stored, sums, write_csv
from support.provider import Answer, Status, verdict

START = datetime(2030, 1, 1, 2, tzinfo=UTC)
NO_PROBES = {"probes": {"automatic": False}}


def day(number):
    return START + timedelta(days=number)


class Model:
    """It checks sums. `wrong(n)` says on which it errs, and `noise` how often a call flips by chance."""

    def __init__(self, noise=0.0):
        self.noise, self.name, self.down, self.wrong = noise, "adder-1", False, lambda n: False

    def __call__(self, asked):
        if self.down:
            return Status(500)
        a, b = map(int, re.findall(r"\d+", asked.part("input"))[:2])
        right = bool(re.search(rf"\b{a + b}\b", asked.part("output") or ""))
        flips = self.wrong(a) ^ (random.Random(f"{a}:{asked.attempt}").random() < self.noise)
        return Answer(verdict("pass" if right ^ flips else "fail"), model=self.name)


def model_project(folder, provider, rows=None, **settings):
    """Items in items.csv, and their labels in labels.csv, so that traffic can come without any."""
    rows = rows or sums(180, start=1000)
    judge = {"name": "mini", "type": "openai", "model": "adder", "base_url": provider.url, "retries": 0}
    defaults = {"judges": [judge], "labels": [{"path": "labels.csv", "kind": "program", "blind": True}]}
    make_project(folder, rows, **NO_PROBES | defaults | settings)
    write_csv(folder / "labels.csv", [{"id": row["id"], "label": row["label"]} for row in rows])
    return folder


def edit(path, change):
    """Change a config or a rubric that was written as JSON."""
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content, indent=1))


def state(project, role="monitoring", judge="mini", now=START, **more):
    return requal.gate(project, judge=judge, role=role, now=now, **more).state


def events(project, role="monitoring"):
    """The ledger's pooled events on one role, looks aside."""
    rows = stored(project, "ledger")
    return [row["event"] for row in rows if (row["role"], row["slice"]) == (role, "{}") and row["event"] != "look"]


class Flows:
    """The real flows and tasks, called as the plain functions that they wrap. No page is drawn."""

    def __init__(self, monkeypatch):
        import prefect

        from requal.flows import backfill, ladder_change, nightly, requalify
        from requal.pipeline.report import publish
        from requal.tasks import notify

        self.emitted = []
        monkeypatch.setattr(prefect.Task, "__call__", lambda task, *args, **named: task.fn(*args, **named))
        monkeypatch.setattr(notify, "emit_event", lambda name, resource, payload: self.emitted.append(name))
        monkeypatch.setattr("requal.pipeline.report.write_reports", lambda audit: None)
        for module in (requalify, nightly, ladder_change):
            monkeypatch.setattr(module, "report", publish)
        monkeypatch.setattr(ladder_change, "quote", lambda nothing: nothing)
        self.run, self.nightly = requalify.requalify.fn, nightly.nightly.fn
        self.ladder_change, self.backfill = ladder_change.ladder_change.fn, backfill.backfill.fn
