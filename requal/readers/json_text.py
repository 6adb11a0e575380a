"""Parsing JSON, with causes that a user can act on."""

import json
import re
from typing import Any

from pydantic_core import from_json

from requal.readers.limits import NESTING

_LAST_TOKEN = re.compile(r"[-+.\w\\]{0,12}+\s*+")


class JsonError(ValueError):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def parse_json(text: str | bytes) -> Any:
    """NaN is allowed, as Python's tools write it."""
    try:
        try:
            return from_json(text, cache_strings="keys")
        except ValueError as error:
            if "recursion limit" in str(error):
                raise RecursionError from None
            # The slower parser takes half a surrogate pair, which cut-off model output often has.
            return json.loads(text.decode() if isinstance(text, bytes) else text)
    except RecursionError:
        raise JsonError(f"the JSON is nested more than {NESTING} levels deep") from None
    except json.JSONDecodeError as error:
        raise JsonError(cause_of(error), error.lineno) from None
    except ValueError:
        raise JsonError("this is not valid JSON (it is not text, or a number is too long)") from None


def cause_of(error: json.JSONDecodeError) -> str:
    if ends_too_soon(error):
        return "this is not valid JSON (it is cut off before its end)"
    problem = error.msg.removesuffix(" at").removesuffix(" starting")
    if error.doc.startswith(("]", "}"), error.pos) and error.doc[: error.pos].rstrip().endswith(","):
        problem = "no comma may come before the closing bracket"
    elif error.doc.startswith("```", error.pos):
        problem = "remove the Markdown fence"
    elif error.doc.startswith(("//", "/*", "#"), error.pos):
        problem = "remove the comment"
    return f"this is not valid JSON ({problem} at character {error.colno})"


def ends_too_soon(error: json.JSONDecodeError) -> bool:
    """Whether the text stops inside a string, a word or a number, or before a bracket is closed."""
    return error.msg.startswith("Unterminated") or bool(error.pos and _LAST_TOKEN.fullmatch(error.doc, error.pos))
