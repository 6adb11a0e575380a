"""JSON laid out for a person to read."""

import json
import re

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|\[\s*\]|\{\s*\}|[\[\]{},:]|[^\s\[\]{},:"]+')
_HALF_A_PAIR = re.compile(r"[\ud800-\udfff]")
_DEEPEST_INDENT = 20


def indented(text: str) -> str | None:
    """An object, list or string with its escapes decoded and one value a line. None if `text` is anything else.

    It goes token by token, as loading and dumping would drop a repeated key and rewrite 1.10 or a long number.
    """
    if not text.lstrip().startswith(("{", "[", '"')):
        return None
    try:
        json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return None
    pieces, depth = [], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        new_line = "\n" + "  " * min(depth, _DEEPEST_INDENT)
        if token in ("{", "[", ","):
            pieces.append(token + new_line)
        elif token in ("}", "]"):
            pieces.append(new_line + token)
        else:
            pieces.append(": " if token == ":" else _decoded(token))
    return "".join(pieces)


def _decoded(token: str) -> str:
    if "\\u" not in token:
        return token
    decoded = json.dumps(json.loads(token), ensure_ascii=False)
    return _HALF_A_PAIR.sub(lambda half: f"\\u{ord(half[0]):04x}", decoded)
