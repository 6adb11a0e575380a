"""The versions of the installed packages that a judge says it rests on. None of them is imported."""

from contextlib import suppress
from importlib import metadata

from requal.config.judges import PythonJudge
from requal.config.project import Project
from requal.errors import quoted

_ALSO_INSTALLED_AS = {"mlflow": ("mlflow-skinny",)}


def package_versions(project: Project, judge: PythonJudge) -> dict[str, str]:
    """A version that is written out stands in where the package is missing, as it may be in CI."""
    versions = {}
    for entry in judge.packages:
        name, _, written = entry.partition("==")
        installed = _installed(name)
        if not (installed or written):
            cause = f"{quoted(judge.name)} rests on the package {quoted(name)}, which is not installed."
            fix = f'Install it, or write its version, as in "{name}==1.2.3".'
            raise project.judge_error(judge, "packages", cause, fix)
        if installed and written and installed != written:
            cause = f"{quoted(judge.name)} rests on {name} {written}, and {installed} is installed."
            fix = f'Install {written}, or write "{name}=={installed}" to audit the judge anew.'
            raise project.judge_error(judge, "packages", cause, fix)
        versions[name.casefold()] = installed or written
    return versions


def _installed(name: str) -> str | None:
    for distribution in (name, *_ALSO_INSTALLED_AS.get(name.casefold(), ())):
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(distribution)
    return None
