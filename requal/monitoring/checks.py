"""What the checks have found on the present judge versions, kept in the table `checks`."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, get_args

from requal.clock import in_utc
from requal.config.policy import Policy
from requal.grading.grading import Grading
from requal.records.grants import JudgeCriterion
from requal.records.monitoring import CheckName, CheckOutcome, CheckResult
from requal.store.tables import CHECKS

CheckKind = CheckName | Literal["sentinel_reference", "traffic_baseline"]
MODEL_CHECKS: tuple[CheckName, ...] = ("sentinel", "served_model")
"""Those that show the model behind a judge to have changed."""
NEAR_DAYS = 7


def near_expiry(policy: Policy) -> timedelta:
    return timedelta(days=min(NEAR_DAYS, policy.grant_days / 4))


@dataclass(frozen=True)
class StoredCheck:
    outcome: CheckOutcome
    reason: str
    detail: dict[str, Any]
    run: str
    time: datetime


class Checks:
    """`add` gathers entries, and `store` appends them all or none. They belong to a version, whatever its name."""

    def __init__(self, grading: Grading, run: str) -> None:
        self.space, self._versions, self.run = grading.space, grading.versions, run
        self._entries: dict[tuple[str, CheckKind], list[StoredCheck]] = {}
        self._rows: list[dict[str, Any]] = []
        for row in self.space.db.rows("monitoring/last_checks"):
            entry = StoredCheck(
                row["outcome"], row["reason"], json.loads(row["detail"]), row["run"], in_utc(row["written_at"])
            )
            self._entries.setdefault((row["judge_version"], row["kind"]), []).append(entry)

    def last(self, subject: JudgeCriterion, kind: CheckKind, *outcomes: CheckOutcome) -> StoredCheck | None:
        entries = reversed(self._entries.get((self._versions[subject], kind), []))
        return next((entry for entry in entries if not outcomes or entry.outcome in outcomes), None)

    def failure(self, subject: JudgeCriterion, kind: CheckKind) -> StoredCheck | None:
        """A failure stands until the check passes. Being unable to tell does not lift it."""
        entry = self.last(subject, kind, "passed", "failed")
        return entry if entry and entry.outcome == "failed" else None

    def measured_models(self, subject: JudgeCriterion) -> tuple[str, ...]:
        """The models that had answered by the time that its sentinel's reference was taken."""
        reference = self.last(subject, "sentinel_reference")
        return tuple(reference.detail["models"]) if reference else ()

    def sentinel_noise(self) -> dict[JudgeCriterion, float]:
        """For each judge that has a sentinel, the share of its repeats that differed from their item's majority."""
        references = {subject: self.last(subject, "sentinel_reference") for subject in self._versions}
        return {subject: entry.detail["noise"] for subject, entry in references.items() if entry}

    def add(
        self, subject: JudgeCriterion, kind: CheckKind, outcome: CheckOutcome, reason: str, **detail: object
    ) -> None:
        """The same finding again is no news, except from the sentinel, whose time counts."""
        last, text = self.last(subject, kind), json.dumps(detail)
        entry = StoredCheck(outcome, reason, json.loads(text), self.run, self.space.now)
        if kind != "sentinel" and last and (last.outcome, last.reason, last.detail) == (outcome, reason, entry.detail):
            return
        self._entries.setdefault((self._versions[subject], kind), []).append(entry)
        key = {"judge": subject[0], "criterion": subject[1], "judge_version": self._versions[subject], "kind": kind}
        self._rows.append(key | {"outcome": outcome, "reason": reason, "detail": text, "run": self.run})

    def store(self) -> None:
        self.space.append(CHECKS, self._rows)
        self._rows = []

    def results(self) -> list[CheckResult]:
        return [
            CheckResult(
                judge=subject[0],
                judge_version=version,
                criterion=subject[1],
                check=kind,
                outcome=entry.outcome,
                reason=entry.reason,
                time=entry.time.isoformat(timespec="seconds"),
            )
            for subject, version in self._versions.items()
            for kind in get_args(CheckName)
            if (entry := self.failure(subject, kind) or self.last(subject, kind))
        ]
