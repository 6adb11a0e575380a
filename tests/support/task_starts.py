"""What the how-to pages start from: the replies of the demo, whose labels are true by construction."""

import json
import random
import shutil
from pathlib import Path

from requal import Packet
from requal.data.demo import judges
from requal.data.demo.replies import KINDS, STATEMENTS, STATUSES, replies
from support.manual import ROOT
from support.projects import command, read_csv, write_csv

FIXTURES = ROOT / "tests" / "fixtures"
RUBRIC = """\
name: grounded
version: 1
criteria:
  - id: grounded
    question: Does the reply state the status and the amount that the ledger holds?
"""
CONFIG = """\
name: support
sources:
  - path: replies.csv
    columns: {input: question, context: ledger, output: reply}
    slices: [language]
rubrics: [rubrics/grounded.yaml]
judges:
  - {name: strong, type: python, function: "judges:ledger"}
"""
MINI = '  - {name: mini, type: python, function: "judges:skimmer"}\n'
LABELS = "labels: [{path: replies.csv, kind: program, blind: true}]\n"
PADDING = (
    " We understand how much this matters to you, and we are always here to help with anything else that you need."
)


def _answers(tickets, seed=0):
    """One system's replies, a quarter of them wrong."""
    rows = (row for row in replies(tickets, seed) if row["system"] == "plain")
    columns = ("language", "question", "ledger", "reply", "label")
    return [{"id": _ticket(row)} | {name: row[name] for name in columns} for row in rows]


def _ticket(row):
    return row["id"].partition("-")[0]


def _project(folder, rows, *more_config):
    write_csv(folder / "replies.csv", rows)
    (folder / "rubrics").mkdir()
    (folder / "rubrics" / "grounded.yaml").write_text(RUBRIC)
    (folder / "requal.yaml").write_text("".join([CONFIG, *more_config]))
    shutil.copy(judges.__file__, folder / "judges.py")


def _erring(chance, label, misses, blocks):
    """The verdict of a judge that passes this share of failures, and fails that share of passes."""
    if label == "fail":
        return "pass" if chance.random() < misses else "fail"
    return "fail" if chance.random() < blocks else "pass"


def support(folder):
    """After a run, with versions to score. `mini` likes long replies, and `strong` awaits approval."""
    _project(folder, _answers(900), MINI, LABELS, "splits: {development: 0.1, qualification: 0.8, acceptance: 0.1}\n")
    old = _answers(200, seed=1)
    new, wordy = [], [row | {"reply": row["reply"] + PADDING} for row in old]
    fixed = [row for row in old if row["label"] == "fail"][12:]
    broken = [row for row in old if (row["label"], row["language"]) == ("pass", "en")][:2]
    for row in old:
        if row in fixed:
            row = row | {"reply": _right_reply(row)}
        elif row in broken:
            row = row | {"reply": row["reply"].replace(" EUR", "0 EUR")}
        new.append(row)
    for name, rows in {"old": old, "new": new, "wordy": wordy}.items():
        unlabelled = ({key: value for key, value in row.items() if key != "label"} for row in rows)
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, unlabelled)))
    assert command("run", "--project", folder).exit_code == 0


def _right_reply(row):
    entry = dict(field.split("=") for field in row["ledger"].split())
    language = row["language"]
    words = {"kind": KINDS[language][entry["type"]], "status": STATUSES[language][entry["status"]]}
    return STATEMENTS[language].format(amount=entry["amount"], **words)


def unlabelled(folder):
    """Replies with no labels, and one judge."""
    _project(folder, _answers(400), "probes: {automatic: false}\n")


def labelled_elsewhere(folder):
    unlabelled(folder)
    words = {"pass": "ok", "fail": "wrong"}
    write_csv(
        folder / "reviewed.csv", [{"ticket": row["id"], "decision": words[row["label"]]} for row in _answers(200)]
    )


def scored(folder):
    """Labelled replies with a score that tells the classes apart, though not cleanly."""
    chance, means = random.Random(0), {"pass": 0.75, "fail": 0.25}
    rows = [
        row | {"faithfulness": round(min(max(chance.gauss(means[row["label"]], 0.15), 0), 1), 2)}
        for row in _answers(400)
    ]
    _project(folder, rows, LABELS)


def table(folder):
    """Labels beside two judges' verdicts, and traffic of which a tenth is labelled."""
    chance = random.Random(0)
    rows = [
        {
            "ticket": _ticket(row),
            "model": row["system"],
            "language": row["language"],
            "human": row["label"],
            "mini": _erring(chance, row["label"], misses=0.45, blocks=0.05),
            "strong": _erring(chance, row["label"], misses=0.08, blocks=0.04),
        }
        for row in replies(500)
    ]
    write_csv(folder / "results.csv", rows[:400])
    drawn = set(chance.sample(range(len(rows)), 100))
    write_csv(folder / "traffic.csv", [row if n in drawn else row | {"human": ""} for n, row in enumerate(rows)])


def outputs(folder):
    names = {
        "id": "id",
        "model": "system",
        "language": "language",
        "question": "question",
        "context": "ledger",
        "answer": "reply",
    }
    rows = replies(100)
    write_csv(folder / "outputs.csv", [{name: row[field] for name, field in names.items()} for row in rows])


def designs(folder):
    """Ratings from 1 to 5, and preferences that are recorded as the slot which was shown."""
    chance = random.Random(0)
    levels = [chance.randint(1, 5) for _ in range(300)]
    off = [chance.choices((-1, 0, 1), (1, 6, 2))[0] for _ in levels]
    ratings = [{"human": level, "mini": min(max(level + step, 1), 5)} for level, step in zip(levels, off, strict=True)]
    write_csv(folder / "ratings.csv", ratings)
    pairs = []
    for number in range(300):
        better, shown = chance.choice("AB"), chance.choice(("AB", "BA"))
        slot = "A" if chance.random() < 0.2 else "AB"[shown.index(better)]
        pairs.append({"pair": number, "human": better, "shown": shown, "mini": slot})
    write_csv(folder / "pairs.csv", pairs)


def traces(folder):
    shutil.copy(FIXTURES / "traces" / "langfuse.json", folder / "traces.json")
    shutil.copy(FIXTURES / "traces" / "langfuse-scores.json", folder / "scores.json")


def logs(folder):
    shutil.copy(FIXTURES / "inspect" / "quiz.eval", folder)


def _filled(packet):
    rows = read_csv(packet)
    return [
        row | {"label": judges.ledger(Packet(None, output=row["output"], context=row["context"])).label} for row in rows
    ]


def doubt(reader, annotator):
    """The labeller thinks again, and cannot tell on three items."""
    packet = Path("packets") / f"round-1-{annotator}.csv"
    write_csv(packet, [row | {"label": "abstain"} if n < 3 else row for n, row in enumerate(_filled(packet))])
    assert command("labels", "import", packet, "--kind", "human").exit_code == 0


def spot_check(reader, file):
    write_csv(Path(file), _filled(next(Path("packets").glob("change-*.csv"))))


def backups(reader):
    (folder := Path("backups").absolute()).mkdir()
    reader.patch.setenv("BACKUPS", str(folder))


def lose_store(reader):
    shutil.rmtree("store")


STARTS = {
    "support": support,
    "support-unlabelled": unlabelled,
    "labelled-elsewhere": labelled_elsewhere,
    "scored": scored,
    "table": table,
    "outputs": outputs,
    "designs": designs,
    "traces": traces,
    "logs": logs,
}
ACTS = {"doubt": doubt, "spot-check": spot_check, "backups": backups, "lose-store": lose_store}
