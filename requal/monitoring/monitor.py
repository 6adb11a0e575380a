"""The checks that cost no call, and what all the checks together say of each judge."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import product
from typing import get_args

from requal.authority.granting import CheckStatus, FailedCheck
from requal.judges.versions import consulted
from requal.monitoring.checks import MODEL_CHECKS, Checks
from requal.monitoring.live import check_live
from requal.monitoring.served_models import can_change, check_served
from requal.monitoring.traffic import Traffic
from requal.records.decisions import Result
from requal.records.grants import Grant, JudgeCriterion
from requal.records.monitoring import CheckName


class Monitor:
    def __init__(self, checks: Checks, results: Sequence[Result]) -> None:
        self._checks, self._space, self._traffic = checks, checks.space, Traffic(checks)
        self._pooled = {(result.judge, result.criterion): result for result in results if not result.slice}

    def statuses(
        self, old_labels: Mapping[str, str], served: Mapping[JudgeCriterion, set[str]], watched: Set[JudgeCriterion]
    ) -> dict[JudgeCriterion, CheckStatus]:
        """Check the traffic and the `served` models of each judge that has had a grant, and add its sentinel's word."""
        for subject in self._pooled:
            check_served(self._checks, subject, served.get(subject, set()), may_pass=False)
            self._check_traffic(subject)
        return {
            subject: self._status(subject, old_labels.get(subject[1], ""), subject in watched)
            for subject in self._pooled
        }

    def watch(self, grants: Iterable[Grant]) -> None:
        """Keep today's traffic as the baseline of each grant that has none, and store all that was found."""
        for subject in dict.fromkeys((grant.judge, grant.criterion) for grant in grants):
            if not self._traffic.baseline(subject):
                self._traffic.take_baseline(subject)
                self._check_traffic(subject)
        self._checks.store()

    def _check_traffic(self, subject: JudgeCriterion) -> None:
        if baseline := self._traffic.baseline(subject):
            self._traffic.check(subject, baseline)
            if not self._pooled[subject].ungraded:
                check_live(self._checks, self._pooled[subject], baseline["last_write"])

    def _status(self, subject: JudgeCriterion, old_labels: str, is_watched: bool) -> CheckStatus:
        project, checks = self._space.project, self._checks
        sentinel = checks.last(subject, "sentinel")
        vouched_at = sentinel.time if sentinel and sentinel.outcome == "passed" else None
        return CheckStatus(
            vouched_at if can_change(project, project.judge(subject[0])) else self._space.now,
            list(self._failed(subject)),
            old_labels,
            checks.measured_models(subject),
            is_watched,
        )

    def _failed(self, subject: JudgeCriterion) -> Iterator[FailedCheck]:
        """Its own failed checks, and those that show a judge beneath it to have changed."""
        for kind in get_args(CheckName):
            if failure := self._checks.failure(subject, kind):
                yield FailedCheck(failure.reason, frozenset(failure.detail.get("facets", ())))
        _, *members = consulted(self._space.project, self._space.project.judge(subject[0]))
        for member, kind in product(members, MODEL_CHECKS):
            if (member.name, subject[1]) in self._pooled and (
                failure := self._checks.failure((member.name, subject[1]), kind)
            ):
                yield FailedCheck(f"for its member {member.name}, {failure.reason}")
