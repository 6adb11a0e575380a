"""Roles from a project's figures, with each try and each counted look kept in the ledger."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from requal.authority.history import earlier_looks, updated_history
from requal.authority.requirements.grounds import JudgeContext
from requal.authority.roles import Decider
from requal.authority.tries import Tries
from requal.config.judges import ColumnJudge, Judge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.judges.versions import is_recorded
from requal.records.decisions import ProbeResult, Result
from requal.records.figures import Metrics
from requal.records.grants import JudgeCriterion
from requal.records.text_slices import item_columns, text_columns
from requal.slices import slice_key
from requal.store.tables import LEDGER
from requal.store.workspace import Workspace


def decide_store(
    space: Workspace,
    metrics: Metrics,
    probes: Sequence[ProbeResult],
    run: str | None,
    sentinel_noise: Mapping[JudgeCriterion, float] | None = None,
) -> list[Result]:
    """Without a `run` it is only a preview, and no try or look is counted."""
    project, policy, tries = space.project, space.project.settings.policy, Tries(space, metrics.figures)
    earlier = earlier_looks(space, metrics.figures)
    labellers = {audited.criterion: audited for audited in metrics.labellers}
    texts = text_columns((part.slice for part in metrics.figures), item_columns(project.settings.sources))
    contexts = {
        (judge.name, criterion.id): JudgeContext(
            recorded=is_recorded(project, judge),
            recombinable=_is_recombinable(project, judge, criterion),
            verified=criterion.verify is not None,
            probes=[probe for probe in probes if (probe.judge, probe.criterion) == (judge.name, criterion.id)],
            labellers=labellers.get(criterion.id),
            tries=tries.on(criterion.id),
            sentinel_noise=(sentinel_noise or {}).get((judge.name, criterion.id)),
            text_slices=texts,
        )
        for judge in project.judges.values()
        for criterion in project.criteria_of(judge)
    }
    decider = Decider(policy, earlier)
    results = decider.decide(metrics.figures, contexts)
    if run:
        space.append(LEDGER, [row | {"policy": policy.hash, "run": run} for row in (*tries.new, *_looks(decider))])
        looks = earlier | {key: look for key, (_, look) in decider.taken.items()}
        space.lock.history = updated_history(space.lock.history, tries.rows, looks, metrics.figures)
    return results


def _is_recombinable(project: Project, judge: Judge, criterion: Criterion) -> bool:
    has_score = isinstance(judge, ColumnJudge) and bool(judge.score or judge.thresholds)
    is_one_of_several = sum(criterion in project.criteria_of(each) for each in project.judges.values()) > 1
    return project.settings.splits.development > 0 and (has_score or is_one_of_several)


def _looks(decider: Decider) -> Iterator[dict[str, object]]:
    for key, (figures, look) in decider.taken.items():
        subject = figures.model_dump(include={"judge", "judge_version", "criterion"})
        yield subject | {"event": "look", "slice": slice_key(figures.slice), "role": key.role} | asdict(look)
