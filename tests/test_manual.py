"""The commands that the manual shows, run as they are written."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from requal import Packet
from requal.data.demo import judges
from requal.data.demo.replies import replies
from support.manual import PAGES, ROOT, blocks, commands, keep_current, read, shown
from support.monitoring import edit
from support.projects import command, make_project, read_csv, sums, write_csv
from support.reader import Reader
from support.shown_output import holds, renewed

FROM_SCRATCH = ["README.md", "docs/first-audit.md", "docs/labelling.md"]
AFTER_A_RUN = [page for page in PAGES if shown(page) and page not in FROM_SCRATCH]

ANSWER = r"\A(Nothing can be said|No judge can be trusted|\w+ is the best judge|\w+: its figures support)"
PRINTS = {
    "compare --judge strong": r"\Astrong is the best judge.*mini supports exploration only; it passes 100% of failures",
    "compare": r"\ANo judge can be trusted.*mini supports exploration only",
    "push": r"\APushed [1-9]\d files",
    "pull": r"\ANothing to pull",
    "init --ci": r"requal-nightly\.yml.*requal-gate\.yml",
    "init": r"Made a project in .*my-audit",
    "run --dry-run": r"grade: [\d,]+ calls.*A run would make [\d,]+ calls",
    "run": ANSWER + r".*Calls: [\d,]+ made",
    "nightly": r"\Amini is the best judge.*Calls: 150 made",  # one sentinel, as both judges are one version
    "backfill": r"There is nothing to regrade",
    "sample": r"Drew [1-9]\d* more items.*round-\d-\w+\.html",
    "labels import": r"Read ([1-9]\d*) labels: \1 new",
    "labels adjudicate": r"adjudicator has [1-9]\d* items to label",
    "try": r"labelled fail, judged pass",
    "request": r'"function": "grade".*"output": ',
    "probe": r"length +within threshold.*injection +within threshold",
    "status": r"mini +grounded +all items, [^\n]* optimization .*strong +grounded +all items, [^\n]* optimization",
    "gate": r"\AGranted: mini for monitoring on grounded",
    "approve": r"strong +grounded +all items, [^\n]* release_blocking",
    "revoke": r"mini +grounded +all items, [^\n]* diagnostic .*ada revoked it",
    "unseal": r"Unsealed [1-9]\d* labelled items",
    "start-afresh": r"The ledger holds all that requal.lock does",
    "score --labels": r"\ABy human labels, the new version is better.*30 of the packet's 30 pairs are labelled",
    "score --packet": r"Label one of these.*change-\w+-50\.html",
    "score --markdown": r"\A## Product check: grounded.*Passed: a drop of more than 2 points is ruled out",
    "score --baseline": r"By mini, the new version is better: \+50\.0 points.*30 fixed and 0 broken of 60",
    "score --min-pass": r"\APassed: .*all +60 +100% ",
    "score --acceptance": r"mini graded ([1-9]\d*) on grounded.*all +\1 +[67]\d",
    "score": r"mini graded 60 on grounded.*all +60 +100% ",
    "schema": r'\A{\s+"\$schema": .*"properties"',
    "report --markdown": r"\A## Judge audit: sums.*\| mini \| \*\*release blocking",
    "report": r"Report of run 00001-.*report\.html",
    "sql tables": r"\nitems +\n.*\njudgments +\n",
    "sql false_pass": r"mini +0 +0\.0[12]",
    "sql agreement": r"mini +tr +1",
    "sql rationale": r"\Ajudge +id +rationale\s+─+\s*\Z",
    "export --out": r"labels\.xlsx: [1-9]\d\d rows",
    "export": r"items\.parquet: ([1-9]\d\d) rows.*labels\.parquet: \1 rows",
}
"""What a command must print, by the first entry all of whose words it has. A new command in the manual needs one."""


def check_output(words, printed):
    has = set(re.findall(r"[\w-]+", " ".join(words)))
    patterns = [pattern for key, pattern in PRINTS.items() if key.split()[0] == words[0] and set(key.split()) <= has]
    assert patterns, f"Say in PRINTS what requal {shlex.join(words)} prints."
    assert re.search(patterns[0], printed, re.DOTALL), f"requal {shlex.join(words)}\n{printed}"
    for written in re.findall(r"\S+\.(?:html|xlsx|parquet)\b", printed):
        assert Path(written).stat().st_size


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
        elif words[0] not in ("serve", "label"):  # They run until stopped, and have tests of their own.
            if words[:2] == ["labels", "import"]:
                fill_in(words[2], lenient="second" in words[2])
            if "--labels" in words:
                rows = read_csv(next(Path("packets").glob("change-*.csv")))
                labelled = [row | {"label": "fail" if "It is 7." in row.values() else "pass"} for row in rows]
                write_csv(Path(words[words.index("--labels") + 1]), labelled)
            result = command(*words)
            assert result.exit_code == 0, f"requal {shlex.join(words)}\n{result.output}"
            check_output(words, result.stdout)


def write_results():
    judged = [row | {"human": row["label"], "mini": "pass", "strong": row["label"]} for row in replies(60)]
    write_csv(Path("results.csv"), [row | {"model": row["system"]} for row in judged])


@pytest.mark.parametrize("page", [page for page in FROM_SCRATCH if page in PAGES and shown(page)])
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
        source={"slices": ["language"]},
        rubric={"name": "sums", "criteria": [{"id": "grounded", "question": "Is the sum right?"}]},
        judges=[{"name": name, "type": "python", "function": "judges:adder"} for name in ("mini", "strong")],
        splits={"qualification": 0.9, "acceptance": 0.1},
    )
    good = [row for row in sums(90, start=1000) if row["label"] == "pass"]
    (folder / "new.jsonl").write_text("\n".join(map(json.dumps, good)))
    worse = [row | {"output": "It is 7."} for row in good[:30]] + good[30:]
    (folder / "old.jsonl").write_text("\n".join(map(json.dumps, worse)))
    assert command("run", "--project", folder).exit_code == 0
    return folder


@pytest.mark.parametrize("page", AFTER_A_RUN)
def test_a_page_that_starts_from_an_audit(audited, tmp_path, monkeypatch, page):
    # Each example stands alone: one revokes the role that the next one asks for.
    for number, lines in enumerate(filter(None, (commands(b) for b in blocks(page) if b.lstrip()[:2] != "$ "))):
        monkeypatch.chdir(shutil.copytree(audited, tmp_path / str(number)))
        if page == "docs/remote.md":
            edit(Path("requal.yaml"), lambda config: config.update(remote="../remote"))
        follow(lines, monkeypatch)


REFERENCE, LINEAGE = (runpy.run_path(str(ROOT / "docs" / script)) for script in ("reference.py", "lineage.py"))


@pytest.mark.parametrize("page", REFERENCE["PARTS"])
def test_the_reference_is_that_of_the_code(page):
    keep_current(page, REFERENCE["page"](page, read(page)))


@pytest.mark.parametrize("page", ["docs/architecture.md"])
def test_the_lineage_is_that_of_the_queries(page):
    keep_current(page, LINEAGE["page"](read(page)))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("starts")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:console|pycon)")])
def test_a_page_shows_what_its_commands_print(scratch, tmp_path, page):
    with Reader(scratch, tmp_path) as reader:
        keep_current(page, reader.follow(read(page)))


@pytest.mark.parametrize(
    ("shown", "printed", "expected"),
    [
        (["Granted until 2026-01-02 (run 00001-0a1b2c3d)."], "Granted\nuntil 2027-03-04 (run 00001-99ffee00).", None),
        (["first", "...", "last"], "first\nmiddle\nlast", None),
        ([], "one\ntwo\n", ["one", "two"]),
        (["mini passes 12% of failures"], "mini passes 13% of failures", ["mini passes 13% of failures"]),
        (["rate 0.123456789"], "rate 0.123456788", ["rate 0.123456788"]),
        (["Granted."], "Granted.\nBut not in tr.", ["Granted.", "But not in tr."]),
        (["...", "It made 5 calls", "..."], "Drew it\nIt made 6 calls\nDone", ["...", "It made 6 calls", "..."]),
        (["...", "5 calls", "..."], "It made\n15 calls\nDone", ["...", "15 calls", "..."]),
    ],
)
def test_shown_output_is_renewed_only_when_it_is_wrong(shown, printed, expected):
    assert holds(shown, printed) == (expected is None)
    assert renewed(shown, printed) == (expected or shown)


@pytest.mark.parametrize("session", ["$ requal status\n", "$ requal status\n$ echo $?\n0\n", "$ requal --help\n...\n"])
def test_a_page_cannot_hide_a_failure_or_all_the_output(scratch, tmp_path, session):
    with Reader(scratch, tmp_path) as reader, pytest.raises(AssertionError, match=r"exits 2|Show some"):
        reader.follow(f"```console\n{session}```\n")


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
