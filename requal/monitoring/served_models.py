"""Whether the provider still serves the model that a judge was measured on, going by the name in its replies."""

from collections.abc import Collection, Iterable

from requal.config.judges import CalledJudge, Judge
from requal.config.project import Project
from requal.errors import quoted
from requal.judges.versions import consulted
from requal.monitoring.checks import Checks
from requal.records.grants import JudgeCriterion


def can_change(project: Project, judge: Judge) -> bool:
    """Whether a model or a function stands behind it, which unlike recorded verdicts can change in silence."""
    return any(isinstance(member, CalledJudge) for member in consulted(project, judge))


def model_names(served: Iterable[str | None]) -> set[str]:
    """From judgments' `served_model`, which lists several when several models answered."""
    return {name for names in served if names for name in names.split(", ")}


def check_served(checks: Checks, subject: JudgeCriterion, models: set[str], *, may_pass: bool = True) -> None:
    """Only a sentinel's calls `may_pass`, since any others could have come from the cache."""
    known = set(checks.measured_models(subject))
    if known and models - known:
        checks.add(subject, "served_model", "failed", swapped(models - known, known))
    elif models and may_pass:
        checks.add(subject, "served_model", "passed", f"{_listed(models)} answered")


def swapped(models: Collection[str], known: Collection[str]) -> str:
    return f"the provider now serves {_listed(models)}, and it was measured on {_listed(known)}"


def _listed(models: Iterable[str]) -> str:
    return ", ".join(quoted(name) for name in sorted(models)[:3])
