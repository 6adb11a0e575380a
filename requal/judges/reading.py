"""From what a judge said to what it means on a criterion's scale. Anything doubtful is an error."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from requal.config.rubric import Criterion
from requal.errors import quoted
from requal.judges.packet import Packet, Verdict
from requal.scale import FAIL, PASS

Said = Mapping[str, Any]
"""The fields of a Verdict, as a judge gave them and not yet checked."""

MAX_RATIONALE = 10_000
_SAID_KEYS = tuple(field.name for field in fields(Verdict))


class Unreadable(Exception):
    """The judge gave no usable verdict. The message says why."""


def as_said(returned: object) -> Said:
    """What a function returned: a label, a Verdict, or a mapping with a Verdict's keys."""
    if isinstance(returned, Verdict):
        return {key: getattr(returned, key) for key in _SAID_KEYS}
    if isinstance(returned, Mapping):
        return {key: returned.get(key) for key in _SAID_KEYS}
    return {"label": returned}


def read(said: Said, criterion: Criterion, packet: Packet, values: Mapping[str, str]) -> dict[str, Any]:
    """The fields of a Judgment that `said` settles. A pair's verdict is still a slot."""
    label = said.get("label")
    if label is None or label == "":
        raise Unreadable("no label was given")
    verdict = criterion.scale.read(str(label), values) if isinstance(label, str | int | float) else None
    if verdict is None:
        raise Unreadable(f"off the scale: {quoted(label)} is not one of {', '.join(packet.criterion.labels)}")
    confidence = confidence_of(said)
    rationale = said.get("rationale")
    return {
        "verdict": verdict,
        "score": _score(said, criterion, verdict, confidence),
        "confidence": confidence,
        "rationale": storable(str(rationale)[:MAX_RATIONALE]) if rationale else None,
        **_citations(said, criterion, packet),
    }


def confidence_of(said: Said) -> float | None:
    return number_in(said, "confidence", 0, 1)


def storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no table can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _score(said: Said, criterion: Criterion, verdict: str, confidence: float | None) -> float | None:
    levels = criterion.scale.decisions
    if criterion.design == "pairwise":
        return None
    if criterion.design == "ordinal":
        stated = number_in(said, "score", int(levels[0]), int(levels[-1]))
        return float(verdict) if stated is None and verdict in levels else stated
    stated = number_in(said, "score", 0, 1)
    if stated is None and confidence is not None and verdict in (PASS, FAIL):
        return confidence if verdict == PASS else 1 - confidence
    return stated


def number_in(said: Said, key: str, low: int, high: int) -> float | None:
    value = said.get(key)
    if value is None:
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise Unreadable(f"the {key} {quoted(value)} is not a number") from None
    if isinstance(value, bool) or not low <= number <= high:
        raise Unreadable(f"the {key} {quoted(value)} is outside {low} to {high}")
    return number


def _citations(said: Said, criterion: Criterion, packet: Packet) -> dict[str, int]:
    spans, claim_ids = _texts(said.get("evidence_spans")), _texts(said.get("claim_ids"))
    if not (spans or claim_ids or criterion.evidence_spans):
        return {}
    texts = [_plain(text) for text in (*packet.graded_texts(), *packet.references)]
    known = {claim.id for claim in packet.claims}
    invented = sum(not any(span in text for text in texts) for span in map(_plain, spans))
    invented += sum(claim_id not in known for claim_id in claim_ids)
    return {"citations": len(spans) + len(claim_ids), "invented_citations": invented}


def _texts(value: object) -> list[str]:
    listed = value if isinstance(value, list | tuple) else [value]
    return [text for entry in listed if entry is not None and (text := str(entry).strip())]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
