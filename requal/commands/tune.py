"""`requal tune`: from a judge that is not good enough to one that is. It reads the development split alone."""

import logging
import sys
from datetime import datetime

from requal.config.editing import add_judge
from requal.config.judges import Judge, ModelJudge
from requal.config.ladder import check_ladder
from requal.config.policy import ROLES, Role
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.errors import InputError, quoted, suggest
from requal.grading.freezing import freeze
from requal.grading.grading import Grading
from requal.judges.calls.budget import Allowance
from requal.judges.calls.params import REDACTED
from requal.judges.versions import is_recorded
from requal.pipeline.inputs import Inputs
from requal.records.tuning import Tuning
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder, Workspace
from requal.tuning import advice
from requal.tuning.cases import Development
from requal.tuning.entries import Entry, free_name, judge_of, twin_of, without_keys
from requal.tuning.search import takes_guidance
from requal.tuning.spending import may_spend
from requal.tuning.tuning import find_better, too_few


def tune(
    project: Folder = ".",
    *,
    judge: str,
    role: Role = "monitoring",
    criterion: str | None = None,
    writer: str | None = None,
    max_calls: int | None = None,
    apply: bool = False,
    dry_run: bool = False,
    now: datetime | None = None,
) -> Tuning:
    """Look for a judge of lower expected cost than `judge`, and propose it if it is clearly better.

    It tries thresholds, panels and cascades, then examples and votes, then guidance that the model judge `writer`
    writes. The gain is measured on development labels that the search did not see. `apply` adds the proposal to
    requal.yaml as a new judge, which has no grant until a run has measured it. `dry_run` only says what it may spend.
    """
    if role not in ROLES:
        raise InputError(f"there is no role {quoted(role)}.", suggest(role, ROLES))
    if max_calls is not None and max_calls < 0:
        raise InputError("the most calls cannot be negative.", "Give 0 or more.")
    allowance = Allowance(sys.maxsize if max_calls is None else max_calls)
    with synced_workspace(project, now) as space:
        tuned = space.project.judge(judge)
        criteria, writing = _criteria(space.project, tuned, criterion), _writer(space.project, tuned, writer)
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items, allowance=allowance) as grading:
            freeze(grading)
            grading.record()
            development = Development(grading, ())
            labelled = sorted(
                map(development.cases, criteria), key=lambda cases: (advice.labels_lacking(cases), -len(cases))
            )
            if advice.labels_lacking(labelled[0]):
                return too_few(development, labelled[0], judge, role)

            enough = [cases for cases in labelled if not advice.labels_lacking(cases)]
            plans = (may_spend(grading, tuned, cases, writing, max_calls) for cases in enough)
            spending = max(plans, key=lambda plan: (plan.calls, plan.cost or 0))  # The criterion is not chosen yet.
            told = advice.spending_line(spending)
            if dry_run:
                about = {"judge": judge, "criterion": labelled[0].criterion.id, "role": role, "may_spend": spending}
                return Tuning(**about, status="dry_run", headline=told, development=development.count(labelled[0]))
            if writing:  # A missing key should not come to light after the other steps have been paid for.
                grading.engine.check(writing.name)
            logging.getLogger("requal").info("%s", told)

            tuning, entry = find_better(grading, allowance, tuned, [each.criterion for each in enough], role, writing)
            tuning.may_spend, tuning.calls = spending, grading.calls
            if entry:
                _propose(space, tuning, entry, apply)
            return tuning


def _criteria(project: Project, judge: Judge, name: str | None) -> list[Criterion]:
    criteria = [criterion for criterion in project.criteria_of(judge) if criterion.verify is None]
    if name is not None and (named := project.criterion(name)) not in criteria:
        why = "a program answers it" if named.verify else f"{quoted(judge.name)} does not grade it"
        raise InputError(f"{quoted(name)} cannot be tuned, as {why}.", suggest("", [c.id for c in criteria]))
    if not criteria:
        raise InputError(f"programs answer all the criteria of {quoted(judge.name)}.", "There is nothing to tune.")
    return [criterion for criterion in criteria if name in (None, criterion.id)]


def _writer(project: Project, judge: Judge, name: str | None) -> ModelJudge | None:
    if name is None:
        return None
    if not isinstance(writer := project.judge(name), ModelJudge):
        raise InputError(
            f"{quoted(name)} is no model, so it cannot write guidance.", "Name a judge of type openai or anthropic."
        )
    if not takes_guidance(project, judge):
        fix = "Leave out --with. Guidance is for a model judge, or a function that reads packet.criterion.guidance."
        raise InputError(f"{quoted(judge.name)} would not read any guidance.", fix)
    return writer


def _propose(space: Workspace, tuning: Tuning, entry: Entry, apply: bool) -> None:
    project = Project(space.project.root)  # It may have been edited during a long search.
    twin = twin_of(project, entry)
    entry = {"name": twin or free_name(project, tuning.judge)} | entry
    proposed = judge_of(entry)
    check_ladder(project.with_judge(proposed))  # An entry that is refused would stop every command.
    tuning.proposal = without_keys(entry)
    if is_recorded(project.with_judge(proposed), proposed):
        tuning.notes.append(
            "It rests on recorded verdicts, so it stops at monitoring, and grades only files that hold them."
        )
    if twin:
        tuning.notes.append(f"requal.yaml has this judge already, as {twin}.")
    elif apply:
        add_judge(project.config_path, entry)
        tuning.applied = True
    else:
        if tuning.proposal != entry:
            tuning.notes.append(f"What may be a key is shown as {REDACTED}. --apply copies the real value.")
        tuning.next_steps.append("repeat the command with --apply to add it to requal.yaml. No call is repeated.")
    grant = "" if twin else " It has no grant until then."
    tuning.next_steps.append(f'measure {proposed.name} with "requal run".{grant}')
