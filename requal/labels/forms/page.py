"""The labelling page. A packet's copy holds its items and needs nothing else; a served one asks for them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from requal import files
from requal.config.rubric import Criterion
from requal.hashing import digest
from requal.labels.forms import codebook, templates
from requal.labels.forms.json_text import indented
from requal.labels.forms.parts import TITLES, Turn, opinions, parts, turns
from requal.labels.packet import Entry, LabelPacket
from requal.pages import content_policy

PageText = str | dict[str, object]
"""A text as it is or, where it has formatting, that as `raw` beside its `blocks`."""


def write_page(packet: LabelPacket, path: Path) -> None:
    versions = [criterion.version for criterion in packet.codebook]
    about = {
        "name": packet.name,
        "annotator": packet.annotator,
        # Browsers share one storage among local files. Answers are filed by `owner`, which a rewritten packet keeps.
        "owner": digest(packet.name, packet.annotator),
        "former_id": digest(packet.name, packet.annotator, versions, [entry.token for entry in packet.entries]),
    }
    files.write_text(path, _page("offline", about | page_items(packet)))


@cache
def served_page() -> str:
    """The same for every labeller. It posts to api/items and api/answers, with the token in its link's fragment."""
    return _page("served", {})


def page_items(packet: LabelPacket) -> dict[str, Any]:
    """The `criteria` and `entries` of a packet, as the page takes them."""
    criteria = {criterion.id: criterion for criterion in packet.codebook}
    return {
        "criteria": [_criterion(criterion) for criterion in packet.codebook],
        "entries": [_entry(entry, criteria[entry.criterion]) | {"purpose": packet.purpose} for entry in packet.entries],
    }


def _page(mode: Literal["offline", "served"], packet: Mapping[str, object]) -> str:
    style = templates.source("page.css") + templates.source("page-item.css")
    scripts = ("page-text.js", "page-item.js", "page-keys.js", f"page-{mode}.js", "page.js")
    script = "\n".join(['"use strict";', *map(templates.source, scripts)])
    return templates.render(
        "page.html",
        offline=mode == "offline",
        data={"titles": TITLES, "instructions": codebook.INSTRUCTIONS, **packet},
        style=style,
        script=script,
        policy=content_policy(style, script) + ("; connect-src 'self'" if mode == "served" else ""),
    )


def _criterion(criterion: Criterion) -> dict[str, object]:
    return {
        "id": criterion.id,
        "version": criterion.version,
        "question": criterion.question,
        "choices": [
            {"word": word, "keys": codebook.typed(word), "meaning": meaning, "is_level": codebook.is_level(word)}
            for word, meaning in codebook.choices(criterion).items()
        ],
        "rules": criterion.rules,
        "examples": [
            {
                "case": example.case,
                "label": codebook.word(example.label, criterion),
                "parts": list(codebook.example_parts(example).items()),
                "why": example.why,
            }
            for example in criterion.examples
        ],
    }


def _entry(entry: Entry, criterion: Criterion) -> dict[str, object]:
    laid_out = {
        "claim": entry.claim,
        "conversation": [_turn(turn) for turn in turns(entry)],
        "earlier_answers": opinions(entry, criterion),
    }
    shown = [(name, laid_out.get(name) or _prose(text)) for name, text in parts(entry, criterion).items()]
    # An item's claims differ in nothing else, so the claim comes first.
    shown.sort(key=lambda part: part[0] != "claim")
    return {"token": entry.token, "criterion": entry.criterion, "parts": shown}


def _turn(turn: Turn) -> dict[str, object]:
    text = _data(turn["text"]) if turn["role"] == "tool" else _prose(turn["text"])
    return {**turn, "text": text, "calls": [(name, _data(arguments)) for name, arguments in turn["calls"]]}


def _prose(text: str) -> PageText:
    if text.lstrip().startswith(("{", "[")) and (data := _data(text)) != text:
        return data
    from requal.labels.forms.markdown import formatted  # a run that writes no packet does without the parser

    blocks = formatted(text)
    return {"raw": text, "blocks": blocks} if blocks else text


def _data(text: str) -> PageText:
    laid_out = indented(text)
    return {"raw": text, "blocks": [["pre", laid_out]]} if laid_out else text
