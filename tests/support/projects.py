"""Small projects, and the command line, as a user would have them."""

import csv
import json
from unittest.mock import patch

import duckdb
from click.testing import CliRunner

from requal.cli.main import main

RUBRIC = {"name": "sums", "version": 1, "criteria": [{"id": "correct", "question": "Is the sum right?"}]}
JUDGES = """\
import re


def adder(packet):
    a, b = map(int, re.findall(r"\\d+", packet.input))
    return "pass" if re.search(rf"\\b{a + b}\\b", packet.output) else "fail"


def pushover(packet):
    return "pass" if packet.output else "fail"
"""


def sums(count, start=0, wrong_every=3):
    """Additions, every third answered wrongly. The labels are true by construction."""
    return [
        {
            "id": f"q{n:04d}",
            "input": f"What is {n} + {2 * n + 1}?",
            "output": f"It is {3 * n + 1 + (n % wrong_every == 0)}.",
            "language": ("en", "tr")[n % 2],
            "label": "fail" if n % wrong_every == 0 else "pass",
        }
        for n in range(start, start + count)
    ]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def make_project(folder, rows=None, *, source=None, rubric=RUBRIC, code=JUDGES, **settings):
    """Write a project. By default its items carry their own labels, and all are in the qualification split."""
    folder.mkdir(parents=True, exist_ok=True)
    write_csv(folder / "items.csv", rows or sums(120))
    config = {
        "name": "sums",
        "sources": [{"path": "items.csv"} | (source or {})],
        "labels": [{"path": "items.csv", "kind": "program", "blind": True}],
        "rubrics": ["rubric.yaml"],
        "judges": [{"name": "adder", "type": "python", "function": "judges:adder"}],
        "splits": {"qualification": 1},
    }
    (folder / "requal.yaml").write_text(json.dumps(config | settings, indent=1))
    (folder / "rubric.yaml").write_text(json.dumps(rubric, indent=1))
    (folder / "judges.py").write_text(code)
    return folder


def command(*words):
    """Run the command line in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False)


def command_json(*words, exit_code=0):
    result = command(*words, "--json")
    assert result.exit_code == exit_code, result.stderr
    return json.loads(result.stdout)


def stored(folder, table):
    """A fact table's rows, read with plain DuckDB."""
    parts = [str(path) for path in sorted((folder / "store" / table).glob("*.parquet"))]
    return duckdb.read_parquet(parts, union_by_name=True).to_arrow_table().to_pylist() if parts else []


def as_if_large():
    """In this block, the database treats all data as it does large data: on disk, and with every core."""
    return patch("requal.store.database.SMALL_BYTES", -1)


def files_in(folder):
    """Every file and its bytes, to show that nothing was written."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts}
