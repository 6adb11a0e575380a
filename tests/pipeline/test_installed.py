"""The package as others get it: outside the checkout, from a wheel and from a git URL."""

import json
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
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
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    return packages


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_wheel_and_a_git_url_install_the_same_files_and_the_demo_runs(tmp_path, checkout, prefect_environment):
    from_git = install(tmp_path / "git", f"git+{checkout.as_uri()}")
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, checkout)
    from_wheel = install(tmp_path / "wheel", next(tmp_path.glob("*.whl")))
    expected = contents(checkout / "requal")
    for name in FOLDERS[1:]:
        expected |= {name / path: content for path, content in contents(checkout / name).items()}
    assert contents(from_wheel / "requal") == contents(from_git / "requal") == expected
    assert not any((from_wheel / name).exists() for name in FOLDERS[1:])

    demo = json.loads(
        run(tmp_path / "wheel" / "bin" / "requal", "demo", "--json", cwd=tmp_path, env=prefect_environment)
    )
    supports = {
        (r["judge"], r["slice"].get("language")): r["supports"]
        for r in demo["results"]
        if r["slice"].keys() <= {"language"}
    }
    assert demo["synthetic"] and Path(demo["report"]).is_relative_to(tmp_path)
    assert supports["ledger", None]["monitoring"] == supports["english-only", "en"]["monitoring"] == "qualified"
    assert supports["ledger", None]["optimization"] == supports["skimmer", None]["monitoring"] == "qualified"
    assert supports["skimmer", None]["optimization"] == "not_qualified"
    assert supports["english-only", None]["monitoring"] == "not_qualified"
    assert supports["tone", None]["diagnostic"] == supports["pushover", None]["diagnostic"] == "not_qualified"
