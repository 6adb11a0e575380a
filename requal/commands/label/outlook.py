"""Where each judge stands by the last run, and how many labels are left until another run would count."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

from requal.authority.endings import shortfall
from requal.authority.history import earlier_looks
from requal.authority.looks import GROWTH, Look, key_of, look_key, support_of
from requal.config.policy import ROLES, Policy, Role
from requal.judges.versions import judge_versions
from requal.labels.sizing import ASSUMED_PREVALENCE, LEAST_PREVALENCE, highest_provable
from requal.records.audit import RunAudit
from requal.records.base import Record
from requal.records.decisions import Outcome, Result
from requal.store.workspace import Workspace

LABELS_FOR_A_RATE = 30
MOST_LABELS = 1_000_000


class JudgeOutlook(Record):
    """One judge on one criterion, for the role that the sample is to prove."""

    judge: str
    criterion: str
    outcome: Outcome | None
    """None if the last run did not measure the judge as it is now."""
    reason: str
    labels_to_look: int | None
    """About how many more labels there must be before a run can grant the role. None once it is settled."""
    failure_rate: float | None
    """The share of failures that this assumes. Pairs have none."""

    @property
    def is_settled(self) -> bool:
        return self.outcome in ("qualified", "not_qualified")


def outlooks(
    space: Workspace, audit: RunAudit | None, role: Role, counts: Mapping[str, dict[str, Any]]
) -> Iterator[JudgeOutlook]:
    """`counts` are the rows of label_counts.sql, by criterion."""
    policy = space.project.settings.policy
    results = audit.results if audit and audit.policy_hash == policy.hash else []
    pooled = {(r.judge, r.criterion, r.judge_version): r for r in results if not r.slice and r.support.labelled}
    looks = earlier_looks(space, list(pooled.values()))
    for (judge, criterion), version in judge_versions(space.project, space.lock).items():
        result, labels = pooled.get((judge, criterion, version)), counts[criterion]
        rate = None if space.project.criteria[criterion].design == "pairwise" else _failure_rate(labels)
        outlook = JudgeOutlook(
            judge=judge,
            criterion=criterion,
            outcome=result.supports[role] if result else None,
            reason=shortfall(result, role) if result else "",
            labels_to_look=None,
            failure_rate=rate,
        )
        if not outlook.is_settled:
            key = key_of(result, role) if result else look_key(version, criterion, {}, role)
            last = looks.get(key, Look()).support
            outlook.labels_to_look = _labels_to_look(policy, role, rate, labels, last, result)
        yield outlook


def _failure_rate(labels: dict[str, Any]) -> float:
    if labels["qualification"] < LABELS_FOR_A_RATE:
        return ASSUMED_PREVALENCE
    return max(float(labels["failures"] / labels["qualification"]), LEAST_PREVALENCE)


def _labels_to_look(
    policy: Policy, role: Role, rate: float | None, labels: dict[str, Any], last_support: int, result: Result | None
) -> int:
    """A look counts once a flawless judge would meet the limit, and the failures have grown since the last one."""
    labelled = labels["qualification"]

    def is_due(more: int) -> bool:
        failures = None if rate is None else labels["failures"] + more * min(rate, 0.99)
        # Pairs stop at a lower role whatever their number, which the next run says.
        goal = min(ROLES.index(role), ROLES.index("optimization") if rate is None else len(ROLES))
        has_grown = (labelled + more if failures is None else failures) >= math.ceil(GROWTH * last_support)
        return has_grown and ROLES.index(highest_provable(policy, labelled + more, failures)) >= goal

    left = bisect_left(range(MOST_LABELS), True, key=is_due)
    if not left and result and support_of(result) >= (labelled if rate is None else labels["failures"]):
        # The last run had all these and took no look: in clusters or with unequal weights, they are worth less.
        return max(0, (result.decisions[role].more_labels or 0) - (labelled - result.support.labelled))
    return left
