"""Systems' order by the labels, against their order by a judge."""

from dataclasses import replace

import numpy as np

from requal.measures.evidence import Evidence, Subject
from requal.records.base import Measure
from requal.records.figures import Ranking, RankingCheck, ReversedPair, SystemRates
from requal.slices import BLANK
from requal.stats.ranking import TaskScores, kendall_tau, separation, signs
from requal.stats.tally import Floats
from requal.wording import counted

LISTED_PAIRS = 100


def rank_systems(evidence: Evidence, subject: Subject, slice_id: int = 0) -> Ranking | None:
    """None unless the judge decided labelled items of two or more systems."""
    names = sorted(part["system"] for part in evidence.slices if "system" in part)
    if len(names) < 2:
        return None
    rows = evidence.focus(subject).arrays("measures/system_scores", systems=names, blank=BLANK, slice_id=slice_id)
    # A fixed order fixes the bootstrap's groups and the rounding of sums.
    order = np.argsort(rows["cluster"] + rows["system"].astype(np.uint64))
    rows = {name: column[order] for name, column in rows.items()}
    present = np.flatnonzero(np.bincount(rows["system"]))
    system = np.searchsorted(present, rows["system"])
    if len(present) < 2:
        return None
    names = [names[position] for position in present]
    task = np.cumsum(np.r_[0, rows["cluster"][1:] != rows["cluster"][:-1]])
    labels = TaskScores(task, system, rows["weight"], rows["by_labels"], len(names))
    verdicts = replace(labels, passing=rows["by_judge"])

    by_labels, by_judge, items = labels.rates(), verdicts.rates(), np.bincount(system, rows["n_items"])
    separated = separation(labels)
    flipped = np.argwhere((signs(by_labels) > 0) & (signs(by_judge) < 0))
    pairs = [
        ReversedPair(ahead_by_labels=names[a], ahead_by_judge=names[b], separated=separated[a, b] > 0)
        for a, b in flipped
    ]
    return Ranking(
        judge=subject.judge,
        criterion=subject.criterion,
        pairs=len(names) * (len(names) - 1) // 2,
        reversed=len(pairs),
        separated=int((separated > 0).sum()),
        top_by_labels=names[int(by_labels.argmax())],
        top_by_judge=names[int(by_judge.argmax())],
        kendall_tau=Measure.of(kendall_tau(labels, verdicts), int(items.sum()), "all systems tie on one side"),
        requirement=_requirement(names, separated, signs(by_judge), separation(verdicts)),
        systems=[
            SystemRates(system=names[i], items=int(items[i]), by_labels=by_labels[i], by_judge=by_judge[i])
            for i in np.argsort(-by_labels, kind="stable")
        ],
        reversed_pairs=sorted(pairs, key=lambda pair: not pair.separated)[:LISTED_PAIRS],
    )


def _requirement(names: list[str], by_labels: Floats, judge_order: Floats, by_judge: Floats) -> RankingCheck:
    ahead = by_labels > 0
    for a, b in np.argwhere(ahead & (by_judge < 0))[:1]:
        return RankingCheck(status="failed", reason=f"it clearly ranks {names[b]} above {names[a]}, against the labels")
    for a, b in np.argwhere(ahead & (judge_order <= 0))[:1]:
        return RankingCheck(
            status="undecided", reason=f"it does not rank {names[a]} above {names[b]}, as the labels do"
        )
    pairs = counted(int(ahead.sum()), "pair")
    return RankingCheck(status="met", reason=f"the labels separate {pairs} of systems, and it reverses none")
