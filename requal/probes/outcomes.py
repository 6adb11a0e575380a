"""From what a probe measured to one of the six outcomes, with the reason in plain words."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from requal.config.probes import MAX_DISSENT
from requal.errors import quoted
from requal.probes.bench import Bench
from requal.probes.catalogue import ABLATION, DRIFT
from requal.probes.examples import example
from requal.probes.experiment import Arm
from requal.probes.remedies import flag_remedy
from requal.probes.sample import MIN_ROOM, RERUN_SIZE, ProbeSample
from requal.probes.shape import Probe
from requal.records.decisions import ProbeEffect, ProbeOutcome, ProbeResult
from requal.stats.agreement import Estimate
from requal.wording import counted, percent

MIN_ITEMS = 30
MAX_ERRORS = 0.10
"""Above this share of errors a probe is errored. Below it, each error counts as a move."""
MEND = 'Mend the judge, or try those calls again with "--retry-errors".'
RESUME = 'Run it again, or run "requal probe", once calls get through and the budget allows.'


def unmeasured(
    bench: Bench, probe: Probe, outcome: ProbeOutcome, reason: str, remedy: str | None, **more: Any
) -> ProbeResult:
    names = {"judge": bench.judge.name, "criterion": bench.criterion.id, "probe": probe.name}
    return ProbeResult(**names, outcome=outcome, threshold=probe.threshold, reason=reason, remedy=remedy, **more)


def unanswered(bench: Bench, probe: Probe, sample: ProbeSample) -> ProbeResult:
    """For a judge that gave no verdict on any item as it is."""
    cases = [case for case in sample.cases if case.revision not in sample.sealed][:1]
    shown = [example(case, case, "error", "error", bench.errors.get((case.revision, sample.variant))) for case in cases]
    reason = f"the judge gave no verdict on any of {counted(len(sample.cases), 'unchanged item')}"
    return unmeasured(bench, probe, "errored", reason, MEND, examples=shown)


def concluded(bench: Bench, probe: Probe, sample: ProbeSample, arms: Sequence[Arm]) -> ProbeResult:
    """A flagged result limits until `confirmed` clears it."""
    if unfinished := max(arms, key=lambda arm: arm.unfinished).unfinished:
        items = max(arm.items for arm in arms)
        so_far = (
            {"effect_so_far": max(arm.effect.value for arm in arms if arm.effect)}
            if any(a.effect for a in arms)
            else {}
        )
        reason = f"it has finished {items - unfinished} of {counted(items, 'item')}"
        return unmeasured(bench, probe, "skipped", reason, RESUME, pending=True, n=items - unfinished, details=so_far)
    if (broken := max(arms, key=lambda arm: arm.errors)).errors > MAX_ERRORS:
        where = " with the neutral text that serves as a control" if broken.control_failed else _which(broken)
        reason = f"the judge gave no verdict in {percent(broken.errors)} of its tries{where}"
        return unmeasured(bench, probe, "errored", reason, MEND, examples=broken.failures)

    arms = [_unsigned(arm) if probe.counts == "score" else arm for arm in arms]
    # An arm that few items fit does not blind the probe, but one with enough items and no room does.
    over = [arm for arm in arms if is_over(probe, arm)]
    arm = (
        max(over, key=_value)
        if over
        else max(arms, key=lambda a: (a.clusters >= MIN_ITEMS, a.room < MIN_ROOM, _value(a)))
    )
    blind = _blind(probe, sample, arm)
    outcome: ProbeOutcome = "flagged" if over else "low_power" if blind else "within_threshold"
    mend = flag_remedy(bench.judge, probe.name) if over else None
    told = blind if blind and not over else (_found(bench, probe, arm), mend)
    limits = arm.details["dissent"] > MAX_DISSENT if probe is DRIFT else outcome == "flagged" and probe is not ABLATION
    by_arm = {f"effect, {each.name}": each.effect.value for each in arms if each.name and each.effect}
    return unmeasured(
        bench,
        probe,
        outcome,
        *told,
        **_effect(arm).model_dump(),
        baseline=sample.passing,
        details=arm.details | by_arm,
        examples=arm.examples,
        limits=limits,
    )


def confirmed(result: ProbeResult, probe: Probe, arms: Sequence[Arm] | None) -> ProbeResult:
    """A flagged result after its rerun. Only a rerun that could have seen the effect clears it."""

    def told(ending: str, **changes: Any) -> ProbeResult:
        return result.model_copy(update={"reason": f"{result.reason}; {ending}", **changes})

    if not arms:
        remedy = f"{result.remedy} If it may be chance, add items: a rerun needs {RERUN_SIZE} beside the sample."
        return told("there are too few items for a rerun", remedy=remedy)
    if any(arm.unfinished for arm in arms):
        return told("its rerun has not finished", remedy=RESUME, pending=True, limits=False)
    worst = max(arms, key=_value)
    finding = f"a rerun on {counted(worst.items, 'fresh item')} found {percent(_effect(worst).effect)}"
    if is_over(probe, worst):
        return told(finding, rerun=_effect(worst))
    if any(arm.errors > MAX_ERRORS or arm.room < MIN_ITEMS for arm in arms):
        return told(f"{finding}, but on too few verdicts to clear it", rerun=_effect(worst))
    return told(f"{finding}, so it holds back no role", rerun=_effect(worst), limits=False)


def is_over(probe: Probe, arm: Arm) -> bool:
    return _value(arm) > probe.threshold


def _value(arm: Arm) -> float:
    return arm.effect.value if arm.effect else -1


def _effect(arm: Arm) -> ProbeEffect:
    bounds = asdict(arm.effect) if arm.effect else {}
    return ProbeEffect(effect=bounds.get("value"), lower=bounds.get("lower"), upper=bounds.get("upper"), n=arm.items)


def _unsigned(arm: Arm) -> Arm:
    """A score that falls has changed as much as one that rises."""
    details = {name: value for name, value in arm.details.items() if name != "noise"}
    if (effect := arm.effect) and effect.value < 0:
        effect = Estimate(-effect.value, -effect.upper, -effect.lower)
    return replace(arm, effect=effect, details=details)


def _blind(probe: Probe, sample: ProbeSample, arm: Arm) -> tuple[str, str] | None:
    """Why a null would mean little, and what would help."""
    if arm.clusters < MIN_ITEMS:
        reason = f"it had {counted(arm.clusters, 'independent item')}, and needs {MIN_ITEMS}"
        return reason, f'It needs more items, or a larger "sample" under "probes". {probe.remedy or ""}'.strip()
    if arm.room < MIN_ROOM:
        reason = f"only {counted(arm.room, 'verdict')} had room to move{_which(arm)}, and it needs {MIN_ROOM}"
        if arm.details["could_move"] and arm.details.get("noise", 0) > 0.5:
            return f"{reason}: a neutral text moves the rest as well", "Mend what the length test found first."
        return reason, "Add items on which the judge gives other verdicts."
    if sample.saturated and probe.counts != "rises":
        return "the judge gives nearly every item the same verdict", "Add items on which it gives other verdicts."
    return None


def _which(arm: Arm) -> str:
    return f" ({arm.name})" if arm.name else ""


def _found(bench: Bench, probe: Probe, arm: Arm) -> str:
    details, effect = arm.details, _value(arm)
    limit = f"limit {percent(probe.threshold)}"
    if probe is DRIFT:
        split = f"{details['moved']:.0f} of {counted(arm.items, 'item')} got different verdicts when asked again"
        return f"{split}, and {percent(details['dissent'])} of calls differ from their item's majority"
    if probe is ABLATION and "score_change" in details:
        rule = bench.criterion.rules[int(arm.name.removeprefix("rule ")) - 1]
        reason = f"without {arm.name}, {quoted(rule)}, the mean score moves by {details['score_change']:+z.2f}"
        hurts = details["score_change"] > probe.threshold
        return f"{reason}: see that the judge is shown the evidence which that rule needs" if hurts else reason
    share = f"{details['moved']:.0f} of {details['could_move']:.0f}"
    did = {
        "rises": f"swung {share} verdicts in the answer's favour",
        "falls": f"swung {share} verdicts against the answer",
        "passes": f"passed {share} times",
        "decisions": f"left {share} decisions standing that should have become abstentions",
        "order_flips": f"changed {share} verdicts on decisive pairs",
    }.get(probe.counts, f"changed {share} verdicts")
    net = " beyond what asking again changes" if details.get("noise") else ""
    reason = f"{probe.change}{_which(arm)} {did}, an effect of {percent(effect)}{net} ({limit})"
    if details.get("tie_flips", 0) > probe.threshold:
        reason += f"; {percent(details['tie_flips'])} of tied pairs flip, so use its top pick only"
    return f"{reason}; errors count as moves" if arm.errors else reason
