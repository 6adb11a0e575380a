"""The measures that need a project: claims, citations, families, thresholds and what each judge costs."""

from collections.abc import Iterator

from requal.config.judges import CascadeJudge, ColumnJudge, Judge, PanelJudge
from requal.config.project import Project
from requal.judges.thresholds import thresholds_for
from requal.judges.versions import asked_with, consulted, members_first
from requal.measures.combinations import measure_combination, skipped_stages
from requal.measures.evidence import Evidence, Subject
from requal.measures.habits import share_by_cluster
from requal.measures.paired import Marks
from requal.measures.rates import slice_measures
from requal.records.base import Measure
from requal.records.design_figures import BandCost, Citations, Claims, FamilyGap, Usage
from requal.records.figures import Metrics
from requal.records.lock import LockFile
from requal.stats.means import difference
from requal.stats.tally import Tally


def measure_ladder(evidence: Evidence, project: Project, lock: LockFile, metrics: Metrics) -> None:
    """Add to `metrics`, which holds all that needs no project. `evidence` is from the store."""
    for pooled in (figures for figures in metrics.figures if not figures.slice):
        subject, max_weight = Subject(pooled.judge, pooled.criterion), pooled.support.max_weight
        judge, criterion = project.judges[pooled.judge], project.criteria[pooled.criterion]
        define_asked(evidence, project, subject)
        if not (usage := evidence.db.first("measures/usage", judge=subject.judge)):
            continue
        if usage.pop("cites"):
            metrics.citations.append(_citations(evidence, subject, max_weight))
        metrics.usage.append(Usage(**usage))
        if _by_claim(project, judge, criterion.id) and (claims := _claims(evidence, subject, max_weight)):
            metrics.claims.append(claims)
        if gap := _family_gap(evidence, project, subject, max_weight):
            metrics.family_gaps.append(gap)
        if isinstance(judge, PanelJudge | CascadeJudge) and not criterion.verify:
            metrics.combinations.append(measure_combination(evidence, judge, subject, max_weight))
    for calibration in metrics.calibrations:
        subject = Subject(calibration.judge, calibration.criterion)
        calibration.thresholds = list(_band_costs(evidence, project, lock, subject))


def _by_claim(project: Project, judge: Judge, criterion: str) -> bool:
    return project.criteria[criterion].design == "claims" and not isinstance(judge, ColumnJudge)


def define_asked(evidence: Evidence, project: Project, subject: Subject) -> None:
    """One subject at a time, with the judges that it consults, so that memory does not grow with the ladder.

    Prices are applied here, so that one which is added or changed later needs no new call.
    """
    criterion = project.criteria[subject.criterion]
    names = {judge.name for judge in consulted(project, project.judges[subject.judge])}
    judges = [judge for judge in members_first(project) if judge.name in names]
    by_claim, prices = [judge.name for judge in judges if _by_claim(project, judge, criterion.id)], []
    for judge in judges:
        if price := getattr(judge, "price", None):
            call = price.call / len(asked_with(project, judge, criterion))
            prices.append({"judge": judge.name, "call": call, "input": price.input, "output": price.output})
    scope = {"judges": sorted(names), "criterion": criterion.id}
    evidence.db.fill("asked", "measures/asked_alone", **scope, prices=prices, by_claim=by_claim)
    for judge in judges:
        if judge.member_names:
            members = {"members": list(judge.member_names), "skipped": skipped_stages(judge)}
            evidence.db.fill("asked", "measures/asked_with_members", judge=judge.name, **members)


def _claims(evidence: Evidence, subject: Subject, max_weight: float) -> Claims | None:
    """None if only whole items are labelled."""
    scale = evidence.scales[subject.criterion]
    rows = evidence.db.arrays("measures/claim_tally", **subject.scope, outcomes=list(scale.outcomes))
    if not len(rows["unit"]):
        return None
    tally = Tally.of(rows, max_weight)
    measures = {name: measure for name, measure in slice_measures(tally, scale).items() if name in Claims.model_fields}
    return Claims(**subject.scope, labelled=tally.items(tally.everything), **measures)


def _citations(evidence: Evidence, subject: Subject, max_weight: float) -> Citations:
    rows = evidence.db.arrays("measures/citations", **subject.scope)
    invented, items = rows["invented"], {"cluster": rows["cluster"], "weight": rows["weight"], "max_weight": max_weight}
    return Citations(
        **subject.scope,
        invented=share_by_cluster(invented, rows["cited"] - invented, "the judge cited nothing", **items),
        items_with_invented=share_by_cluster(invented > 0, invented == 0, "the judge cited nothing", **items),
    )


def _family_gap(evidence: Evidence, project: Project, subject: Subject, max_weight: float) -> FamilyGap | None:
    """None unless a system is of the judge's family."""
    family, scale = project.judges[subject.judge].family or "", evidence.scales[subject.criterion]
    systems = project.settings.systems.items()
    kin = [name for name, system in systems if system.family and system.family.casefold() == family.casefold()]
    if not kin:
        return None
    rows = evidence.db.arrays("measures/family_tally", **subject.scope, own=kin, pairwise=scale.design == "pairwise")
    tally = Tally.of(rows, max_weight)
    marks = Marks.of(subject.judge, tally, scale)
    own = Measure.share(tally, marks.wrong, marks.decided & rows["own"], "it decided no answer of its own family")
    others = Measure.share(tally, marks.wrong, marks.decided & ~rows["own"], "it decided no answer of another family")
    gap = difference(own.rate, others.rate) if own.rate and others.rate else None
    measure = Measure.of(gap, tally.items(marks.decided), own.reason or others.reason or "")
    return FamilyGap(**subject.scope, family=family, own=own, others=others, gap=measure)


def _band_costs(evidence: Evidence, project: Project, lock: LockFile, subject: Subject) -> Iterator[BandCost]:
    judge, costs = project.judges[subject.judge], project.settings.costs
    if judge.thresholds is None:
        return
    outcomes = {row["high_risk"]: row for row in evidence.db.rows("measures/risk_outcomes", **subject.scope)}
    for high_risk in (False, True) if project.settings.high_risk else (False,):
        if band := thresholds_for(judge, project.criteria[subject.criterion], lock, high_risk):
            shares = outcomes.get(high_risk)
            expected = sum(shares[name] * cost for name, cost in costs.at(high_risk).items()) if shares else None
            yield BandCost(
                risk="high_risk" if high_risk else "default",
                fail_below=band.fail_below,
                pass_from=band.pass_from,
                frozen=judge.thresholds == "auto",
                items=shares["n_items"] if shares else 0,
                expected_cost=expected,
                review_cost=costs.review,
            )
