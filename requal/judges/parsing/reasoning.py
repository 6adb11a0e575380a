"""Taking a model's reasoning out of its reply."""

import json
import re

from requal.judges.parsing.quotes import Graded
from requal.judges.reading import Unreadable

_NAMES = "(?:seed:)?think|thinking|reasoning|thought|scratchpad"
_TAG = re.compile(
    rf"<(?:{_NAMES})>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>"
    rf"|(?P<closes></(?:{_NAMES})>|\[/THINK\]|◁/think▷|<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>)",
    re.IGNORECASE,
)


def without_reasoning(text: str, graded: Graded) -> str:
    """The reply less its reasoning. A block may lack its opening tag, and one that never closes takes the rest."""
    if not _TAG.search(text) or _is_one_object(text):
        return text
    kept: list[str] = []
    start, inside, opening = 0, False, len(text) - len(text.lstrip())
    for tag in _TAG.finditer(text):
        if not inside and tag.start() > opening and tag[0].casefold() in graded.text:
            continue  # A quoted tag must not hide what the judge said.
        if tag["closes"]:
            kept = kept if inside else []
            start, inside = tag.end(), False
        elif not inside:
            kept.append(text[start : tag.start()])
            inside = True
    answer = "\n".join(kept if inside else [*kept, text[start:]])
    if not answer.strip():
        raise Unreadable("the reply holds reasoning and no answer")
    return answer


def _is_one_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text.strip().removeprefix("```json").strip("`"), strict=False), dict)
    except (ValueError, RecursionError):
        return False
