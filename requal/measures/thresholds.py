"""`thresholds: auto`: choosing a judge's score thresholds on the development split, once."""

from collections.abc import Iterator

from requal.config.judges import Judge
from requal.config.rubric import Criterion
from requal.config.settings import Settings
from requal.errors import Interrupted
from requal.grading.freezing import shown_examples
from requal.grading.grading import Grading
from requal.hashing import digest
from requal.judges.versions import judge_version
from requal.measures.evidence import Evidence, Subject
from requal.measures.stored import stored_evidence
from requal.records.lock import Thresholds
from requal.stats.bands import cheapest_band
from requal.stats.tally import Floats, Mask
from requal.store.workspace import Workspace
from requal.wording import counted

LEAST_OF_EACH_CLASS = 10


def freeze_thresholds(grading: Grading, judge: Judge) -> None:
    """Grade the development labels without thresholds, choose, and fix the judge's new version.

    Replies are cached under the request, so grading those items again with the thresholds costs nothing.
    They then stay until the judge, the costs or the high-risk slice change. Freeze its members' first.
    """
    space = grading.space
    bases = {criterion.id: _basis(space, judge, criterion) for criterion in _chosen_for(space, judge)}
    due = [name for name in bases if space.lock.frozen_for(judge.name, name).thresholds_basis != bases[name]]
    if not due:
        return
    if stale := [name for name in due if space.lock.frozen_for(judge.name, name).thresholds]:
        _store(grading, judge, {name: ({}, "") for name in stale})
    grading.grade(judge.name, split="development", labelled=True)
    evidence = stored_evidence(grading, "development", judges=[judge.name], left_out=shown_examples(space, judge))
    if chosen := {
        name: (bands, bases[name])
        for name in due
        if (bands := _choose(evidence, Subject(judge.name, name), space.project.settings))
    }:
        _store(grading, judge, chosen)


def awaited_thresholds(space: Workspace) -> Iterator[str]:
    """A next step for each judge that asks for thresholds and has none."""
    for judge in space.project.judges.values():
        for criterion in _chosen_for(space, judge):
            if not space.lock.frozen_for(judge.name, criterion.id).thresholds:
                needed = f"scores on {LEAST_OF_EACH_CLASS} passes and as many failures in the development split"
                yield (
                    f"{judge.name} has no thresholds on {criterion.id} yet, so its own verdicts stand. "
                    f'They take {needed}, and "requal sample --split development" draws more to label.'
                )


def _chosen_for(space: Workspace, judge: Judge) -> list[Criterion]:
    criteria = space.project.criteria_of(judge) if judge.thresholds == "auto" else ()
    return [criterion for criterion in criteria if criterion.design in ("pointwise", "claims") and not criterion.verify]


def _basis(space: Workspace, judge: Judge, criterion: Criterion) -> str:
    """A hash of all that the choice rests on, but for the labels."""
    settings = space.project.settings
    bare = judge_version(space.project, judge.model_copy(update={"thresholds": None}), criterion, space.lock)
    return digest(bare, settings.costs.model_dump(), settings.high_risk)


def _store(grading: Grading, judge: Judge, chosen: dict[str, tuple[dict[str, Thresholds], str]]) -> None:
    for criterion, (bands, basis) in chosen.items():
        grading.space.lock.freeze(judge.name, criterion, thresholds=bands, thresholds_basis=basis)
    grading.space.save_lock()
    grading.rebuild_engine()


def _choose(evidence: Evidence, subject: Subject, settings: Settings) -> dict[str, Thresholds]:
    """Empty if there are too few labels."""
    if ungraded := evidence.focus(subject).first("measures/ungraded")["n_ungraded"]:
        raise Interrupted(f"{counted(ungraded, 'call')} that its thresholds rest on did not get through.")
    rows = evidence.db.arrays("measures/threshold_scores", **subject.scope)
    good = rows["good"]
    return bands_for(rows["score"], good, rows["weight"], rows["high_risk"], settings) if _enough(good) else {}


def bands_for(score: Floats, good: Mask, weight: Floats, is_risky: Mask, settings: Settings) -> dict[str, Thresholds]:
    """A risk slice with too few labels of its own is given all, at its own costs."""
    bands: dict[str, Thresholds] = {}
    for high_risk in (False, True) if settings.high_risk else (False,):
        own = is_risky == high_risk
        used = own if _enough(good[own]) else slice(None)
        low, high = cheapest_band(score[used], good[used], weight[used], **settings.costs.at(high_risk))
        if high_risk and settings.costs.false_pass_high_risk >= settings.costs.false_pass:
            high = max(high, bands["default"].pass_from)  # Luck in a small slice must not make it the easier to pass.
        bands["high_risk" if high_risk else "default"] = Thresholds(fail_below=low, pass_from=high)
    return bands


def _enough(good: Mask) -> bool:
    return bool(min(good.sum(), (~good).sum()) >= LEAST_OF_EACH_CLASS)
