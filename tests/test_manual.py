"""The commands that the manual shows, run as they are written."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from requal import Packet
from requal.data.demo import judges
from requal.data.demo.replies import replies
from support.manual import PAGES, ROOT, blocks, commands, shown
from support.projects import command, make_project, read_csv, sums, write_csv

FROM_SCRATCH = ["README.md", "docs/first-audit.md", "docs/labelling.md"]
AFTER_A_RUN = [page for page in PAGES if shown(page) and page not in FROM_SCRATCH]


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


def follow(lines, monkeypatch):
    for program, *words in lines:
        if program == "cd":
            monkeypatch.chdir(words[0])
        elif words[0] != "serve":  # It runs until stopped, and has tests of its own.
            if words[:2] == ["labels", "import"]:
                fill_in(words[2], lenient="second" in words[2])
            result = command(*words)
            assert result.exit_code == 0, f"requal {shlex.join(words)}\n{result.output}"


def write_results():
    judged = [row | {"human": row["label"], "mini": "pass", "strong": row["label"]} for row in replies(60)]
    write_csv(Path("results.csv"), [row | {"model": row["system"]} for row in judged])


@pytest.mark.parametrize("page", FROM_SCRATCH)
def test_a_page_that_starts_from_nothing(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    write_results()
    if not any(words[1] == "init" for words in shown(page)):
        command("init")
    follow(shown(page), monkeypatch)
    assert list(tmp_path.rglob("reports/report.html"))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """A project with the names that the manual uses, after a run in which both judges earned every role."""
    folder = make_project(
        tmp_path_factory.mktemp("manual") / "project",
        sums(600),
        rubric={"name": "sums", "criteria": [{"id": "grounded", "question": "Is the sum right?"}]},
        judges=[{"name": name, "type": "python", "function": "judges:adder"} for name in ("mini", "strong")],
        splits={"qualification": 0.9, "acceptance": 0.1},
    )
    good = [row for row in sums(90, start=1000) if row["label"] == "pass"]
    (folder / "new.jsonl").write_text("\n".join(map(json.dumps, good)))
    assert command("run", "--project", folder).exit_code == 0
    return folder


@pytest.mark.parametrize("page", AFTER_A_RUN)
def test_a_page_that_starts_from_an_audit(audited, tmp_path, monkeypatch, page):
    # Each example stands alone: one revokes the role that the next one asks for.
    for number, lines in enumerate(filter(None, map(commands, blocks(page)))):
        monkeypatch.chdir(shutil.copytree(audited, tmp_path / str(number)))
        follow(lines, monkeypatch)


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
