"""Findings that need no call: they follow from how a judge is set up."""

from collections.abc import Iterator

from requal.config.project import Project
from requal.judges.versions import consulted, runs_warm
from requal.probes.families import kin_of
from requal.records.audit import Caution


def cautions(project: Project) -> Iterator[Caution]:
    for judge in project.judges.values():
        if runs_warm(project, judge):
            reason = "It runs at a temperature above 0, so the same item can get another verdict."
            yield Caution(judge=judge.name, kind="runs_warm", reason=reason)
        if kin := sorted({name for member in consulted(project, judge) for name in kin_of(project, member)}):
            reason = f"It shares a model family with {', '.join(kin)}, which it grades, and may share blind spots."
            yield Caution(judge=judge.name, kind="same_family", reason=reason)
