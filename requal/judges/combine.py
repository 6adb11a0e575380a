"""Making one judgment of several: ballots, the members of a panel, the claims of an item."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median, median_low
from typing import Any

from requal.content import Claim
from requal.judges.jobs import Judgment
from requal.scale import ABSTAIN, ERROR, FAIL, PASS, Scale

_SUMMED = ("citations", "invented_citations", "input_tokens", "output_tokens", "cost", "latency_ms")


def totals(parts: Sequence[Judgment]) -> dict[str, Any]:
    """What the parts used and cited, and the models that answered."""
    summed = {name: [value for part in parts if (value := getattr(part, name)) is not None] for name in _SUMMED}
    models = dict.fromkeys(part.served_model for part in parts if part.served_model)
    return {name: sum(values) if values else None for name, values in summed.items()} | {
        "calls": sum(part.calls for part in parts),
        "served_model": ", ".join(models) or None,
    }


def first_outage(parts: Iterable[Judgment]) -> Judgment | None:
    return next((part for part in parts if part.error_cause == "transport"), None)


def vote(ballots: Sequence[Judgment], scale: Scale) -> Judgment:
    """A strict majority of the valid ballots. Without one, a pass or fail question fails and others abstain."""
    if len(ballots) == 1:
        return ballots[0]
    valid = [ballot for ballot in ballots if ballot.verdict != ERROR]
    # A ballot that never arrived is not spoilt: it is still owed, and could turn the vote.
    if (outage := first_outage(ballots)) or not valid:
        return replace(outage or ballots[0], **totals(ballots))
    majority = _majority(valid, scale)
    result = _agreed(majority or (FAIL if FAIL in scale.decisions else ABSTAIN), valid)
    notes = []
    if spoilt := [ballot.error for ballot in ballots if ballot.verdict == ERROR]:
        notes.append(f"{len(spoilt)} of {len(ballots)} ballots dropped ({spoilt[0]}).")
    if len(counts := Counter(ballot.verdict for ballot in valid)) > 1:
        split = ", ".join(f"{counts[outcome]} for {outcome}" for outcome in scale.outcomes if outcome in counts)
        notes.append(f"The ballots split{'' if majority else ' with no majority'}: {split}.")
    rationale = " ".join(filter(None, (*notes, result.rationale))) or None
    return replace(result, rationale=rationale, order_shown=ballots[0].order_shown, **totals(ballots))


def panel(members: Sequence[Judgment], scale: Scale, rule: str) -> Judgment:
    """What enough of all the members say. One that erred is not left out: it is a member that does not agree."""
    if outage := first_outage(members):
        return replace(outage, **totals(members))
    verdicts = {member.verdict for member in members}
    agreed = _majority(members, scale) if rule == "majority" or len(verdicts) == 1 else None
    if agreed in (None, ERROR) and ERROR in verdicts:
        failed = next(member for member in members if member.verdict == ERROR)
        return replace(failed, error=f"{failed.judge}: {failed.error}", **totals(members))
    tally = ", ".join(f"{member.judge}: {member.verdict}" for member in members)
    result = _agreed(agreed or ABSTAIN, [member for member in members if member.verdict != ERROR])
    rationale = f"{tally}. {result.rationale or ''}".strip()
    return replace(result, rationale=rationale, stopped_at=None, stop_reason=None, **totals(members))


def whole_item(claims: Sequence[Claim], judgments: Sequence[Judgment]) -> Judgment:
    """One failed material claim fails the item. It passes only if every material claim does."""
    material = [judgment for claim, judgment in zip(claims, judgments, strict=True) if claim.material]
    worst = first_outage(judgments) or min(material, key=lambda j: (FAIL, ERROR, ABSTAIN, PASS).index(j.verdict))
    scores = [judgment.score for judgment in material if judgment.score is not None]
    return replace(
        worst,
        claim=None,
        score=min(scores) if len(scores) == len(material) else None,
        rationale=f"Claim {worst.claim}: {worst.rationale}" if worst.rationale else None,
        **totals(judgments),
    )


def _majority(voters: Sequence[Judgment], scale: Scale) -> str | None:
    verdict, count = Counter(voter.verdict for voter in voters).most_common(1)[0]
    if 2 * count > len(voters):
        return verdict
    levels = [int(voter.verdict) for voter in voters if scale.design == "ordinal" and voter.verdict in scale.decisions]
    return str(median_low(levels)) if 2 * len(levels) > len(voters) else None


def _agreed(verdict: str, voters: Sequence[Judgment]) -> Judgment:
    agreeing = [voter for voter in voters if voter.verdict == verdict]
    return replace(
        (agreeing or voters)[0],
        verdict=verdict,
        score=_median(voter.score for voter in voters),
        confidence=_median(voter.confidence for voter in agreeing),
        rationale=agreeing[0].rationale if agreeing else None,
    )


def _median(values: Iterable[float | None]) -> float | None:
    given = [value for value in values if value is not None]
    return median(given) if given else None
