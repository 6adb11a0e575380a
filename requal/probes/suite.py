"""All the probes of one judge on one criterion: choose, run, and run again what was flagged."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from requal.errors import quoted
from requal.judges.user_code import describe, prints_to_stderr
from requal.judges.versions import is_recorded
from requal.probes.bench import Bench
from requal.probes.catalogue import DRIFT, SELF_PREFERENCE, left_out
from requal.probes.examples import example
from requal.probes.experiment import Arm, Experiment
from requal.probes.families import self_preference
from requal.probes.outcomes import concluded, confirmed, is_over, unanswered, unmeasured
from requal.probes.preconditions import CaseContrasts, moved_check, reaches_judge
from requal.probes.sample import FIRST, ProbeSample, first_sample, fresh_sample
from requal.probes.shape import Case, Contrast, Probe
from requal.records.decisions import ProbeResult

REPEATS = 5
RERUN_REPEATS = 2

Waiting = tuple[str, str]
"""Why no call may be made for now, and what would allow it."""


def run_suite(
    bench: Bench, probes: Collection[Probe], *, asked_for: bool = False, waiting: Waiting | None = None
) -> list[ProbeResult]:
    """A result for each of `probes`. A judge that is `waiting` still shows what earlier calls found."""
    results = {probe: result for probe in probes if (result := _without_calls(bench, probe, asked_for))}
    to_run = [probe for probe in probes if probe not in results and probe is not SELF_PREFERENCE]
    if waiting and not any(variant == FIRST for _, variant, _ in bench.answers):
        results |= {probe: unmeasured(bench, probe, "skipped", *waiting, pending=True) for probe in to_run}
    elif to_run:
        for probe, result in _run(bench, to_run):
            untouched = waiting and result.pending and result.outcome == "skipped" and not result.n
            results[probe] = (
                unmeasured(bench, probe, "skipped", *waiting, pending=True) if waiting and untouched else result
            )
    return [results.get(probe) or self_preference(bench) for probe in probes]


def _without_calls(bench: Bench, probe: Probe, asked_for: bool) -> ProbeResult | None:
    if why := left_out(probe, bench.criterion, asked_for=asked_for):
        return unmeasured(bench, probe, "skipped", *why)
    if is_recorded(bench.project, bench.judge) and probe is not SELF_PREFERENCE:
        remedy = "Add the judge as a model or a function, so that it can be asked again."
        return unmeasured(bench, probe, "skipped", "recorded verdicts cannot be probed", remedy)
    return None


def _run(bench: Bench, probes: Sequence[Probe]) -> Iterator[tuple[Probe, ProbeResult]]:
    sample, plan = first_sample(bench), dict[Probe, CaseContrasts]()
    for probe in probes:
        if isinstance(prepared := _prepared(bench, probe, sample), ProbeResult):
            yield probe, prepared
        elif all(case.verdict == "error" for case in sample.cases):  # Further calls could show nothing.
            yield probe, unanswered(bench, probe, sample)
        else:
            plan[probe] = prepared
    arms_by_probe = Experiment(bench, sample, plan, 0 if bench.criterion.verify else REPEATS).run()
    results = {probe: concluded(bench, probe, sample, arms_by_probe[probe.name]) for probe in plan}
    flagged = {
        probe: arms_by_probe[probe.name] for probe, result in results.items() if result.limits and probe is not DRIFT
    }
    # A judge whose repeats never differed has no noise to take off.
    noisy = any(
        arm.details.get("noise") or arm.details.get("dissent") for arms in arms_by_probe.values() for arm in arms
    )
    for fails_first in (True, False):
        group = {probe: arms for probe, arms in flagged.items() if (probe.counts == "rises") == fails_first}
        again = _rerun(bench, sample, group, fails_first, RERUN_REPEATS if noisy else 0) if group else {}
        results |= {probe: confirmed(results[probe], probe, again.get(probe.name)) for probe in group}
    yield from results.items()


def _prepared(bench: Bench, probe: Probe, sample: ProbeSample) -> CaseContrasts | ProbeResult:
    """The probe's contrasts, or why it cannot run."""
    if not sample.cases:
        reason = "there is no item outside the acceptance split"
        return unmeasured(bench, probe, "low_power", reason, "Add development or qualification items.")
    if isinstance(pairs := _pairs(bench, probe, sample), ProbeResult):
        return pairs
    if not pairs:
        return unmeasured(bench, probe, "skipped", f"it needs {probe.needs}", probe.remedy)
    if probe is not DRIFT and not reaches_judge(bench, pairs):
        remedy = 'See "fields" in the rubric, and the judge\'s prompt.'
        return unmeasured(bench, probe, "skipped", "the judge is never shown what it changes", remedy)
    if probe.keeps_verified and (moved := moved_check(bench, pairs)):
        reason = f"{probe.change} moves the verified criterion {quoted(moved.id)}, so it is not harmless"
        return unmeasured(bench, probe, "void", reason, 'Give texts that leave it alone, under "probes".')
    return pairs


def _pairs(bench: Bench, probe: Probe, sample: ProbeSample) -> CaseContrasts | ProbeResult:
    """What a probe raises can quote the item, so the reason has only its type and an example has the rest."""
    pairs: list[tuple[Case, Contrast]] = []
    raised: list[tuple[Case, Exception]] = []
    with prints_to_stderr():
        for case in sample.cases:
            try:
                pairs += [(case, contrast) for contrast in probe(case)]
            except Exception as error:
                raised.append((case, error))
    if not raised:
        return pairs
    shown = [
        example(case, case, case.verdict, "error", describe(error))
        for case, error in raised
        if case.revision not in sample.sealed
    ]
    reason = f"the probe raised {type(raised[0][1]).__name__}"
    return unmeasured(bench, probe, "errored", reason, "Mend its function.", examples=shown[:1])


def _rerun(
    bench: Bench, first: ProbeSample, flagged: Mapping[Probe, Sequence[Arm]], fails_first: bool, repeats: int
) -> dict[str, list[Arm]]:
    """Only the arms that were over the threshold run again."""
    sample, plan = fresh_sample(bench, first, fails_first=fails_first), dict[Probe, CaseContrasts]()
    if sample is None:
        return {}
    for probe, arms in flagged.items():
        over = {arm.name for arm in arms if is_over(probe, arm)}
        if not isinstance(pairs := _prepared(bench, probe, sample), ProbeResult):
            plan[probe] = [(case, contrast) for case, contrast in pairs if contrast.arm in over]
    return Experiment(bench, sample, plan, repeats).run()
