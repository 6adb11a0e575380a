"""Probes on one sample: their contrasts become jobs, and the stored answers become effects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from requal.hashing import digest
from requal.judges.jobs import Job
from requal.probes.bench import Bench, job_for
from requal.probes.examples import example
from requal.probes.sample import ProbeSample
from requal.probes.shape import Case, Contrast, Probe
from requal.records.decisions import ProbeExample
from requal.stats.agreement import Estimate
from requal.stats.differences import net_rate

REPEATED = "probe:drift"
EXAMPLES = 3

Plan = Mapping[Probe, Sequence[tuple[Case, Contrast]]]


@dataclass(frozen=True)
class Arm:
    """What one arm of a probe found."""

    name: str
    effect: Estimate | None
    items: int
    clusters: int
    room: int
    """The clusters with a verdict that was free to move."""
    unfinished: int
    errors: float
    """The share of its contrasts in which the judge gave no verdict."""
    details: dict[str, float]
    examples: list[ProbeExample] = field(default_factory=list)
    failures: list[ProbeExample] = field(default_factory=list)
    control_failed: bool = False
    """Whether all of its errors were on the control, and none on the change."""


class Experiment:
    def __init__(self, bench: Bench, sample: ProbeSample, plan: Plan, repeats: int) -> None:
        self._bench, self._sample, self._repeats = bench, sample, repeats
        self._contrasts = [(probe, case, contrast) for probe, pairs in plan.items() for case, contrast in pairs]

    def run(self) -> dict[str, list[Arm]]:
        """Each probe's arms, by its name."""
        if not self._contrasts:
            return {}
        db, jobs = self._bench.db, list[Job]()
        rows = [self._row(number, jobs) for number in range(len(self._contrasts))]
        self._bench.ask([*self._repeat_jobs(rows), *jobs])
        db.supply("probe_contrasts", rows)
        db.build("probes/probe_steps", repeats=self._repeats, criterion=self._bench.criterion.id)

        arms = {(row["probe"], row["arm"]): self._arm(row) for row in db.rows("probes/effects")}
        shown = {"most": EXAMPLES, "sealed": sorted(self._sample.sealed)}
        for row in db.rows("probes/probe_examples", **shown):
            example = self._example(row["contrast"], row["verdict_before"], row["verdict_after"], row["error"])
            arms[row["probe"], row["arm"]].examples.append(example)
        failed: set[tuple[str, str]] = set()
        for row in db.rows("probes/failures", **shown):
            key, on_control = (row["probe"], row["arm"]), row["is_control"]
            if key not in failed:  # Failures on the change come first, if there are any.
                failed.add(key)
                arms[key] = replace(arms[key], control_failed=on_control)
            if not row["is_sealed"]:
                verdicts = row["verdict_before"], row["verdict_after"]
                arms[key].failures.append(self._example(row["contrast"], *verdicts, row["error"], control=on_control))
        by_probe: dict[str, list[Arm]] = {}
        counts = {probe.name: probe.counts for probe, _, _ in self._contrasts}
        for (name, _), arm in arms.items():
            by_probe.setdefault(name, []).append(self._drift(arm) if counts[name] == "repeats" else arm)
        return by_probe

    def _row(self, number: int, jobs: list[Job]) -> dict[str, Any]:
        probe, case, contrast = self._contrasts[number]

        def variant(form: Case) -> str:
            """Named for what the judge sees, so that new filler or a new wording is graded anew."""
            if form is case:
                return self._sample.variant
            rubric = None if form.criterion is case.criterion else form.criterion.model_dump(exclude_defaults=True)
            seen = digest(form.content, rubric, form.order, [criterion.id for criterion in form.asked])
            jobs.append(job_for(form, f"probe:{probe.name}:{seen}"))
            return jobs[-1].variant

        worst, *_, best = case.criterion.scale.decisions
        counts = "flips" if case.is_pair and probe.counts == "score" else probe.counts
        return {
            "contrast": number,
            "probe": probe.name,
            "arm": contrast.arm,
            "revision": case.revision,
            "cluster": case.cluster,
            "counts": counts,
            "toward": contrast.toward or (None if case.is_pair else {"rises": best, "falls": worst}.get(counts)),
            "twins": case.content.output == case.content.output_b,
            "netted": counts not in ("passes", "score"),
            "as_it_is": self._sample.variant,
            "before": variant(contrast.before or case),
            "after": variant(contrast.after),
            "control": contrast.control and variant(contrast.control),
        }

    def _repeat_jobs(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[Job]:
        wanted = {row["revision"] for row in rows if row["netted"] and not row["control"]}
        for case in self._sample.cases:
            if case.revision in wanted:
                yield from (job_for(case, REPEATED, trial) for trial in range(1, self._repeats + 1))

    def _arm(self, row: Mapping[str, Any]) -> Arm:
        details = {name: float(value) for name, value in row["details"].items() if value is not None}
        if chances := sum(row["noise_chances"]):
            details["noise"] = round(sum(row["noise"]) / chances, 10)
        effect = net_rate((row["moves"], row["chances"]), (row["noise"], row["noise_chances"]))
        sizes = {name: row[name] for name in ("items", "clusters", "room", "unfinished", "errors")}
        return Arm(row["arm"], effect, details=details, **sizes)

    def _drift(self, arm: Arm) -> Arm:
        items = self._bench.db.rows("probes/drift")
        by_cluster: dict[str, list[bool]] = {}
        for item in items:
            by_cluster.setdefault(item["cluster"], []).append(item["dissents"] > 0)
        effect = net_rate(
            ([sum(split) for split in by_cluster.values()], [len(split) for split in by_cluster.values()])
        )
        calls, dissents, errors = (sum(item[name] for item in items) for name in ("calls", "dissents", "errors"))
        split = [item for item in items if item["dissents"]]
        details = {"moved": float(len(split)), "calls": float(calls), "dissent": dissents / (calls or 1)}
        shown = [item for item in split if self._contrasts[item["contrast"]][1].revision not in self._sample.sealed]
        examples = [self._example(item["contrast"], item["majority"], item["minority"]) for item in shown[:EXAMPLES]]
        failed = errors / (calls or 1)
        return replace(arm, effect=effect, room=arm.clusters, errors=failed, details=details, examples=examples)

    def _example(
        self, number: int, was: str, now: str, error: str | None = None, *, control: bool = False
    ) -> ProbeExample:
        _, case, contrast = self._contrasts[number]
        after = contrast.control if control and contrast.control else contrast.after
        return example(contrast.before or case, after, was, now, error)
