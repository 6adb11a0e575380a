"""Projects that are labelled on packets and tables, and what their labels come to."""

import json
import re
from datetime import UTC, datetime, timedelta

import requal
from requal.pipeline.inputs import Inputs
from requal.store.workspace import Workspace
from support.projects import make_project, read_csv, sums, write_csv

ROWS = sums(12)
START = datetime(2020, 3, 1, 9, tzinfo=UTC)


def label_table(folder, name, rows=ROWS, **changed):
    """Write the right labels, but for those changed by id, and return the file's entry for `labels`."""
    (folder / name).parent.mkdir(exist_ok=True)
    write_csv(folder / name, [{"id": row["id"], "label": changed.get(row["id"], row["label"])} for row in rows])
    return {"path": name, "kind": "program"}


def right_answer(text):
    a, b = map(int, re.search(r"What is (\d+) \+ (\d+)", text).groups())
    return "pass" if f"It is {a + b}." in text else "fail"


def answered(packet, answer=right_answer):
    """A packet's CSV rows, each with a label."""
    return [row | {"label": answer(" ".join(row.values()))} for row in read_csv(packet)]


def sampled_project(folder, size=12, annotators=("first",), overlap=None, **settings):
    """A project whose items are all on packets, and the first packet's rows, rightly labelled."""
    project = make_project(folder, sums(size), **{"labels": [], "sampling": {"formats": ["csv"]}} | settings)
    packets = requal.sample(project, size=size, annotators=annotators, overlap=overlap).packets
    return project, answered(project / "packets" / f"{packets[0].name}.csv")


def id_of(row):
    """The item on a packet's row."""
    return f"q{int(re.search(r'What is (.+?) ', row['input'])[1]):04d}"


def send_back(project, rows, name="done.csv", **options):
    (project / name).parent.mkdir(exist_ok=True)
    return requal.import_labels(write_csv(project / name, rows), kind="program", project=project, **options)


def download(project, name, rows, start=START):
    """A packet's rows as the page saves them. They were answered in turn from `start`, or else `at` their own time."""
    times = [row.get("at", start + timedelta(seconds=1.25 * place)) for place, row in enumerate(rows)]
    answers = [
        {"packet_id": row["packet_id"], "label": row["label"], "labelled_at": time.isoformat(), "annotator": "first"}
        for row, time in zip(rows, times, strict=True)
        if row
    ]
    (project / name).write_text(json.dumps(answers))
    return project / name


def labels_and_doubts(project):
    """Each item's usable label, and each doubtful item's doubt, by id."""
    with Workspace(project) as space, Inputs(space).stored():
        ids = dict(space.db.connection.sql("select item, id from population").fetchall())
        labels = space.db.connection.sql("select item, label from labels where claim is null and label <> 'abstain'")
        labelled = {ids[item]: label for item, label in labels.fetchall()}
        return labelled, {ids[row["item"]]: row["doubt"] for row in space.db.rows("labels/doubtful")}


def doubts(project):
    return labels_and_doubts(project)[1]
