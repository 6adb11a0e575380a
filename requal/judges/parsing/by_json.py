"""A verdict in a JSON object, which may be fenced or stand beside prose."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from requal.errors import quoted
from requal.judges.packet import Packet
from requal.judges.parsing.mentions import MAX_MENTIONS, QUOTED, Asked, Mention, TextRange
from requal.judges.parsing.quotes import Graded, may_hold, visible
from requal.judges.parsing.reasoning import OBJECT_START, last_word, run_on_words
from requal.judges.reading import Said, Unreadable

_BARE_LABEL = re.compile(r"[\s*_`\"']{0,20}(-?\w[\w .-]{0,40}?)[\s*_`\"'.!]{0,20}")
_MARKS = r"[\s*`\"']{0,6}"
_RATIONALE_KEYS = ("rationale", "reason", "reasoning", "explanation")
_OWN = ("my", "the", "final", "overall", "correct", "corrected", "revised", "actual")
"""What may stand before "label" when it is the judge's own. A "reference label" or a "clarity score" is not."""
_MISSING = object()


class _Conflict:
    """The value of a key that one object gives twice, differently."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key, value in pairs:
        name = key.casefold()
        merged[name] = _Conflict if name in merged and merged[name] != value else value
    return merged


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def json_verdict(text: str, asked: Asked, path: Sequence[str] = ("label",), *, shared: bool = False) -> Said:
    """The one verdict at `path`, with the keys beside it. A `shared` reply also answers other criteria."""
    path = [step.casefold() for step in path]
    objects = dict(_objects(text, asked.graded))
    verdicts = {span: said for span, whole in objects.items() if (said := _said_at(whole, path))}
    mentions = {
        span: Mention(said["label"], span[0], asked.graded.holds_object(objects[span], text[slice(*span)], path[0]))
        for span, said in verdicts.items()
    }
    own = {span: mention for span, mention in mentions.items() if not mention.in_graded}
    if not own:
        if not objects and len(path) == 1 and (bare := _BARE_LABEL.fullmatch(visible(text).strip())):
            return {"label": bare[1]}
        raise Unreadable(
            QUOTED if verdicts else f"no JSON object with {quoted('.'.join(path))} in {quoted(text.strip())}"
        )
    if any(mention.label is _Conflict for mention in own.values()):
        raise Unreadable("ambiguous: the reply gives its label twice, differently")
    others = [mention for mention in mentions.values() if mention.in_graded]
    if (prose := _blanked(text, list(objects))).strip():
        others += _in_broken_json(prose, asked, path[-1])
    if not shared and (end := max(own)[1]) < len(text):
        others += _corrections(
            _blanked(text, [(0, end), *(span for span in verdicts if span[0] >= end)]), asked, path[-1]
        )
    asked.expect_one(list(own.values()), others)
    return verdicts[next(iter(own))]


def plain_verdict(text: str, packet: Packet) -> Said | None:
    """What `json_verdict` makes of the usual reply, sooner: one object alone, whose key the graded text cannot hold."""
    try:
        whole, end = _DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None
    if end < len(text) or not isinstance(whole, dict) or not isinstance(whole.get("label"), str):
        return None
    return None if may_hold(packet, "label") else _said_at(whole, ("label",))


def _in_broken_json(prose: str, asked: Asked, key: str) -> Iterator[Mention]:
    matches = re.finditer(rf"""["']{re.escape(key)}["']\s*:\s*["']?([\w-]+)""", prose, re.IGNORECASE)
    return (Mention(match[1], match.start(), asked.graded.holds(match[0])) for match in islice(matches, MAX_MENTIONS))


def _corrections(prose: str, asked: Asked, key: str) -> Iterator[Mention]:
    """In what follows the verdict: one that is named as such, or that ends the reply on a line of its own."""
    name = rf"\b(?:(?P<whose>\w{{1,20}}) )?(?:{re.escape(key)}|label|verdict|grade)"
    named = rf"{name}{_MARKS}(?::|=| is | should be ){_MARKS}(?P<label>[\w-]++)(?! \w)"
    for match in islice(re.finditer(named, prose, re.IGNORECASE), MAX_MENTIONS):
        if (match["whose"] or "my").lower() in _OWN and asked.meaning(match["label"]):
            yield Mention(
                match["label"], match.start(), asked.graded.holds(match[0].removeprefix(match["whose"] or ""))
            )
    for opening in run_on_words(prose):
        if asked.meaning(opening[1]):
            yield Mention(opening[1], opening.start(), asked.graded.holds(opening[1]))
    end = len(prose.rstrip())
    start = max(prose.rfind(mark, 0, end) for mark in "\n>") + 1
    bare = _BARE_LABEL.fullmatch(prose[start:end].strip())
    for word in (bare and bare[1], last_word(prose)):
        if word and asked.meaning(word):
            yield Mention(word, end, asked.graded.holds(word))


def _objects(text: str, graded: Graded) -> Iterator[tuple[TextRange, dict[str, Any]]]:
    """The outermost JSON objects."""
    at = 0
    for _ in range(MAX_MENTIONS):
        start = OBJECT_START.search(text, at)
        if start is None:
            return
        try:
            decoded, at = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # What is whole inside a broken object may be an aside, so only a quote may be broken.
            if not graded.holds(text[start.start() : start.end() + 12]):
                raise Unreadable(f"broken JSON: {quoted(text[start.start() :])}") from None
            at = start.start() + 1
        else:
            yield (start.start(), at), decoded
    raise Unreadable(f"ambiguous: the reply has over {MAX_MENTIONS} JSON objects")


def _blanked(text: str, spans: Sequence[TextRange]) -> str:
    """Spaces stand in for the spans, so that the rest keeps its place."""
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], " " * (end - start)]
        at = end
    return "".join([*parts, text[at:]])


def _said_at(node: Any, path: Sequence[str]) -> Said | None:
    beside: dict[str, Any] = {}
    for step in path:
        if isinstance(node, dict):
            beside, node = node, node.get(step, _MISSING)
        elif isinstance(node, list) and step.isdecimal() and int(step) < len(node):
            node = node[int(step)]
        elif node is not _Conflict:
            return None
    if node is _MISSING:
        return None
    rationale = next((beside[key] for key in _RATIONALE_KEYS if isinstance(beside.get(key), str)), None)
    return beside | {"label": visible(node) if isinstance(node, str) else node, "rationale": rationale}
