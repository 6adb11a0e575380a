"""Offline to live: whether a judge errs on recent, reviewed traffic no more than its figures say."""

from requal.config.rubric import Criterion
from requal.monitoring.checks import Checks
from requal.records.decisions import Result
from requal.stats.rates import Rate
from requal.store.database import Database
from requal.wording import counted, percent

MOST_RECENT = 500
LEAST_REVIEWED = 30
PHRASES = {
    "false_pass": "passed {} of {} failures",
    "false_block": "failed {} of {} good items",
    "agreement": "was wrong on {} of {} pairs",
}


def check_live(checks: Checks, pooled: Result, after: int) -> None:
    """It fails when a live error rate's interval lies wholly above the offline one's. `after` marks the grant."""
    subject, criterion = (pooled.judge, pooled.criterion), checks.space.project.criteria[pooled.criterion]
    rates = _live_errors(checks.space.db, pooled.judge, criterion, after)
    reviewed = round(sum(rate.events + rate.others for rate in rates.values()))
    offline = {name: measure.rate for name in rates if (measure := getattr(pooled, name)).rate}
    if reviewed < LEAST_REVIEWED or not offline:
        reason = f"it could not be told from {counted(reviewed, 'reviewed item')} of recent traffic"
        checks.add(subject, "offline_to_live", "untold", reason)
        return
    findings, worse = [], []
    for name, expected in offline.items():
        rate, bound = rates[name], (expected.complement() if name == "agreement" else expected).upper()
        counts = PHRASES[name].format(f"{rate.events:,.0f}", f"{rate.events + rate.others:,.0f}")
        findings.append(f"{counts} ({percent(rate.value)}; offline at most {percent(bound)})")
        worse += findings[-1:] if rate.lower() > bound else []
    reason = f"on recent reviewed traffic it {' and '.join(worse or findings)}"
    checks.add(subject, "offline_to_live", "failed" if worse else "passed", reason)


def _live_errors(db: Database, judge: str, criterion: Criterion, after: int) -> dict[str, Rate]:
    if not db.first("monitoring/has_live_labels", after=after)["has_any"]:
        return {}
    rows = db.rows(
        "monitoring/live_errors",
        judge=judge,
        criterion=criterion.id,
        codebook=criterion.version,
        failing=sorted(criterion.scale.failing),
        pairwise=criterion.design == "pairwise",
        after=after,
        most=MOST_RECENT,
    )
    return {row.pop("measure"): Rate(**row) for row in rows}
