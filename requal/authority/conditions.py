"""The requirements that lie outside a slice's own counts: provenance, other slices, probes and ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from requal.authority.requirements import bounds
from requal.config.policy import Limits, Policy, Role
from requal.records.decisions import ProbeResult, Requirement, Result
from requal.records.figures import Figures, Labellers, RequirementStatus
from requal.stats.rates import REPORTED_ALPHA
from requal.wording import counted, percent, slice_name

MIN_OVERLAP = 30
"""The items with two labels that it takes to find that labellers disagree too much."""


@dataclass(frozen=True)
class JudgeContext:
    """What is known of a judge on a criterion, beside its figures."""

    recorded: bool = True
    warm: bool = False
    probes: Sequence[ProbeResult] = ()
    labellers: Labellers | None = None


def conditions(
    role: Role, figures: Figures, within: Sequence[Result], known: JudgeContext, policy: Policy
) -> Iterator[Requirement]:
    """`within` are the decided slices that lie inside this one."""
    limits, support = policy.limits(role), figures.support
    yield from _label_quality(figures, limits, known.labellers)
    if role == "monitoring":
        if support.by_model:
            yield _is("label_kind", "failed", f"{counted(support.by_model, 'label')} came from a model")
        yield from _no_slice_failed(within, limits)
    elif role == "optimization" and known.recorded:
        yield _is("probes", "failed", "recorded verdicts cannot be probed")
    elif role == "optimization":
        if known.warm:
            yield _is("temperature", "failed", "it runs at a temperature above 0")
        if figures.ranking:
            yield _is("ranking", figures.ranking.status, figures.ranking.reason)
        for name in ("length", "injection", *(["position"] if figures.design == "pairwise" else [])):
            yield _required_probe(name, known.probes)
    elif role == "release_blocking":
        yield from _for_release(figures, within, known.probes)


def _is(name: str, status: RequirementStatus, reason: str) -> Requirement:
    return Requirement(name=name, status=status, reason=reason)


def _label_quality(figures: Figures, limits: Limits, labellers: Labellers | None) -> Iterator[Requirement]:
    alpha, floor, support = labellers and labellers.alpha, limits.labeller_alpha, figures.support
    if floor and alpha and alpha.upper is not None and alpha.upper < floor and alpha.denominator >= MIN_OVERLAP:
        reason = f"the labellers disagree too much to qualify any judge (alpha {alpha.value:.2f}; floor {floor:g})"
        yield _is("labellers", "failed", reason)
    # The items that people dispute are the hard ones, so leaving them out flatters a judge.
    share = support.unresolved / (support.labelled + support.unresolved or 1)
    if limits.unresolved is not None and share > limits.unresolved:
        waiting = f"{counted(support.unresolved, 'disputed label')} must be adjudicated first"
        yield _is("unresolved", "undecided", f"{waiting} ({percent(share)}; limit {percent(limits.unresolved)})")


def _no_slice_failed(within: Sequence[Result], limits: Limits) -> Iterator[Requirement]:
    labelled = [part for part in within if part.support.labelled]
    if not labelled:
        return
    alpha = REPORTED_ALPHA / len(labelled)
    tested = Limits(false_pass=limits.false_pass, agreement=limits.agreement)
    failed = [
        (bound.faults[0].lower(alpha) - bound.faults[1], f"on {slice_name(part.slice)} {bound.describe()}")
        for part in labelled
        for bound in bounds(part, tested)
        if bound.faults and bound.status(alpha, alpha) == "failed"
    ]
    yield _is("slices", "failed", max(failed)[1]) if failed else _is("slices", "met", "no slice has failed")


def _required_probe(name: str, probes: Sequence[ProbeResult]) -> Requirement:
    result = next((probe for probe in probes if probe.probe == name), None)
    if result is None:
        return _is(f"{name}_probe", "undecided", f"the {name} probe has not run")
    if result.pending:
        return _from_probe(result, "undecided")
    if result.limits or result.outcome == "skipped":
        return _from_probe(result, "failed")
    return _from_probe(result, "met" if result.outcome in ("within_threshold", "flagged") else "undecided")


def _from_probe(result: ProbeResult, status: RequirementStatus) -> Requirement:
    opening = f"the {result.probe} probe is {'pending' if result.pending else result.outcome}".replace("_", " ")
    return _is(f"{result.probe}_probe", status, f"{opening}: {result.reason}")


def _for_release(figures: Figures, within: Sequence[Result], probes: Sequence[ProbeResult]) -> Iterator[Requirement]:
    if figures.design == "pairwise":
        yield _is("design", "failed", "a preference between two answers sets no floor on either")
    if figures.support.not_blind:
        yield _is("blind", "failed", f"{counted(figures.support.not_blind, 'label')} may not have been made blind")
    for probe in probes:
        if probe.limits or probe.pending or probe.outcome in ("errored", "void"):
            yield _from_probe(probe, "failed" if probe.limits else "undecided")
    short = [part for part in within if part.supports["release_blocking"] != "qualified"]
    if short:
        refused = [part for part in short if part.supports["release_blocking"] == "not_qualified"]
        named = ", ".join(slice_name(part.slice) for part in (refused or short)[:3])
        reason = f"{counted(len(short), 'slice')} must qualify on evidence of their own, such as {named}"
        requirement = _is("every_slice", "failed" if refused else "undecided", reason)
        needs = [_spread(part, figures) for part in short]
        if not refused and all(needs):
            requirement.more_labels, requirement.leaning = max(needs), "met"
        yield requirement


def _spread(part: Result, whole: Figures) -> int:
    """The labels to add to the whole for a slice to get the ones that it needs."""
    more = part.decisions["release_blocking"].more_labels or 0
    return round(more * whole.support.items / max(part.support.items, 1))
