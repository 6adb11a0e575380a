"""Deciding by score."""

from requal.config.judges import Band, Judge
from requal.config.rubric import Criterion
from requal.records.lock import LockFile, Thresholds
from requal.scale import ABSTAIN, FAIL, PASS


def thresholds_for(judge: Judge, criterion: Criterion, lock: LockFile, high_risk: bool) -> Band | Thresholds | None:
    """The band in force. None if the judge has none, or `auto` has not been frozen yet."""
    if judge.thresholds is None or criterion.design not in ("pointwise", "claims"):
        return None
    if isinstance(judge.thresholds, Band):
        return judge.thresholds
    frozen = lock.frozen_for(judge.name, criterion.id).thresholds
    return frozen.get("high_risk" if high_risk else "default") or frozen.get("default")


def apply_thresholds(verdict: str, score: float | None, band: Band | Thresholds | None) -> str:
    """A pass or fail is decided again by its score, and abstains without one. Other verdicts stand."""
    if band is None or verdict not in (PASS, FAIL):
        return verdict
    if score is None:
        return ABSTAIN
    return FAIL if score < band.fail_below else PASS if score >= band.pass_from else ABSTAIN
