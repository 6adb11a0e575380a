"""Grade unlabelled outputs, but only with a judge that holds the role, and on the slices where it holds it."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from requal.authority.gate import Gate, answer, scope_of
from requal.authority.trusted_lock import trusted_lock
from requal.clock import in_utc
from requal.commands.score.asked import ScoreRequest
from requal.commands.score.forms import ScoreReport
from requal.commands.score.grading import measured_models
from requal.commands.score.outputs import loaded_outputs
from requal.commands.score.scores import PairBy
from requal.commands.score.scoring import Scoring, refuse
from requal.config.policy import Role
from requal.config.project import Project
from requal.config.sources import LabelKind
from requal.errors import InputError, quoted
from requal.files import write_text
from requal.pipeline.inputs import Inputs
from requal.remote.sync import synced_workspace
from requal.store.workspace import Folder

PACKET_SIZE = 50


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
    baseline: Folder | None = None,
    system: str | None = None,
    baseline_system: str | None = None,
    pair_by: PairBy | None = None,
    max_drop: float | None = None,
    proven_only: bool = False,
    packet: bool = False,
    packet_size: int | None = None,
    labels: Folder | Sequence[Folder] = (),
    kind: LabelKind | None = None,
    out: Folder | None = None,
    html: Folder | None = None,
) -> ScoreReport:
    """Each system's pass rate in `file`, or in the `acceptance` split, and the change from a `baseline`.

    The arguments are those of `requal score`. A refusal is a result, with the status `refused`. An outage or a spent
    budget raises Interrupted.
    """
    request = ScoreRequest(
        file=_path(file),
        acceptance=acceptance,
        min_pass=min_pass,
        baseline=_path(baseline),
        system=system,
        baseline_system=baseline_system,
        pair_by=pair_by,
        max_drop=max_drop,
        proven_only=proven_only,
        packet_size=PACKET_SIZE if packet and packet_size is None else packet_size,
        labels=(Path(labels),) if isinstance(labels, str | os.PathLike) else tuple(map(Path, labels)),
        kind=kind,
        labels_encoding=encoding,
        out=_path(out),
        html=_path(html),
    )
    config, moment = Project(Path(project)), in_utc(now)
    request.check(config)
    lock = trusted_lock(config)
    scope = scope_of(config, lock, judge, criterion, "exploration" if exploration else role, None)
    _check_design(config, scope.criterion)

    def ask(**changes: object) -> Gate:
        return answer(config, lock, scope.changed(**changes), moment, allow_synthetic=allow_synthetic)

    limits = {"min_pass": min_pass, "max_drop": max_drop}
    scores = ScoreReport(**scope.model_dump(exclude={"slice"}), exploration=scope.role == "exploration", **limits)
    if (pooled := ask()).granted:
        scoring = Scoring(config, request, scope, scores, ask, measured_models(config, pooled.grant))
        if request.file is None:
            with synced_workspace(config, moment) as space, (inputs := Inputs(space)).stored():
                scoring.run(inputs.items)
        else:
            files = request.file, request.baseline
            with loaded_outputs(
                config, config.judge(judge), *files, source=source, encoding=encoding, now=moment
            ) as read:
                scoring.run(read)
    else:
        refuse(scores, [pooled])
    if request.html:
        write_text(request.html, scores.to_html())
    return scores


def _path(given: Folder | None) -> Path | None:
    return None if given is None else Path(given)


def _check_design(project: Project, criterion: str) -> None:
    if project.criteria[criterion].design == "pairwise":
        raise InputError(f"{quoted(criterion)} compares pairs, which gives no pass rate.", "Score another criterion.")
