"""What a page of the manual may start from (`start: NAME`), and what its people do off the page (`do: NAME WORDS`).

A start fills a folder. An act is given the `Reader`, whose `patch` and `enter_context` last to the end of the page.
"""

import json
import re
from pathlib import Path

from requal import Packet
from requal.data.demo import judges
from support import task_starts
from support.manual import ROOT
from support.projects import command, read_csv, write_csv
from support.provider import Provider, verdict
from support.tuning import is_writing


def clone(folder):
    (folder / "examples").symlink_to(ROOT / "examples")


def label(reader, file, always=None):
    """Write `file` as the answers to the packet of that name: by the ledger, unless `always` is the one answer."""
    rows = read_csv(Path("packets") / f"{Path(file).name.partition('.')[0]}.csv")
    for row in rows:
        row["label"] = always or judges.ledger(Packet(None, output=row["output"], context=row["context"])).label
    if file.endswith(".json"):
        Path(file).write_text(json.dumps([{key: row[key] for key in ("packet_id", "label")} for row in rows]))
    else:
        write_csv(Path(file), rows)


def serve_judge(reader):
    """A scripted model at $JUDGE_URL. It checks only the amount, unless its prompt tells it to compare the status."""

    def reply(asked):
        if is_writing(asked):
            return "- Compare the status in the reply with the status in the ledger, and fail the reply if they differ."
        context, output = ("".join(re.findall(line, asked.item)) for line in ("order=.*", r".*\d EUR.*"))
        if "Compare the status" in asked.prompt:
            said = judges.ledger(Packet(None, output=output, context=context))
            return verdict(said.label, said.rationale)
        amount = re.search(r"amount=(\d+)", context)[1]
        if f"{amount} EUR" in output:
            return verdict("pass", f"The amount, {amount} EUR, matches the ledger.")
        return verdict("fail", f"The ledger says {amount} EUR, and the reply does not.")

    reader.patch.setenv("JUDGE_URL", reader.enter_context(Provider(reply)).url)


STARTS = {
    "empty": lambda folder: None,
    "clone": clone,
    "unlabelled": lambda folder: command("init", folder),
} | task_starts.STARTS
ACTS = {"serve-judge": serve_judge, "label": label} | task_starts.ACTS
