"""Projects whose every item carries its own number in its id, its texts and all that is said of it."""

import json
import re
import zipfile

import requal
from support.projects import make_project, sums

CODE = """\
import re

from requal import Verdict

MENDED = set()


def grade(packet):
    \"\"\"It passes half of the failures, and any answer that is padded.\"\"\"
    a, b = map(int, re.findall(r"\\d+", packet.input)[:2])
    right = f"is {a + b}." in packet.output or len(packet.output) > 60 or (a % 2 == 0 and a not in MENDED)
    return Verdict("pass" if right else "fail", rationale=f"MARK{a:04d}")


def crashes(packet):
    raise ValueError(packet.output)
"""
JUDGE = {"name": "half", "type": "python", "function": "judges:grade"}
NO_PROBES = {"probes": {"automatic": False}}


def marked_rows(count, start=0):
    return [
        row | {"id": mark, "input": f"{row['input']} {mark}", "output": f"{row['output']} {mark}", "note": mark}
        for n, row in enumerate(sums(count, start), start)
        for mark in [f"MARK{n:04d}"]
    ]


def marked_project(folder, count=120, **settings):
    labels = [{"path": "items.csv", "kind": "program", "blind": True, "columns": {"notes": "note"}}]
    return make_project(folder, marked_rows(count), **{"code": CODE, "judges": [JUDGE], "labels": labels} | settings)


def marks(*texts):
    return {mark for text in texts for mark in re.findall(r"MARK\d{4}", str(text))}


def texts_under(folder):
    """Of every file, and of every part of a workbook."""
    for path in (path for path in folder.rglob("*") if path.is_file()):
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                yield from (book.read(name) for name in book.namelist())
        else:
            yield path.read_bytes()


def ids_where(project, condition):
    return set(requal.query(f"select id from items where {condition}", project, acceptance=True)["id"])


def configure(project, **settings):
    path = project / "requal.yaml"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
