"""The package as others get it: outside the checkout, from a wheel and from a git URL, and its demo."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import requal
from requal.cli.audits import print_audit
from requal.records.audit import RunAudit
from support.browser import DESKTOP, PHONE, assert_sound, open_file
from support.manual import REWRITING, ROOT, keep_current, read
from support.picture import renewed_picture
from support.reader import Reader

UV = [sys.executable, "-m", "uv", "-q"]
FOLDERS = ("requal", "cli", "data", "deployments", "flows", "sql", "tasks")


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The working tree, as a repository of its own."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=tests", "-c", "user.email=tests@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        run(*git, *words)
    return folder


def install(folder, requirement):
    """Into a new environment that borrows this one's dependencies, but not its editable requal."""
    run(*UV, "venv", "--python", sys.executable, folder)
    run(*UV, "pip", "install", "--python", folder / "bin" / "python", "--no-deps", requirement)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return packages


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory, checkout):
    folder = tmp_path_factory.mktemp("wheel")
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", folder, checkout)
    return install(folder / "venv", next(folder.glob("*.whl")))


@pytest.fixture(scope="module")
def readme(tmp_path_factory, from_wheel):
    """The README with what the installed program prints in it, and the folder in which that ran."""
    folder, program = tmp_path_factory.mktemp("elsewhere"), from_wheel.parents[2] / "bin" / "requal"
    with Reader(tmp_path_factory.mktemp("starts"), folder, program) as reader:
        return reader.follow(read("README.md")), folder


@pytest.fixture(scope="module")
def demo(readme):
    (saved,) = readme[1].glob("*/requal-demo/reports/report.json")
    audit = RunAudit.model_validate_json(saved.read_text()).to_dict()
    assert Path(audit["report"]) == saved.with_suffix(".html")
    return audit


def test_the_readme_shows_what_the_program_prints(readme):
    keep_current("README.md", readme[0])


def test_the_readme_has_a_picture_of_todays_demo(demo, browser):
    path = ROOT / "docs" / "report.png"
    if (picture := renewed_picture(path.read_bytes(), Path(demo["report"]), browser)) != path.read_bytes():
        assert REWRITING, 'docs/report.png is stale. Run "make docs".'
        path.write_bytes(picture)


def test_a_picture_is_stale_after_a_change_of_words_or_style_and_not_of_date(tmp_path, browser):
    def renewed(picture, words, colour):
        (page := tmp_path / "report.html").write_text(f'<header id="answer" style="color: {colour}">{words}</header>')
        return renewed_picture(picture, page, browser)

    picture = renewed(b"", "Granted until 2026-01-02", "black")
    assert renewed(picture, "Granted until 2027-03-04", "black") == picture
    assert renewed(picture, "Refused until 2026-01-02", "black") != picture
    assert renewed(picture, "Granted until 2026-01-02", "red") != picture


def test_a_wheel_and_a_git_url_install_the_same_files(tmp_path, checkout, from_wheel):
    from_git = install(tmp_path / "git", f"git+{checkout.as_uri()}")
    expected = contents(checkout / "requal")
    for name in FOLDERS[1:]:
        expected |= {name / path: content for path, content in contents(checkout / name).items()}
    assert contents(from_wheel / "requal") == contents(from_git / "requal") == expected
    assert not any((from_wheel / name).exists() for name in FOLDERS[1:])


def test_the_demo_tells_its_judges_apart(demo):
    supports = {
        (r["judge"], r["slice"].get("language")): r["supports"]
        for r in demo["results"]
        if r["slice"].keys() <= {"language"}
    }
    assert demo["synthetic"]
    assert supports["ledger", None]["monitoring"] == supports["english-only", "en"]["monitoring"] == "qualified"
    assert supports["ledger", None]["optimization"] == supports["skimmer", None]["monitoring"] == "qualified"
    assert supports["skimmer", None]["optimization"] == "not_qualified"
    assert supports["english-only", None]["monitoring"] == "not_qualified"
    assert supports["tone", None]["diagnostic"] == supports["pushover", None]["diagnostic"] == "not_qualified"


JARGON = re.compile(r"(?<!requal )(?<!--)\bprobe|flagged|threshold|floor|alpha|cheapest", re.IGNORECASE)


def first_screen(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["y"] + box["height"] <= page.viewport_size["height"]


def test_the_demo_tells_its_story_in_one_screen_of_the_terminal(demo, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TTY_COMPATIBLE", "0")
    print_audit(RunAudit.model_validate(demo | {"report": "requal-demo/reports/report.html"}), as_json=False)
    text = capsys.readouterr().out
    lines = text.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 100
    story = ("ledger may be used today", "synthetic", "not clearly ahead of skimmer", "The product fails in 39.2%")
    story += ('"requal approve --judge ledger --criterion grounded --by NAME --reason TEXT"', "filler", "language=tr")
    assert sorted(story, key=text.index) == list(story)
    assert not JARGON.search(text)


def test_the_demo_answers_on_its_first_screen_and_prints(demo, browser, monkeypatch):
    report = Path(demo["report"])
    monkeypatch.chdir(report.parents[2])
    audit = requal.write_report("requal-demo")
    for viewport in (DESKTOP, PHONE):
        with open_file(report, browser, viewport=viewport) as visit:
            page = visit.page
            assert page.inner_text("h1") == audit.headline[0]
            assert page.locator(".who").all_inner_texts() == [answer.judge for answer in audit.answers]
            assert all(first_screen(page, part) for part in ("h1", "#next", ".judges .role"))
            assert_sound(visit)
    with open_file(report, browser, viewport={"width": 1280, "height": 800}) as visit:
        page = visit.page
        assert first_screen(page, "#answer")
        assert not JARGON.search(page.inner_text("#answer"))
        for result in (result for result in audit.results if not result.slice):
            row = page.locator(".grid tbody tr", has=page.get_by_text(result.judge, exact=True))
            words = [outcome.replace("_", " ") for outcome in result.supports.values()]
            assert row.locator("td span").all_inner_texts() == words
        page.emulate_media(media="print")
        assert not page.is_visible("nav")
        assert page.pdf().startswith(b"%PDF")
        assert (visit.errors, visit.requests) == ([], [])
