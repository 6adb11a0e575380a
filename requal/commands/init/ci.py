"""`requal init --ci github`: workflows for the nightly run and for the gate on pull requests."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Literal

from jinja2 import Environment, FunctionLoader, StrictUndefined
from yarl import URL

from requal.config.judges import ModelJudge
from requal.config.policy import ROLES
from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.files import write_text
from requal.judges.calls.protocols import PROTOCOLS
from requal.records.lock import LockFile
from requal.version import VERSION

CiService = Literal["github"]
REQUIREMENTS = "requal-requirements.txt"
URL_VARIABLE = "REQUAL_URL"

_CREDENTIALS = {
    "s3": ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    "gs": ("GOOGLE_SERVICE_ACCOUNT_KEY",),
    "az": ("AZURE_STORAGE_ACCOUNT_NAME", "AZURE_STORAGE_ACCOUNT_KEY"),
}
_SET_BY_THE_RUNNER = re.compile(r"HOME|PATH|PWD|USER|CI|GITHUB_\w+|RUNNER_\w+")


def write_workflows(project: Project) -> tuple[list[Path], list[str]]:
    """The files written, and what is left for a person to do. If a workflow is there and differs, none is written."""
    top = next((folder for folder in (project.root, *project.root.parents) if (folder / ".git").exists()), project.root)
    folder = project.root.relative_to(top).as_posix()
    name = "requal" if folder == "." else "requal-" + re.sub(r"\W+", "-", folder).strip("-")
    requirements = project.root / REQUIREMENTS
    listed = requirements.read_bytes() if requirements.exists() else _requirements().encode()
    needs_url = f"${{{URL_VARIABLE}}}".encode() in listed
    shared, private = _variables(project)
    values = {
        "name": name,
        "folder": _literal(folder),
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "requirements": REQUIREMENTS,
        "url_variable": URL_VARIABLE if needs_url else None,
        "schedule": _schedule(project),
        "shared": shared,
        "private": private,
        "gates": list(_gates(project)),
    }
    paths = {kind: top / ".github" / "workflows" / f"{name}-{kind}.yml" for kind in ("nightly", "gate")}
    texts = {path: _templates().get_template(f"github-{kind}.yml.j2").render(values) for kind, path in paths.items()}
    for path, text in texts.items():
        if path.exists() and path.read_bytes().replace(b"\r\n", b"\n") != text.encode():
            raise InputError("this workflow exists, and would be overwritten.", "Move it away first.", file=path)
    texts |= {} if requirements.exists() else {requirements: listed.decode()}
    written = [write_text(path, text) for path, text in texts.items()]
    to_do = _to_do(project, list((shared | private).values()), needs_url=needs_url)
    return written, [*(f"Wrote {path}." for path in written), *to_do]


def _templates() -> Environment:
    """GitHub has a use of its own for double braces."""
    return Environment(
        loader=FunctionLoader(lambda name: files("requal.data").joinpath("ci", name).read_text(encoding="utf-8")),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    )


def _requirements() -> str:
    """The requal that is running now, if a runner can get it."""
    origin = json.loads(distribution("requal").read_text("direct_url.json") or "{}")
    url = URL(origin.get("url", ""))
    if not origin:
        where = f"=={VERSION}"
    elif url.scheme == "https" and origin.get("vcs_info", {}).get("vcs") == "git":
        where = f" @ git+{url.with_user(None)}@{origin['vcs_info']['commit_id']}"
    else:
        where = f" @ ${{{URL_VARIABLE}}}"
    return f"# What the workflows install. Add the packages that your own judges import.\nrequal[remote]{where}\n"


def _schedule(project: Project) -> dict[str, str]:
    schedule = project.settings.schedule
    if not re.fullmatch(r"([\w*/,-]+ +){4}[\w*/,-]+", schedule.cron):
        cause = f"GitHub cannot read the schedule {quoted(schedule.cron)}."
        raise project.error(("schedule", "cron"), cause, 'Write five fields, such as "0 2 * * *".')
    return {"cron": schedule.cron, "timezone": _literal(schedule.timezone)}


def _variables(project: Project) -> tuple[dict[str, str], dict[str, str]]:
    """Each variable's expression: those that both workflows need, and those that a pull request must not get."""
    settings = project.settings
    models = [judge for judge in settings.judges if isinstance(judge, ModelJudge)]
    shared = _named_in(
        settings.model_dump(include={"rubrics"}), [j.model_dump(exclude={"headers"}) for j in settings.judges]
    )
    named = _named_in(settings.model_dump())
    private = {name: value for name, value in named.items() if name not in shared}
    keys = [
        judge.api_key_env or PROTOCOLS[judge.type].key_variable
        for judge in models
        if judge.api_key_env or not judge.base_url
    ]
    cloud = _cloud(project)
    private |= {name: f"secrets.{name}" for name in (*keys, *_CREDENTIALS.get(cloud, ())) if name not in shared}
    if cloud == "s3":
        private["AWS_REGION"] = "vars.AWS_REGION || 'us-east-1'"
        private |= {name: f"vars.{name}" for name in ("AWS_ENDPOINT_URL", "AWS_ALLOW_HTTP") if os.environ.get(name)}
    return shared, private


def _named_in(*config: object) -> dict[str, str]:
    names = re.findall(r"\$\{([A-Za-z_]\w*)", json.dumps(config, default=str), re.ASCII)
    return {name: f"secrets.{name} || vars.{name}" for name in names if not _SET_BY_THE_RUNNER.fullmatch(name)}


def _cloud(project: Project) -> str:
    """Empty for a folder. S3 is assumed where the config does not tell."""
    remote = project.settings.remote or "${"
    if scheme := re.search(r"(\w+)://", remote):
        return "az" if scheme[1].startswith("abfs") else scheme[1]
    return "s3" if remote.startswith("${") else ""


def _gates(project: Project) -> Iterator[str]:
    """The judges that hold the role which the project samples for or, if none does yet, all."""
    role = project.settings.sampling.role
    everyone = [
        (name, criterion.id) for name, judge in project.judges.items() for criterion in project.criteria_of(judge)
    ]
    holders = {
        (grant.judge, grant.criterion)
        for grant in LockFile.read(project.root).grants
        if grant.state == "live" and not grant.slice and grant.rank >= ROLES.index(role)
    }
    gated = [subject for subject in everyone if subject in holders] or everyone
    for judge, criterion in gated or [("NAME", "ID")]:  # With no judge yet, a line to fill in, which fails till then.
        yield shlex.join(["--judge", _literal(judge), "--criterion", _literal(criterion), "--role", role])


def _literal(text: str) -> str:
    """GitHub reads `${{` as code, wherever it stands and however it is quoted."""
    if "${{" in text or not text.isprintable():
        raise InputError(f"a workflow cannot hold the name {quoted(text)}.", "Rename it.")
    return text


def _to_do(project: Project, expressions: list[str], *, needs_url: bool) -> Iterator[str]:
    if not project.settings.remote:
        yield 'Next: add "remote: s3://BUCKET/FOLDER" to requal.yaml. The nightly run keeps its store there.'
    elif not _cloud(project):
        yield 'The remote is a folder, so change "runs-on" to a runner that has it mounted.'
    for kind, noun in (("secrets", "secrets"), ("vars", "variables")):
        names = [match[1] for text in expressions if (match := re.match(rf"{kind}\.(\w+)", text))]
        if names:
            yield f"Next: set these {noun} of the repository: {', '.join(names)}."
    if needs_url:
        yield f"Next: set the variable {URL_VARIABLE} to where pip finds requal, such as git+https://HOST/REPO@COMMIT."
    yield 'Next: check the judges and roles in the gate\'s workflow, run "requal push", and commit.'
