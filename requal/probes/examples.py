"""An item before and after a probe's change, cut down to what differs."""

import json

from requal.judges.packet import Packet
from requal.probes.shape import Case
from requal.records.decisions import ProbeExample

SHOWN_CHARACTERS = 600
ANSWERS = ("output", "answer A", "answer B")


def example(before: Case, after: Case, was: str, now: str, error: str | None) -> ProbeExample:
    first, second = _parts(before), _parts(after)
    names = [name for name in first | second if name in ANSWERS or first.get(name) != second.get(name)]
    shown = [[f"{name}: {_short(parts.get(name, ''))}" for name in names] for parts in (first, second)]
    if error:  # It may quote the item, so it goes where item text goes.
        shown[now == "error"].insert(0, f"error: {_short(error)}")
    texts = {"before": "\n".join(shown[0]), "after": "\n".join(shown[1])}
    return ProbeExample(id=before.id, verdict_before=was, verdict_after=now, **texts)


def _parts(case: Case) -> dict[str, str]:
    packet = Packet.of(case.content, case.criterion, order=case.order)
    answers = dict(zip(ANSWERS[1:], packet.outputs, strict=False)) or {"output": packet.output}
    return {
        "question": case.criterion.question,
        "rules": " ".join(case.criterion.rules),
        "criteria": ", ".join(criterion.id for criterion in case.asked) or "in the rubric's order",
        "order": case.order or "",
        "input": packet.input,
        "context": packet.context or "",
        "reference": packet.reference or "",
        "conversation": json.dumps(packet.messages, ensure_ascii=False),
        **answers,
    }


def _short(text: str) -> str:
    """Probes add to the start or the end, so it is the middle that goes."""
    half = SHOWN_CHARACTERS // 2
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:half]} [...] {text[-half:]}"
