"""The files of the demo and of a new project."""

import csv
import io
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from requal.data.demo.replies import replies
from requal.errors import InputError
from requal.files import write_text

DEMO_TICKETS = 800
SAMPLE_TICKETS = 200


def demo_files() -> dict[str, str]:
    copied = {name: _packaged(f"demo/{name}") for name in ("judges.py", "rubrics/grounded.yaml", "requal.yaml")}
    return {"replies.csv": _replies(DEMO_TICKETS, labelled=True)} | copied


def template_files() -> dict[str, str]:
    return {
        "replies.csv": _replies(SAMPLE_TICKETS, labelled=False),
        "rubrics/grounded.yaml": _packaged("demo/rubrics/grounded.yaml"),
        **{name: _packaged(f"template/{name}") for name in ("judges.py", "requal.yaml")},
    }


def write_project(folder: Path, texts: Mapping[str, str]) -> list[Path]:
    """Write all the files or, if one is there with other content, none."""
    for name, text in texts.items():
        if (folder / name).exists() and (folder / name).read_bytes() != text.encode():
            raise InputError("this file exists, and would be overwritten.", "Name another folder.", file=folder / name)
    if not (folder / ".gitignore").exists():
        write_text(folder / ".gitignore", "store/\npackets/\nreports/\nexports/\n__pycache__/\n")
    return [write_text(folder / name, text) for name, text in texts.items()]


def _packaged(name: str) -> str:
    return files("requal.data").joinpath(name).read_text(encoding="utf-8")


def _replies(tickets: int, *, labelled: bool) -> str:
    rows, text = list(replies(tickets)), io.StringIO()
    writer = csv.DictWriter(text, [name for name in rows[0] if labelled or name != "label"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
