"""What a labeller sees of an entry. Every form is drawn from these parts, so all show the same."""

import json
from collections.abc import Mapping
from typing import Any, TypedDict

from requal.config.rubric import Criterion
from requal.labels.forms.codebook import word
from requal.labels.forms.json_text import indented
from requal.labels.packet import Entry, LabelPacket

TITLES = {
    "input": "Input",
    "conversation": "Conversation",
    "context": "Context",
    "reference": "Reference",
    "output": "Output",
    "output_a": "Output A",
    "output_b": "Output B",
    "claims": "Claims",
    "claim": "Claim to label",
    "earlier_answers": "Earlier answers",
}
"""In the order shown."""

_SWAPPED = {
    True: 'They saw the outputs the other way round. In their note, "A" is Output B here and "B" is Output A. '
    "Their label has been turned to match.",
    None: 'The outputs may have been shown the other way round, so "A" and "B" in this note may be swapped. '
    "The label matches what is shown here.",
}


class Turn(TypedDict):
    role: str
    name: str
    text: str
    calls: list[tuple[str, str]]
    """Each tool's name and arguments."""


def parts(entry: Entry, criterion: Criterion) -> dict[str, str]:
    """The text of each part that the entry has. An empty output is a part too: it is what gets labelled."""
    content = entry.content
    texts = {
        "input": content.input,
        "conversation": "\n\n".join(map(_turn_text, turns(entry))),
        "context": content.context,
        "reference": _listed(content.references),
        "claims": _listed(tuple(claim.text for claim in content.claims)) if entry.claim is None else None,
        "claim": entry.claim,
        "earlier_answers": "\n\n".join(
            "\n".join(filter(None, [f"{who}: {label}", caution, reason]))
            for who, label, reason, caution in opinions(entry, criterion)
        ),
    }
    shown = {name: text for name, text in texts.items() if text}
    if content.output_b is not None:
        shown |= {"output_a": content.output, "output_b": content.output_b}
    elif content.output or ("output" in criterion.fields and not content.messages):
        shown["output"] = content.output
    return {name: shown[name] for name in TITLES if name in shown}


def as_columns(packet: LabelPacket) -> tuple[list[str], list[list[str]]]:
    """The parts that any entry has, and each entry's text for all of them."""
    criteria = {criterion.id: criterion for criterion in packet.codebook}
    shown = [parts(entry, criteria[entry.criterion]) for entry in packet.entries]
    names = [name for name in TITLES if any(name in texts for texts in shown)]
    return names, [[texts.get(name, "") for name in names] for texts in shown]


def turns(entry: Entry) -> list[Turn]:
    return [_turn(message) for message in entry.content.messages]


def opinions(entry: Entry, criterion: Criterion) -> list[tuple[str, str, str, str]]:
    """Who, their label, their note, and a caution to read before the note."""
    cautions = _SWAPPED if criterion.design == "pairwise" else {}
    return [
        (o.who, word(o.label, criterion), o.reason, cautions.get(o.saw_swapped, "") if o.reason else "")
        for o in entry.opinions
    ]


def _turn(message: Mapping[str, Any]) -> Turn:
    calls = [(_text(call.get("name")), _text(call.get("arguments"))) for call in message.get("tool_calls") or ()]
    role, name, text = (_text(message.get(key)) for key in ("role", "name", "content"))
    return Turn(role=role, name=name, text=text, calls=calls)


def _turn_text(turn: Turn) -> str:
    speaker = f"{turn['role']}: {turn['name']}" if turn["name"] else turn["role"]
    calls = [f"Calls {name}({indented(arguments) or arguments})" for name, arguments in turn["calls"]]
    text = (turn["role"] == "tool" and indented(turn["text"])) or turn["text"]
    return "\n".join(filter(None, [f"[{speaker}]", text, *calls]))


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, indent=2)


def _listed(texts: tuple[str, ...]) -> str:
    return texts[0] if len(texts) == 1 else "\n".join(f"• {text}" for text in texts)
