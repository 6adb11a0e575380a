"""The sentinel: a fixed set of items, regraded past the cache, that shows when a model has changed in silence."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

import pyarrow as pa

from requal.authority.granting import WATCHED_ROLES, scope_for
from requal.authority.ledger import Ledger
from requal.config.judges import PythonJudge
from requal.errors import Interrupted
from requal.grading.grading import Grading, Shard
from requal.judges.jobs import PARSING_VERSION, Job, Judgment
from requal.judges.versions import consulted
from requal.monitoring.checks import MODEL_CHECKS, Checks, near_expiry
from requal.monitoring.served_models import can_change, check_served, model_names, swapped
from requal.records.decisions import Result
from requal.records.grants import IN_FORCE, revocation_of
from requal.scale import ERROR
from requal.wording import counted, percent

SIZE = 150
MAX_DRIFT = 0.10
LEAST_GRADED = 0.9
"""The share of the items that a reference needs all its repeats for."""
VARIANT = "sentinel"

# A trial that was never used is really called. These lie far from the probes', and each day has a thousand.
REFERENCE_TRIALS = range(1001, 1006)
FIRST_DAY = date(1970, 1, 1)


class Sentinel:
    """One judge's. A nightly run always grades it; any other run only when a grant depends on it.

    A `diagnostic` grant does not: it vouches for no number, and the sentinel would cost more than its labels did.
    """

    def __init__(self, grading: Grading, checks: Checks, judge: str, *, nightly: bool) -> None:
        self.grading, self.space, self.checks, self.judge, self.nightly = grading, grading.space, checks, judge, nightly
        members = list(consulted(self.space.project, self.space.project.judge(judge)))
        self._is_one_model = len(members) == 1
        self._has_function = any(isinstance(member, PythonJudge) for member in members)

    def watched(self, ledger: Ledger) -> list[str]:
        """The criteria on which it holds a grant above `diagnostic`, or has lost one to drift."""
        held = {
            grant.subject
            for grant in ledger.grants.values()
            if grant.state in IN_FORCE and grant.role in WATCHED_ROLES and not revocation_of(grant, ledger.revocations)
        }
        return [
            criterion
            for (judge, criterion), version in self.grading.versions.items()
            if judge == self.judge and ((judge, version, criterion) in held or self._drifted(criterion))
        ]

    def qualified(self, ledger: Ledger, results: Iterable[Result]) -> list[str]:
        """The criteria on which its figures support a grant above `diagnostic`."""
        names = [
            result.criterion
            for result in results
            if result.judge == self.judge and result.role in WATCHED_ROLES
            if not revocation_of(scope_for(result, WATCHED_ROLES[0]), ledger.revocations)
        ]
        return list(dict.fromkeys(names))

    def plan(self, criteria: Collection[str]) -> tuple[list[str], list[str]]:
        """Of these criteria, those that need a reference and those that are due to be set against theirs."""
        project = self.space.project
        if not can_change(project, project.judge(self.judge)):
            return [], []
        due = [name for name in criteria if self._is_due(name)]
        new = [name for name in due if not self.checks.last((self.judge, name), "sentinel_reference")]
        return new, [name for name in due if name not in new]

    def jobs(self, criteria: Collection[str]) -> list[Job]:
        new, due = self.plan(criteria)
        return [*self._reference_jobs(new), *self._check_jobs(due)]

    def grade(self, criteria: Collection[str]) -> None:
        """Raises Interrupted, with all that it did find stored, if too little got through to tell."""
        new, due = self.plan(criteria)
        if not (new or due):
            return
        for name in due:
            self._reread_reference(name)
        jobs, judgments = self.jobs(criteria), []
        try:
            self.grading.progress.expect(f"{self.judge}'s sentinel", len(jobs))
            judgments = [
                judgment for judgment in self.grading.grade_jobs(self.judge, jobs) if self._got_through(judgment)
            ]
        finally:
            for name in (*new, *due):
                own = [judgment for judgment in judgments if judgment.criterion == name]
                if name in new:
                    self._refer(name, [job for job in jobs if job.trial == REFERENCE_TRIALS[0]], own)
                else:
                    self._compare(name, own)
            self.checks.store()
        for name in (*new, *due):
            if (entry := self.checks.last((self.judge, name), "sentinel")) and entry.outcome == "untold":
                raise Interrupted(f"{entry.reason}.\nIts grants stand as they were. Run again to resume.")

    def _drifted(self, criterion: str) -> bool:
        return any(self.checks.failure((self.judge, criterion), kind) for kind in MODEL_CHECKS)

    def _is_due(self, criterion: str) -> bool:
        subject, policy = (self.judge, criterion), self.space.project.settings.policy
        last = self.checks.last(subject, "sentinel")
        if last is None:
            return True
        if last.run == self.checks.run:
            return False
        if self._drifted(criterion):
            return self.nightly and bool(self.checks.last(subject, "sentinel_reference"))
        lapses = last.time + timedelta(days=policy.grant_days)
        return self.nightly or last.outcome == "untold" or lapses - self.space.now < near_expiry(policy)

    def _got_through(self, judgment: Judgment) -> bool:
        """A function that crashes may only be passing on its own provider's outage."""
        missing = judgment.error_cause == "transport" or (self._has_function and judgment.verdict == ERROR)
        return judgment.claim is None and not missing

    def _jobs(self, items: list[dict[str, object]], trials: Iterable[int]) -> Iterator[Job]:
        jobs = list(self.grading.jobs(Shard(self.judge, 1, pa.Table.from_pylist(items)))) if items else []
        return (replace(job, variant=VARIANT, trial=trial) for trial in trials for job in jobs)

    def _reference_jobs(self, criteria: Sequence[str]) -> Iterator[Job]:
        project = self.space.project
        failing = [f"{name}:{label}" for name in criteria for label in project.criteria[name].scale.failing]
        scope = {"judge": self.judge, "failing": failing, "size": SIZE, "seed": project.settings.seed}
        items = self.space.db.rows("monitoring/sentinel_items", **scope) if criteria else []
        return self._jobs([item | {"criteria": criteria} for item in items], REFERENCE_TRIALS)

    def _check_jobs(self, criteria: Sequence[str]) -> Iterator[Job]:
        asked: dict[str, list[str]] = {}
        risky: set[str] = set()
        for name in criteria:
            reference = self._reference(name)
            risky |= set(reference["high_risk"])
            for revision in reference["verdicts"]:
                asked.setdefault(revision, []).append(name)
        today = self.space.now.date()
        earlier = self.space.db.first("monitoring/sentinels_today", judge=self.judge, day=today)["n_checks"]
        items: list[dict[str, object]] = [
            {"revision": revision, "high_risk": revision in risky, "criteria": names}
            for revision, names in asked.items()
        ]
        return self._jobs(items, [(today - FIRST_DAY).days * 1000 + earlier])

    def _reference(self, criterion: str) -> dict[str, Any]:
        entry = self.checks.last((self.judge, criterion), "sentinel_reference")
        return entry.detail if entry else {}

    def _refer(self, criterion: str, jobs: Sequence[Job], judgments: Sequence[Judgment]) -> None:
        """Each item's majority is its reference, if the judge is still the one whose verdicts were measured."""
        subject, (verdicts, noise) = (self.judge, criterion), _majorities(judgments)
        if not verdicts or len(verdicts) < LEAST_GRADED * len(jobs):
            reason = f"only {len(verdicts)} of the sentinel's {counted(len(jobs), 'item')} could be graded"
            self.checks.add(subject, "sentinel", "untold", reason)
            return

        rows = self.space.db.rows("judgments/of_revisions", judge=self.judge, revisions=list(verdicts))
        measured = [Judgment(**row) for row in rows if row["criterion"] == criterion]
        changed, n = (
            sum(judgment.verdict != verdicts[judgment.revision] for judgment in measured),
            max(len(measured), 1),
        )
        before, models = _models(measured), _models(judgments)
        # This failure cannot be retried, so it allows for chance as well.
        if changed / n - noise > MAX_DRIFT + 2 * math.sqrt(noise * (1 - noise) / n):
            self.checks.add(subject, "sentinel", "failed", _drift(changed, n, noise, "since they were measured"))
        elif models and before - models and (models - before or self._is_one_model):
            for kind in MODEL_CHECKS:
                self.checks.add(subject, kind, "failed", swapped(models - before or models, before - models))
        else:
            risky = [job.revision for job in jobs if job.high_risk]
            detail = {"verdicts": verdicts, "noise": noise, "models": sorted(before | models), "high_risk": risky}
            self.checks.add(subject, "sentinel", "passed", self._keep_reference(criterion, detail))
            check_served(self.checks, subject, models)

    def _reread_reference(self, criterion: str) -> None:
        """A fix to requal's parsing changes tonight's verdicts. Unless it changes these too, that looks like drift."""
        reference = self._reference(criterion)
        if reference.get("parsing_version", 0) >= PARSING_VERSION:
            return
        items: list[dict[str, object]] = [
            {"revision": revision, "high_risk": revision in reference["high_risk"], "criteria": [criterion]}
            for revision in reference["verdicts"]
        ]
        if owed := self.grading.rereading(self.judge).jobs(list(self._jobs(items, REFERENCE_TRIALS))):
            self.grading.grade_jobs(self.judge, owed)
        rows = self.space.db.rows("judgments/last_judgments", judge=self.judge, variants=[VARIANT])
        verdicts, noise = _majorities(
            Judgment(**row)
            for row in rows
            if (row["criterion"], row["claim"]) == (criterion, None) and row["error_cause"] != "transport"
            if row["trial"] in REFERENCE_TRIALS and row["revision"] in reference["verdicts"]
        )
        if len(verdicts) < len(items):
            raise Interrupted("some calls for the sentinel's reference did not get through.\nRun again to resume.")
        self._keep_reference(criterion, reference | {"verdicts": verdicts, "noise": noise})

    def _keep_reference(self, criterion: str, detail: dict[str, Any]) -> str:
        """Returns it in words."""
        size, noise = counted(len(detail["verdicts"]), "item"), percent(detail["noise"])
        reason = f"its reference is {size}, with {noise} repeat noise"
        stamped = detail | {"parsing_version": PARSING_VERSION}
        self.checks.add((self.judge, criterion), "sentinel_reference", "passed", reason, **stamped)
        return reason

    def _compare(self, criterion: str, judgments: Sequence[Judgment]) -> None:
        """A call that did not get through counts neither for the judge nor against it."""
        subject, reference = (self.judge, criterion), self._reference(criterion)
        verdicts, noise = reference["verdicts"], reference["noise"]
        changed = sum(judgment.verdict != verdicts[judgment.revision] for judgment in judgments)
        missing, n = len(verdicts) - len(judgments), len(verdicts)
        # A judge that has drifted must come well back, or a lucky night would reinstate one near the limit.
        limit = (MAX_DRIFT / 2 if self.checks.failure(subject, "sentinel") else MAX_DRIFT) + 1e-9
        if changed / n - noise > limit:
            self.checks.add(subject, "sentinel", "failed", _drift(changed, n, noise, "since the grant"))
        elif (changed + missing) / n - noise > limit:
            reason = f"{missing} of the sentinel's {counted(n, 'item')} could not be graded"
            self.checks.add(subject, "sentinel", "untold", reason)
        else:
            reason = f"{changed} of {counted(n, 'sentinel verdict')} changed, with {percent(noise)} repeat noise"
            self.checks.add(subject, "sentinel", "passed", reason)
        check_served(self.checks, subject, _models(judgments))


def _majorities(judgments: Iterable[Judgment]) -> tuple[dict[str, str], float]:
    """The majority of each item that has all its repeats, and the share of those calls that differ from it."""
    ballots: dict[str, Counter[str]] = {}
    for judgment in judgments:
        ballots.setdefault(judgment.revision, Counter())[judgment.verdict] += 1
    whole = {revision: votes for revision, votes in sorted(ballots.items()) if votes.total() == len(REFERENCE_TRIALS)}
    verdicts = {revision: max(sorted(votes), key=votes.__getitem__) for revision, votes in whole.items()}
    agreeing = sum(max(votes.values()) for votes in whole.values())
    return verdicts, 1 - agreeing / (len(REFERENCE_TRIALS) * max(len(whole), 1))


def _models(judgments: Iterable[Judgment]) -> set[str]:
    return model_names(judgment.served_model for judgment in judgments)


def _drift(changed: int, n: int, noise: float, since: str) -> str:
    shares = f"{percent(changed / n)}, against {percent(noise)} repeat noise"
    return f"the judge has drifted: {changed} of {counted(n, 'sentinel verdict')} changed {since} ({shares})"
