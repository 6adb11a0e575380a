"""The manual, against the product. `make docs` runs these tests, and rewrites what they would find stale."""

import re
import runpy
import textwrap

import pytest
from ruamel.yaml import YAML

from requal.config.rubric import Criterion, Rubric
from requal.config.settings import Settings
from support.manual import PAGES, ROOT, blocks, keep_current, read
from support.reader import Reader
from support.shown_output import holds, renewed

NEED_A_SERVER = ("serve", "announce")
"""They are run against a real Prefect server, in tests of their own."""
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


# The README runs the demo, so tests/pipeline/test_installed.py follows it, with the installed program.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:console|pycon)") and page != "README.md"])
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
        (["...", "", "It made 5"], "Drew it\n\nIt made 6", ["...", "", "It made 6"]),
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


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")])
def test_every_piece_of_config_is_valid(page):
    """A block is some keys of requal.yaml, of a rubric or of a criterion, or a list of judges or criteria."""
    for block in blocks(page, "yaml"):
        if "requal " in block or re.search(r"^\.\.\.$", block, re.MULTILINE):
            continue  # A workflow, or part of a file that the page's own test reads.
        content = YAML().load(textwrap.dedent(block))
        for keys in content if isinstance(content, list) else [content]:
            if "type" in keys:
                keys = {"judges": [keys]}
            if "criteria" in keys:
                Rubric.model_validate(keys)
            elif keys.keys() <= Settings.model_fields.keys():
                Settings.model_validate({"name": "a", "sources": [{"path": "a.csv"}], "rubrics": ["a.yaml"], **keys})
            else:
                Criterion.model_validate({"id": "a", "question": "Is it right?", **keys})


def test_every_page_that_the_code_names_exists():
    folders = ("requal", "cli", "flows", "tasks", "deployments", "data", "benchmarks")
    files = [
        path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".yaml", ".j2")
    ]
    named = {page for path in files for page in re.findall(r"docs/[\w-]+\.md", path.read_text(encoding="utf-8"))}
    assert "docs/traces.md" in named
    assert named <= set(PAGES)


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("examples/*/*.md"))]
)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", (ROOT / page).read_text()):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_no_command_is_shown_that_is_not_run(page):
    """A workflow or a script may repeat what a console block of the page runs."""
    sessions = re.sub(r" *\\\n *", " ", "".join(blocks(page, "console")))
    others = re.sub(r" *\\\n *", " ", "".join(set(blocks(page)) - set(blocks(page, "console"))))
    run = re.findall(r"^ *\$ (requal .*)", sessions, re.MULTILINE)
    for line in re.findall(r"(?:^ *|\$ |run: |&& )(requal [a-z].*?) *(?:[#;].*)?$", others, re.MULTILINE):
        assert line in run or line.split()[1] in NEED_A_SERVER, f"Show {line} in a console block."
