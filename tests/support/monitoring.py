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


def recorded_project(folder, rows=None, **settings):
    """A flawless recorded judge, which needs no call."""
    judges = [{"name": "mini", "type": "column", "column": "verdict"}]
    rows = [{"verdict": row["label"]} | row for row in rows or sums(180)]
    return make_project(folder, rows, judges=judges, **settings)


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
    """The real flows, called as the plain functions that they wrap. No page is drawn, and alerts are kept."""

    def __init__(self, monkeypatch):
        self.emitted = []
        for module in ("requal.tasks.notify", "requal.flows.requalify"):
            monkeypatch.setattr(f"{module}.notify", self._keep)
        monkeypatch.setattr("requal.pipeline.report.write_reports", lambda audit, project: None)

    def _keep(self, project, alerts):
        self.emitted += [f"requal.{alert.event}" for alert in alerts]

    def run(self, project, now=None):
        return requal.run(project, now=now)

    def nightly(self, project, now=None):
        from requal.flows.nightly import nightly

        return nightly.fn(project, now).unquote()

    def ladder_change(self, project, now=None):
        from requal.flows.ladder_change import ladder_change

        return ladder_change.fn(project, now).unquote()

    def backfill(self, project, *args, **named):
        from requal.flows.backfill import backfill

        return backfill.fn(project, *args, **named)
