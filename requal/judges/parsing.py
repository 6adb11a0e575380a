"""Finding the verdict in a model's reply. A reply that could be read in two ways is not read at all."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from requal.errors import quoted
from requal.judges.packet import Packet
from requal.judges.reading import Said, Unreadable
from requal.scale import normal

MAX_CANDIDATES = 100
QUOTED = "the only verdict in the reply is quoted from the graded text"

_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning|thought|scratchpad)>|\[(/?)THINK\]", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_BARE_LABEL = re.compile(r"[\s*_`\"']{0,20}(-?\w[\w .-]{0,40}?)[\s*_`\"'.!]{0,20}")
_NEGATION = re.compile(r"(?:\bnot|n['\u2019]t|\bnever|\bcannot)\W+(?:(?:a|an|be)\W+)?$", re.IGNORECASE)
_NOT_WORD = re.compile(r"[\W_]+")
_RATIONALE_KEYS = ("rationale", "reason", "reasoning", "explanation")
_MISSING = object()


class _Conflict:
    """The value of a key that one object gives twice, differently."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        name = key.casefold()
        found[name] = _Conflict if name in found and found[name] != value else value
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


class _Graded:
    """The text that was graded, for telling a judge's own words from those that it repeats."""

    def __init__(self, packet: Packet) -> None:
        self._packet = packet

    @cached_property
    def text(self) -> str:
        return "\n".join(self._packet.graded_texts()).casefold()

    @cached_property
    def _squashed(self) -> str:
        return _squash(self.text)

    def holds(self, fragment: str) -> bool:
        """Whatever its spacing, case and punctuation."""
        return _squash(fragment) in self._squashed

    def holds_match(self, matched: str, label: str) -> bool:
        if _squash(matched) != _squash(label):
            return self.holds(matched)
        # Without words in its marker, as with "[[A]]", the letters alone would be found in any text.
        exact = re.escape(matched.strip().casefold())
        return bool(re.search(rf"(?:\b|(?=\W)){exact}(?:\b|(?<=\W))", self.text))

    def holds_object(self, found: dict[str, Any], key: str) -> bool:
        """A judge's own object differs from one in the graded text at least by its reason."""
        return key in self.text and all(map(self.holds, _entries(found)))


def without_reasoning(text: str) -> str:
    """The reply less its reasoning. A block may lack its opening tag, and one that never closes takes the rest."""
    if not _REASONING_TAG.search(text) or _is_one_object(text):
        return text
    kept: list[str] = []
    start, inside = 0, False
    for tag in _REASONING_TAG.finditer(text):
        if tag[1] or tag[2]:
            kept = kept if inside else []
            start, inside = tag.end(), False
        elif not inside:
            kept.append(text[start : tag.start()])
            inside = True
    answer = "\n".join(kept if inside else [*kept, text[start:]])
    if not answer.strip():
        raise Unreadable("the reply holds reasoning and no answer")
    return answer


def json_verdict(text: str, packet: Packet, path: Sequence[str] = ("label",)) -> Said:
    """The one verdict at `path` among the reply's JSON objects, with the keys beside it."""
    path = [step.casefold() for step in path]
    graded = _Graded(packet)
    objects, prose = _split(text, graded)
    found = [(whole, said) for whole in objects if (said := _said_at(whole, path))]
    own = [said for whole, said in found if not graded.holds_object(whole, path[0])]
    if not own:
        if not objects and len(path) == 1 and (bare := _BARE_LABEL.fullmatch(text.strip())):
            return {"label": bare[1]}
        raise Unreadable(QUOTED if found else f"no JSON object with {quoted('.'.join(path))} in {quoted(text.strip())}")
    loose = re.finditer(rf"""["']{re.escape(path[-1])}["']\s*:\s*["']?([\w-]+)""", prose, re.IGNORECASE)
    strays = [match[1] for match in islice(loose, MAX_CANDIDATES) if not graded.holds(match[0])]
    _expect_one([*(said["label"] for said in own), *strays])
    return own[0]


def regex_verdict(text: str, packet: Packet, pattern: re.Pattern[str]) -> Said:
    """The one verdict among all the pattern's matches."""
    graded, group = _Graded(packet), pattern.groupindex.get("label", min(1, pattern.groups))
    matches = list(islice((match for match in pattern.finditer(text) if match[group]), MAX_CANDIDATES + 1))
    if len(matches) > MAX_CANDIDATES:
        raise Unreadable(f"ambiguous: the regex matches over {MAX_CANDIDATES} times")
    own = []
    for match in matches:
        before = text[max(0, match.start() - 40) : match.start()]
        # A label with no marker around it is an everyday word. It is the judge's own where it opens the reply.
        is_word = match[0].strip(" \t\r\n*.") == match[group]
        if is_word and _NEGATION.search(before):
            raise Unreadable(f"ambiguous: {quoted(match[group])} is negated")
        if (is_word and not _squash(text[: match.start()])) or not graded.holds_match(match[0], match[group]):
            own.append(match)
    if not own:
        raise Unreadable(QUOTED if matches else f"the regex matches nothing in {quoted(text.strip())}")
    _expect_one([match[group] for match in own])
    return {"rationale": text.strip()} | own[0].groupdict() | {"label": own[0][group]}


def _expect_one(labels: list[Any]) -> None:
    if _Conflict in labels:
        raise Unreadable("ambiguous: the reply gives its label twice, differently")
    if len(distinct := list(dict.fromkeys(normal(str(label)) for label in labels))) > 1:
        raise Unreadable(f"ambiguous: the reply says both {quoted(distinct[0])} and {quoted(distinct[1])}")


def _split(text: str, graded: _Graded) -> tuple[list[dict[str, Any]], str]:
    """The outermost JSON objects, and the text around them."""
    objects: list[dict[str, Any]] = []
    prose: list[str] = []
    at = 0
    for _ in range(MAX_CANDIDATES):
        start = _OBJECT_START.search(text, at)
        if start is None:
            return objects, " ".join([*prose, text[at:]])
        try:
            found, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # What is whole inside a broken object may be an aside, so only a quote may be broken.
            if not graded.holds(text[start.start() : start.end() + 12]):
                raise Unreadable(f"broken JSON: {quoted(text[start.start() :])}") from None
            prose.append(text[at : start.start() + 1])
            at = start.start() + 1
        else:
            objects.append(found)
            prose.append(text[at : start.start()])
            at = end
    raise Unreadable(f"ambiguous: the reply has over {MAX_CANDIDATES} JSON objects")


def _said_at(found: Any, path: Sequence[str]) -> Said | None:
    beside: dict[str, Any] = {}
    for step in path:
        if isinstance(found, dict):
            beside, found = found, found.get(step, _MISSING)
        elif isinstance(found, list) and step.isdecimal() and int(step) < len(found):
            found = found[int(step)]
        elif found is not _Conflict:
            return None
    if found is _MISSING:
        return None
    rationale = next((beside[key] for key in _RATIONALE_KEYS if isinstance(beside.get(key), str)), None)
    return beside | {"label": found, "rationale": rationale}


def _is_one_object(text: str) -> bool:
    try:
        return isinstance(_DECODER.decode(text.strip().removeprefix("```json").strip("`")), dict)
    except (ValueError, RecursionError):
        return False


def _entries(found: dict[str, Any]) -> Iterator[str]:
    """Each value with the key before it."""
    pending: list[tuple[str, Any]] = [("", found)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [("", entry) for entry in value]
        elif value not in ("", None):
            yield f"{key}{value}"


def _squash(text: str) -> str:
    return _NOT_WORD.sub("", text.casefold())
