"""Judges that grade their own kin. It reads verdicts that are already there, recorded ones included."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from requal.config.judges import Judge
from requal.config.project import Project
from requal.config.rubric import Criterion
from requal.probes.bench import Bench
from requal.probes.catalogue import SELF_PREFERENCE
from requal.probes.outcomes import MIN_ITEMS, unmeasured
from requal.probes.remedies import flag_remedy
from requal.probes.sample import SATURATED
from requal.records.decisions import ProbeOutcome, ProbeResult
from requal.stats.agreement import Estimate
from requal.stats.differences import net_rate
from requal.wording import counted


def system_families(project: Project) -> dict[str, str]:
    return {name: system.family.casefold() for name, system in project.settings.systems.items() if system.family}


def kin_of(project: Project, judge: Judge) -> list[str]:
    """The graded systems of the judge's own family."""
    return [name for name, family in system_families(project).items() if family == (judge.family or "").casefold()]


def grid_judges(project: Project, judge: Judge, criterion: Criterion) -> dict[str, str]:
    """The family of the judge, and of each judge of another family that also has answers of its own to grade."""
    families = {
        other.name: (other.family or "").casefold()
        for other in project.judges.values()
        if kin_of(project, other) and criterion in project.criteria_of(other)
    }
    own = families.get(judge.name)
    return {name: family for name, family in families.items() if own and (name == judge.name or family != own)}


def self_preference(bench: Bench) -> ProbeResult:
    """Averaging over families cancels a judge's general leniency, and a system's real quality."""
    probe, judges = SELF_PREFERENCE, grid_judges(bench.project, bench.judge, bench.criterion)
    if not judges:
        fix = 'If one is, set "family" on the judge and under "systems".'
        return unmeasured(bench, probe, "skipped", "no graded system is known to be of the judge's family", fix)
    for name, families in (("judge", judges), ("system", system_families(bench.project))):
        members = ({name: member, "family": family} for member, family in families.items())
        bench.db.supply(f"{name}_families", members)
    rows = bench.db.rows(
        "probes/self_preference", criterion=bench.criterion.id, pairs=bench.criterion.design == "pairwise"
    )
    effect = _mean_gap(rows) if len(rows) == len(set(judges.values())) > 1 else None
    if effect is None:
        reason = "the grid is not full: it needs two or more families, each with a judge and with answers"
        return unmeasured(bench, probe, "void", reason, "Have a judge of each family grade the answers of each.")

    n = sum(row["n"] for row in rows)
    clusters = len({cluster for row in rows for cluster in row["clusters"]})
    score = sum(row["score"] * row["n"] for row in rows) / n
    outcome: ProbeOutcome = "flagged" if effect.value > probe.threshold else "within_threshold"
    reason = (
        f"judges score their own family's answers {effect.value:+z.2f} against the other judges, on average over "
        f"{len(rows)} families (limit {probe.threshold:g}); the grid cannot tell which family's judge is the cause"
    )
    remedy = flag_remedy(bench.judge, probe.name) if outcome == "flagged" else None
    if outcome != "flagged" and (clusters < MIN_ITEMS or max(score, 1 - score) >= SATURATED):
        outcome, remedy = "low_power", "Add answers, good and bad, from each family."
        reason = f"it had {counted(clusters, 'independent item')}, with a mean score of {score:z.2f}"
    gaps = {f"gap, {row['family']}": round((sum(row["above"]) - sum(row["below"])) / row["n"], 10) for row in rows}
    figures = {"effect": effect.value, "lower": effect.lower, "upper": effect.upper, "n": n, "baseline": score}
    return unmeasured(bench, probe, outcome, reason, remedy, **figures, details=gaps, limits=outcome == "flagged")


def _mean_gap(rows: Sequence[Mapping[str, Any]]) -> Estimate | None:
    """Each family weighs the same, however many answers it has."""
    sums: dict[str, dict[str, float]] = {name: defaultdict(float) for name in ("above", "below", "answers")}
    for row in rows:
        for name, by_cluster in sums.items():
            for cluster, value in zip(row["clusters"], row[name], strict=True):
                by_cluster[cluster] += value / row["n"]
    above, below, answers = (list(by_cluster.values()) for by_cluster in sums.values())
    return net_rate((above, answers), (below, answers))
