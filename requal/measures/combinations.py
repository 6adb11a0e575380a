"""Panels and cascades: what they leave to a person, where items stop, and what a cascade saves and risks."""

from collections.abc import Iterator

from requal.config.judges import PERSON, CascadeJudge, Judge, PanelJudge
from requal.measures.evidence import Evidence, Subject
from requal.measures.habits import share_by_cluster
from requal.measures.paired import Marks, paired_difference, side_by_side
from requal.measures.rates import NO_LABELS, NONE_DECIDED
from requal.records.base import Measure
from requal.records.design_figures import Combination, Saving, Stop
from requal.stats.tally import Tally


def skipped_stages(judge: Judge) -> list[str]:
    """The members that never see a high-risk item."""
    return [stage.judge for stage in judge.stages[:-1] if not stage.program] if isinstance(judge, CascadeJudge) else []


def measure_combination(
    evidence: Evidence, judge: PanelJudge | CascadeJudge, subject: Subject, max_weight: float
) -> Combination:
    tally, (own, last) = side_by_side(evidence, subject.criterion, [judge.name, judge.member_names[-1]], max_weight)
    combination = Combination(
        **subject.scope,
        type=judge.type,
        members=list(judge.member_names),
        review_queue=Measure.share(tally, ~own.decided, tally.everything, NO_LABELS),
        wrong_when_deciding=Measure.share(tally, own.wrong, own.decided, NONE_DECIDED),
        wrong_per_input=Measure.share(tally, own.wrong, tally.everything, NO_LABELS),
    )
    if isinstance(judge, CascadeJudge):
        combination.stops = list(_stops(evidence, judge, subject, max_weight))
        rows = evidence.db.arrays("measures/early_stops", **subject.scope, early=list(judge.member_names[:-1]))
        items = {"cluster": rows["cluster"], "weight": rows["weight"], "max_weight": max_weight}
        saved = share_by_cluster(rows["saved"], rows["asked"] - rows["saved"], NO_LABELS, **items)
        combination.saving = _saving(tally, own, last, saved)
    return combination


def _stops(evidence: Evidence, judge: CascadeJudge, subject: Subject, max_weight: float) -> Iterator[Stop]:
    rows = evidence.db.arrays("measures/stops", **subject.scope, person=PERSON)
    tally = Tally.of(rows, max_weight)
    wrong = Marks.of(judge.name, tally, evidence.scales[subject.criterion]).wrong
    for stage in dict.fromkeys((*judge.member_names, PERSON)):
        at_stage = rows["stage"] == stage
        for reason in sorted(set(rows["reason"][at_stage])):
            here = at_stage & (rows["reason"] == reason)
            share = Measure.share(tally, here, tally.everything, NO_LABELS)
            yield Stop(stage=stage, reason=reason, share=share, wrong=tally.items(here & wrong))


def _saving(tally: Tally, own: Marks, last: Marks, calls_saved: Measure) -> Saving:
    added, removed = own.wrong & ~last.wrong, last.wrong & ~own.wrong
    return Saving(
        last_stage=last.judge,
        items=tally.items(tally.everything),
        calls_saved=calls_saved,
        errors_added=tally.items(added),
        errors_removed=tally.items(removed),
        false_passes_added=tally.items(added & own.failure),
        false_passes_removed=tally.items(removed & own.failure),
        error_change=paired_difference(tally, own.wrong, last.wrong, tally.everything, NO_LABELS),
    )
