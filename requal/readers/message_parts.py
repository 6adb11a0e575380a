"""The text of a message's parts, and of what a tool gave back.

An item's revision is a hash of this text. Spelling any of it differently makes the item's labels stale.
"""

import re
from base64 import b64decode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from requal.readers.cells import as_text

_TEXT = ("text", "input_text", "output_text", "refusal")
_REASONING = ("reasoning", "thinking", "redacted_thinking")
_MEDIA = ("image", "audio", "video", "document", "file")
_TEXT_URI = re.compile(r"data:(?:text/[\w.+-]+|application/json);base64,([A-Za-z0-9+/]*={0,2})")
_HEADING_KEYS = ("title", "filename", "url", "source", "source_website_url")
_BODY_KEYS = ("caption", "snippet", "cited_text", "text", "logs", "content", "results", "sources", "error_code")


def parts_text(parts: Iterable[Any]) -> str:
    return _lines(map(_part_text, parts))


def result_text(content: Any) -> str:
    """A tool's result: the text of its parts and the passages that they cite, or else its JSON."""
    if type(content) is not list or not all(type(part) is dict and _is_known(part) for part in content):
        return as_text(content) or ""
    cited = [part["citations"] for part in content if type(part.get("citations")) is list]
    return _paragraphs([parts_text(content), passages(cited)])


def passages(results: Any) -> str:
    """Search results as a person would read them: title, address and text, with no ids or encrypted fields."""
    if type(results) is list:
        return _paragraphs(map(passages, results))
    if type(results) is not dict:
        return as_text(results) or ""
    if results.get("type") in _MEDIA and "cited_text" not in results:
        return _part_text(results) or ""
    keys = [key for key in (*_HEADING_KEYS, *_BODY_KEYS) if key in results]
    if type(results.get("cited_text")) is list:  # offsets into the answer
        keys.remove("cited_text")
    return _lines(passages(results[key]) for key in keys) if keys else as_text(results) or ""


def _is_known(part: Mapping[str, Any]) -> bool:
    kind = str(part.get("type"))
    return kind in (*_TEXT, *_REASONING) or any(medium in kind.split("_") for medium in _MEDIA)


def _part_text(part: Any) -> str | None:
    if type(part) is not dict or not part.keys() & {"type", "text"}:
        return as_text(part)
    kind = str(part.get("type") or "text")
    if kind in _TEXT:
        is_opentelemetry = part.get("type") == "text" and "text" not in part and "content" in part
        return as_text(part["content"] if is_opentelemetry else part.get("text") or part.get("refusal"))
    if kind in _REASONING:
        return None
    if kind == "search_result":
        return _lines(["[search result]", passages(part)])
    if document := _document_text(kind, part):
        return _lines(["[document]", as_text(part.get("title")), as_text(part.get("context")), document])
    described = f"{part.get('modality')} {kind}" if kind in ("blob", "uri") else kind
    return f"[{next((medium for medium in _MEDIA if medium in described), 'content')} not shown]"


def _document_text(kind: str, part: Mapping[str, Any]) -> str | None:
    """None for a PDF, or a document that is only linked."""
    if kind == "document" and (inline := _TEXT_URI.fullmatch(str(part.get("document")))):  # Inspect's
        with suppress(ValueError):
            return b64decode(inline[1]).decode()
    match kind, part.get("source"):
        case "text-plain", _:
            return as_text(part.get("text"))
        case "document", {"type": "text", "data": str(text)} | {"type": "content", "content": str(text)}:
            return text
        case "document", {"type": "content", "content": list(blocks)}:
            return parts_text(blocks)
    return None


def _lines(texts: Iterable[str | None]) -> str:
    return "\n".join(filter(None, texts))


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
