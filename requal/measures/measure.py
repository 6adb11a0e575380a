"""Every measure of every judge, pooled and per slice."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from requal.config.policy import PREVALENCES
from requal.measures.common_errors import common_errors
from requal.measures.designs import measure_designs
from requal.measures.evidence import Evidence, Subject
from requal.measures.failure_rates import failure_rates
from requal.measures.habits import measure_habits
from requal.measures.labellers import audit_labellers
from requal.measures.rankings import rank_systems
from requal.measures.rates import slice_measures
from requal.measures.side_rates import side_rates
from requal.records.figures import (
    Disagreement,
    DisagreementCount,
    DisagreementKind,
    Figures,
    Metrics,
    RankingCheck,
    Support,
)
from requal.scale import Scale
from requal.slices import BLANK
from requal.stats.tally import Tally

LISTED_DISAGREEMENTS = 100
"""Of each kind, for each judge and criterion."""
LISTED_FOR_SLICES = 500
"""How far that is raised so that every slice has one."""
SHOWN_CHARACTERS = 1500


def measure(
    evidence: Evidence, rows: int, listed: int = LISTED_DISAGREEMENTS, prevalences: Sequence[float] = PREVALENCES
) -> Metrics:
    metrics, pooled = Metrics(rows=rows), {}
    disagreeing: list[pa.Table] = []
    for criterion in evidence.scales:
        supports = {
            row.pop("slice_id"): Support(**row) for row in evidence.db.rows("measures/support", criterion=criterion)
        }
        for subject in evidence.subjects:
            if subject.criterion == criterion:
                pooled[subject] = _measure_subject(evidence, subject, {0: Support()} | supports, metrics)
                which = {"judge": subject.judge, "number": len(disagreeing)}
                room = {"most": listed, "ceiling": LISTED_FOR_SLICES}
                disagreeing.append(evidence.db.table("measures/disagreeing", **which, **room))
        if labellers := audit_labellers(evidence, criterion):
            metrics.labellers.append(labellers)
    if disagreeing:
        metrics.disagreements += _disagreements(evidence, pa.concat_tables(disagreeing))
    measure_designs(evidence, pooled, prevalences, metrics)
    return metrics


def _measure_subject(evidence: Evidence, subject: Subject, supports: dict[int, Support], metrics: Metrics) -> Tally:
    """Add to `metrics`, and build `differing`. Returns the pooled tally."""
    scope = {"judge": subject.judge, "criterion": subject.criterion}
    scale = evidence.scales[subject.criterion]
    evidence.focus(subject).fill("tallied", "measures/focused_cases")
    tallies, sides = evidence.tallies(supports), side_rates(evidence, subject, supports)
    ungraded = evidence.focus(subject).first("measures/ungraded")["n_ungraded"]
    if supports[0].doubtful:
        ungraded += evidence.focus_doubts(subject).first("measures/ungraded_doubts")["n_ungraded"]
    product = failure_rates(evidence, subject, supports, tallies)
    differing = _differing(evidence, subject)
    pooled = rank_systems(evidence, subject)
    unranked = _unranked_system(evidence, scale, tallies)
    if pooled and unranked and pooled.requirement.status == "met":
        pooled.requirement = unranked
    for slice_id, tally in tallies.items():
        metrics.figures.append(
            Figures(
                **scope,
                judge_version=subject.version,
                design=scale.design,
                pass_at=scale.pass_at,
                slice=evidence.slices[slice_id],
                differing=differing.get(slice_id, {}),
                support=_own_support(supports[slice_id], tally, scale),
                changed_verdicts=subject.changed_verdicts,
                ungraded=ungraded,
                failure_rate=product[slice_id],
                ranking=_ranking_check(evidence, subject, slice_id, pooled.requirement) if pooled else unranked,
                **slice_measures(tally, scale),
                **sides[slice_id],
            )
        )
    metrics.common_errors += common_errors(evidence, subject, metrics.figures[-len(tallies)])
    metrics.rankings += [pooled] if pooled else []
    metrics.habits.append(measure_habits(evidence, subject, tallies[0]))
    return tallies[0]


def _own_support(support: Support, tally: Tally, scale: Scale) -> Support:
    """Without the labelled items that this judge was never meant to grade."""
    labelled, failures = tally.items(tally.everything), tally.items(tally.label < len(scale.failing))
    own = {"labelled": labelled, "failures": failures, "not_asked": support.labelled - labelled}
    return support.model_copy(update=own) if own["not_asked"] else support


def _differing(evidence: Evidence, subject: Subject) -> dict[int, dict[DisagreementKind, DisagreementCount]]:
    evidence.focus(subject).build("measures/differing", criterion=subject.criterion)
    by_slice: dict[int, dict[DisagreementKind, DisagreementCount]] = {}
    for row in evidence.db.rows("measures/differing_counts"):
        counts = DisagreementCount(items=row["items"], sealed=row["sealed"])
        by_slice.setdefault(row["slice_id"], {})[row["kind"]] = counts
    return by_slice


def _disagreements(evidence: Evidence, listed: pa.Table) -> Iterator[Disagreement]:
    evidence.db.supply("listed", listed)
    for row in evidence.db.rows("measures/disagreements", characters=SHOWN_CHARACTERS):
        values = zip(evidence.slice_columns, row.pop("slice_values"), strict=True)
        yield Disagreement(**row, slice={name: value or BLANK for name, value in values})


def _unranked_system(evidence: Evidence, scale: Scale, tallies: dict[int, Tally]) -> RankingCheck | None:
    """A system on which the judge decided nothing drops out of the ranking, which must not excuse the judge."""
    systems = {
        evidence.slices[slice_id]["system"]: tally
        for slice_id, tally in tallies.items()
        if "system" in evidence.slices[slice_id] and len(tally.unit)
    }
    unranked = [name for name, tally in systems.items() if not (tally.verdict < len(scale.decisions)).any()]
    if scale.design == "pairwise" or len(systems) < 2 or not unranked:
        return None
    return RankingCheck(
        status="undecided", reason=f"it decides no labelled item of {unranked[0]}, and so cannot rank it"
    )


def _ranking_check(evidence: Evidence, subject: Subject, slice_id: int, pooled: RankingCheck) -> RankingCheck | None:
    if slice_id == 0 or "system" in evidence.slices[slice_id]:
        return pooled
    # Recorded verdicts stop short of the role that needs a ranking, and their tables can be huge.
    ranking = None if subject.recorded else rank_systems(evidence, subject, slice_id)
    return ranking.requirement if ranking else None
