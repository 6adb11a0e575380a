"""The commands that the manual shows, run as they are written."""

import json
import re
import shlex
from pathlib import Path

import pytest

from requal import Packet
from requal.data.demo import judges
from requal.data.demo.replies import replies
from support.projects import command, read_csv, write_csv

ROOT = Path(__file__).parents[1]
FROM_SCRATCH = ["README.md", "docs/first-audit.md", "docs/labelling.md"]
PAGES = sorted(path.relative_to(ROOT).as_posix() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


def shown(page):
    """The words of each `requal` or `cd` command in the page's code blocks."""
    blocks = re.findall(r"```\w*\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    lines = re.findall(r"^ *(?:- run: )?((?:requal|cd) .*)$", "\n".join(blocks).replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(line.removesuffix("; status=$?"), comments=True) for line in lines]


def fill_in(file, lenient):
    """Play the labeller, by the ledger, for the packet that an import names."""
    name = Path(file).name.partition(".")[0]
    rows = read_csv(Path("packets") / f"{name}.csv")
    for row in rows:
        right = judges.ledger(Packet(None, output=row["output"], context=row["context"])).label
        row["label"] = "pass" if lenient else right
    if file.endswith(".json"):
        Path(file).write_text(json.dumps([{key: row[key] for key in ("packet_id", "label")} for row in rows]))
    else:
        write_csv(Path(file), rows)


def follow(page, monkeypatch):
    for program, *words in shown(page):
        if program == "cd":
            monkeypatch.chdir(words[0])
        elif words[0] != "serve":  # It runs until stopped, and has tests of its own.
            if words[:2] == ["labels", "import"]:
                fill_in(words[2], lenient="second" in words[2])
            result = command(*words)
            assert result.exit_code == 0, f"{page}: requal {shlex.join(words)}\n{result.output}"


def write_results():
    judged = [row | {"human": row["label"], "mini": "pass", "strong": row["label"]} for row in replies(60)]
    write_csv(Path("results.csv"), [row | {"model": row["system"]} for row in judged])


@pytest.mark.parametrize("page", FROM_SCRATCH)
def test_a_page_that_starts_from_nothing(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    write_results()
    if not any(words[1] == "init" for words in shown(page)):
        command("init")
    follow(page, monkeypatch)
    assert list(tmp_path.rglob("reports/report.html"))


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
