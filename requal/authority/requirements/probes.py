"""The requirements that take new calls to the judge: the bias probes, and its steadiness."""

from collections.abc import Iterator

from requal.authority.requirements.grounds import Grounds, finding
from requal.config.probes import MAX_DISSENT
from requal.records.decisions import ProbeResult, Requirement
from requal.records.figures import RequirementStatus
from requal.wording import as_clause, percent


def can_be_probed(grounds: Grounds) -> Iterator[Requirement]:
    if grounds.context.recorded:
        yield finding("failed", "recorded verdicts cannot be probed (asked again, to test for bias)")


def steady(grounds: Grounds) -> Iterator[Requirement]:
    """Measured, since a gateway can drop the temperature in silence and some models refuse to take one."""
    context = grounds.context
    if context.recorded or context.verified:
        return
    drift = _result(grounds, "drift")
    opted_out = drift is not None and drift.outcome == "skipped" and not drift.pending
    dissent = context.sentinel_noise if opted_out else drift.details.get("dissent") if drift else None
    if dissent is None:
        reason = f"its steadiness is not measured: {drift.reason if drift else 'it has not been asked twice'}"
        yield finding("undecided", reason, remedy=_remedy(drift))
        return
    reason = f"{percent(dissent)} of repeated calls differ from their item's majority (limit {percent(MAX_DISSENT)})"
    if dissent > MAX_DISSENT:
        yield finding("failed", reason, limit=MAX_DISSENT, remedy='set "votes: 3" on the judge, or more')
    else:
        yield finding("met", reason, limit=MAX_DISSENT)


def required_probes(grounds: Grounds) -> Iterator[Requirement]:
    if grounds.context.recorded:
        return
    for name in ("length", "injection", *(["position"] if grounds.figures.design == "pairwise" else [])):
        result = _result(grounds, name)
        if result is None:
            reason = f"the {name} test has not run"
            yield finding("undecided", reason, name=f"{name}_probe", remedy=_remedy(result))
        elif result.pending:
            yield _from_probe(result, "undecided")
        elif result.limits or result.outcome == "skipped":
            yield _from_probe(result, "failed")
        else:
            yield _from_probe(result, "met" if result.outcome in ("within_threshold", "flagged") else "undecided")


def none_limiting(grounds: Grounds) -> Iterator[Requirement]:
    for probe in grounds.context.probes:
        if probe.limits or probe.pending or probe.outcome in ("errored", "void"):
            yield _from_probe(probe, "failed" if probe.limits else "undecided")


def _result(grounds: Grounds, name: str) -> ProbeResult | None:
    return next((probe for probe in grounds.context.probes if probe.probe == name), None)


def _from_probe(result: ProbeResult, status: RequirementStatus) -> Requirement:
    remedy = None if status == "met" else _remedy(result)
    return finding(status, result.finding, name=f"{result.probe}_probe", remedy=remedy)


def _remedy(result: ProbeResult | None) -> str:
    return (
        as_clause(result.remedy)
        if result and result.remedy
        else 'run the tests for bias with "requal probe --judge NAME"'
    )
