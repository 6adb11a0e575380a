"""A stand-in for GitHub's runner: it clones afresh, and runs a workflow's own scripts in bash, by their conditions.

Their `requal` is the command line in this process, which saves seconds a call and lets a test set the clock. With
REAL_COMMANDS=1 it is the installed program. The step that installs it is left out.
"""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML

from support.projects import command

REAL_COMMANDS = bool(os.environ.get("REAL_COMMANDS"))
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
RELAY = r"""
requal() {
  printf '%s\0' "$@" > "$RELAY/asked"
  read -r code < "$RELAY/done"
  cat "$RELAY/stdout"
  cat "$RELAY/stderr" >&2
  return "$code"
}
trap ': > "$RELAY/asked"' EXIT
"""


def git(folder, *words):
    named = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *map(str, words)]
    return subprocess.run(named, cwd=folder, env=os.environ | GIT, check=True, capture_output=True, text=True).stdout


def checkout(origin):
    folder = Path(tempfile.mkdtemp(dir=origin.parent))
    git(folder, "clone", "--depth", "1", origin.as_uri(), ".")
    return folder


def read_job(path):
    (job,) = YAML(typ="safe").load(path)["jobs"].values()
    return job


@dataclass
class Job:
    folder: Path
    exit_codes: dict[str, int] = field(default_factory=dict)
    log: str = ""
    summary: str = ""

    @property
    def failed(self):
        return {name: code for name, code in self.exit_codes.items() if code}


def run_workflow(origin, name, before=lambda step: None):
    """`before` is told each step's name as it is about to start."""
    clone = checkout(origin)
    written, passed = read_job(clone / ".github/workflows" / name), set()
    job, summary = Job(clone / written["defaults"]["run"]["working-directory"]), clone / ".git/summary"
    summary.touch()
    for step in written["steps"]:
        if "run" in step and step["name"] != "Install" and _is_due(step, job, passed):
            before(step["name"])
            job.exit_codes[step["name"]], log = _bash(step["run"], job.folder, summary)
            job.log += log
            passed |= set() if job.exit_codes[step["name"]] else {step.get("id")}
    job.summary = summary.read_text()
    return job


def _is_due(step, job, passed):
    if "if" not in step:
        return not job.failed
    return re.fullmatch(r"\$\{\{ !cancelled\(\) && steps\.(\w+)\.outcome == 'success' }}", step["if"])[1] in passed


def _bash(script, folder, summary):
    with tempfile.TemporaryDirectory() as name, (Path(name) / "log").open("w+") as log, chdir(folder):
        relay, path = Path(name), f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for pipe in ("asked", "done"):
            os.mkfifo(relay / pipe)
        variables = os.environ | GIT | {"GITHUB_STEP_SUMMARY": str(summary), "RELAY": name, "PATH": path}
        words = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", ("" if REAL_COMMANDS else RELAY) + script]
        with subprocess.Popen(words, env=variables, stdout=log, stderr=log) as shell:
            while not REAL_COMMANDS and (asked := (relay / "asked").read_text()):
                result = command(*asked.split("\0")[:-1])
                (relay / "stdout").write_text(result.stdout)
                (relay / "stderr").write_text(result.stderr)
                (relay / "done").write_text(f"{result.exit_code}\n")
        log.seek(0)
        return shell.returncode, log.read()
