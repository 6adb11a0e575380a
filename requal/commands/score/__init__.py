"""Grade unlabelled outputs, but only with a judge that holds the role, and on the slices where it holds it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from requal.authority.gate import Gate, answer, scope_of
from requal.authority.trusted_lock import trusted_lock
from requal.clock import in_utc
from requal.commands.score.grading import count_verdicts, grade_outputs, measured_models
from requal.commands.score.outputs import outputs_workspace, system_is_a_slice
from requal.commands.score.rates import system_scores
from requal.commands.score.scores import Refused, Scores
from requal.config.policy import Role
from requal.config.project import Project
from requal.errors import InputError, Interrupted, quoted
from requal.grading.grading import Grading
from requal.monitoring.served_models import swapped
from requal.pipeline.inputs import Inputs
from requal.records.figures import Slice
from requal.records.grants import Scope
from requal.remote.sync import synced_workspace
from requal.slices import enumerate_slices
from requal.store.tables import ACCEPTANCE_USES
from requal.store.workspace import Folder, Workspace

EXIT_CODES = {"scored": 0, "passed": 0, "failed": 1, "inconclusive": 3}
UNNAMED = "The provider did not say which model answered, so it could not be checked against the grant."
UNRECORDED = 'The grant does not say which model it was measured on, so that was not checked. "requal run" adds it.'


def score(
    file: Folder | None = None,
    *,
    judge: str,
    project: Folder = ".",
    criterion: str | None = None,
    role: Role = "monitoring",
    min_pass: float | None = None,
    acceptance: bool = False,
    exploration: bool = False,
    allow_synthetic: bool = False,
    source: str | None = None,
    encoding: str | None = None,
    now: datetime | None = None,
) -> Scores:
    """Each system's pass rate in `file`, or in the `acceptance` split. The arguments are those of `requal score`.

    A refusal is a result, with the status `refused`. An outage or a spent budget raises Interrupted.
    """
    if (file is not None) == acceptance:
        raise InputError("score takes a file of outputs, or --acceptance.", "Give one of the two.")
    if min_pass is not None and not 0 <= min_pass <= 1:
        raise InputError(f"--min-pass {min_pass:g} is not a share from 0 to 1.", "For 90%, write --min-pass 0.9.")
    config, moment = Project(Path(project)), in_utc(now)
    lock = trusted_lock(config)
    scope = scope_of(config, lock, judge, criterion, "exploration" if exploration else role, None)
    if config.criteria[scope.criterion].design == "pairwise":
        raise InputError(
            f"{quoted(scope.criterion)} compares pairs, which gives no pass rate.", "Score another criterion."
        )

    def ask(**changes: object) -> Gate:
        return answer(config, lock, scope.changed(**changes), moment, allow_synthetic=allow_synthetic)

    scores = Scores(**scope.model_dump(exclude={"slice"}), exploration=scope.role == "exploration", min_pass=min_pass)
    if not (pooled := ask()).granted:
        return _refusing(scores, [pooled])
    opening: AbstractContextManager[Workspace]
    if file is None:
        opening = synced_workspace(config, moment)
    else:
        opening = outputs_workspace(
            config, config.judge(judge), Path(file), source=source, encoding=encoding, now=moment
        )
    models = measured_models(config, pooled.grant)
    with (
        opening as space,
        (inputs := Inputs(space)).stored(),
        Grading(space, inputs.items, only_models=models) as grading,
    ):
        if acceptance and grading.versions[judge, scope.criterion] != scope.judge_version:
            raise Interrupted("another run changed the judge while this one waited.\nScore again.")
        gates = [ask(slice=part) for part in _slices_held(config, space)]
        unproven = [gate for gate in gates if not gate.granted and _only_noted(config, gate)]
        if refused := [gate for gate in gates if not gate.granted and gate not in unproven]:
            return _refusing(scores, refused)
        if acceptance:
            scores.acceptance_uses = _log_use(space, scope, min_pass)
        others = grade_outputs(grading, scope, models)
        scores.calls, served = grading.calls, set().union(*grading.served_models.values())
        if others:
            reason = f'{swapped(others, models)}; pin that model, or give the judge a new "version" and run again'
            return _refusing(scores, [pooled.changed(granted=False, exit_code=1, state="model_changed", reason=reason)])
        rows = count_verdicts(space, scope)

    measured = ask(role="diagnostic") if scores.exploration else pooled
    grant = measured.grant if measured.granted else None
    if grant and grant.served_models and served - set(grant.served_models):
        grant = None  # Exploration may use any model, but errors measured on one say nothing of another.
    if grant:
        scores.false_pass, scores.false_block = grant.false_pass, grant.false_block
    scores.systems = list(system_scores(rows, grant, min_pass))
    if min_pass is not None:
        statuses = {system.min_pass for system in scores.systems}
        scores.status = "failed" if "failed" in statuses else "inconclusive" if "undecided" in statuses else "passed"
    scores.exit_code = EXIT_CODES[scores.status]
    scores.notes = list(_notes(scores, unproven, synthetic=bool(grant and grant.synthetic)))
    if grant and not scores.exploration and grading.calls.made and bool(served) != bool(models):
        scores.notes.append(UNNAMED if models else UNRECORDED)
    return scores


def _refusing(scores: Scores, gates: list[Gate]) -> Scores:
    scores.status, scores.exit_code = "refused", min(gate.exit_code for gate in gates)
    scores.refused = [Refused(slice=gate.slice, state=gate.state, reason=gate.reason) for gate in gates]
    return scores


def _slices_held(project: Project, space: Workspace) -> list[Slice]:
    """The slices of the items to score, as a run would name them."""
    segments = space.db.rows("scoring/scored_segments")
    if not segments:
        fix = 'Give it a share under "splits" before the first run, or set "split: acceptance" on a source.'
        raise InputError("the acceptance split has no items.", fix)
    for segment in segments:  # The file may be read like a source that has only some of the slice columns.
        given = dict(zip(space.project.slice_columns, segment["slice_values"], strict=True))
        segment["slice_values"] = [given.get(name) for name in project.slice_columns]
    return [part for part, _ in enumerate_slices(project.slice_columns, segments) if part]


def _only_noted(project: Project, gate: Gate) -> bool:
    """A new system cannot have a grant yet, and testing new systems is what `score` is for."""
    return "system" in gate.slice and gate.state == "out_of_scope" and not system_is_a_slice(project)


def _log_use(space: Workspace, scope: Scope, min_pass: float | None) -> int:
    """Before any grading, so that a use which is cut short still counts."""
    space.append(ACCEPTANCE_USES, [scope.model_dump(exclude={"slice"}) | {"min_pass": min_pass}])
    return len(space.store.parts(ACCEPTANCE_USES))


def _notes(scores: Scores, unproven: list[Gate], *, synthetic: bool) -> Iterator[str]:
    if scores.exploration:
        yield f"This is exploration: {scores.judge} was not asked for a role, so these figures prove nothing."
    elif scores.min_pass is not None and scores.role != "release_blocking":
        yield f"Only {scores.role} was asked of {scores.judge}. To block a release, add --role release_blocking."
    if synthetic:
        yield "The judge's errors were measured on synthetic data."
    if unproven:
        names = ", ".join(gate.slice["system"] for gate in unproven)
        yield f"{scores.judge} is not proven on the answers of {names} alone, and may err otherwise on them."
    if (scores.acceptance_uses or 0) > 1:
        yield f"The acceptance split has been scored {scores.acceptance_uses} times. Each use makes it less of a test."
