"""Parsing JSON, with causes that a user can act on."""

import json
from typing import Any

from pydantic_core import from_json

from requal.readers.limits import NESTING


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
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        if error.doc.startswith(("]", "}"), error.pos) and error.doc[: error.pos].rstrip().endswith(","):
            problem = "no comma may come before the closing bracket"
        elif error.doc.startswith("```", error.pos):
            problem = "remove the Markdown fence"
        elif error.doc.startswith(("//", "/*", "#"), error.pos):
            problem = "remove the comment"
        raise JsonError(f"this is not valid JSON ({problem} at character {error.colno})", error.lineno) from None
    except ValueError:
        raise JsonError("this is not valid JSON (it is not text, or a number is too long)") from None
