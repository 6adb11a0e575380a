"""Taking a model's reasoning out of its reply.

The marks are those of the models' chat templates. A server that drops special tokens leaves only the plain words
between them: gpt-oss then writes "analysis...assistantfinal...", and Gemma "thought\\n..." with no mark at the end.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from requal.judges.parsing.quotes import Graded
from requal.judges.reading import Unreadable

END_OF_TURN = re.compile(
    r"<\|(?:return|end|im_end|endoftext|eot_id)\|>|<turn\|>|<end_of_turn>|<eos>|</s>|<\uff5cend▁of▁sentence\uff5c>"
)
LOST_END = "the server drops the mark that ends the reasoning, so the answer cannot be told from it"

_NAMES = "(?:seed:)?think|thinking|reasoning|thought|scratchpad"
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"
_OPENS = (
    rf"<(?:{_NAMES})>|\[THINK\]|◁think▷",
    rf"{_CHANNEL}analysis<\|message\|>|(?-i:\A\s*(?:assistant)?analysis(?=[^\W_]|[{{\"]))",
    r"<\|channel>thought|<unused94>",
)
_CLOSES = (
    rf"</(?:{_NAMES})>|\[/THINK\]|◁/think▷",
    rf"{_CHANNEL}final(?: ?<\|constrain\|> ?\w+| json)?<\|message\|>",
    r"(?-i:(?:assistantfinal|\A\s*final(?!ly|i[stz])(?=[^\W_]|\{| json))(?: ?json(?=\s*\{))?)",
    r"<channel\|>|<unused95>",
)
_TAG = re.compile(f"{'|'.join(_OPENS)}|(?P<closes>{'|'.join(_CLOSES)})", re.IGNORECASE)
_BARE_OPENING = re.compile(r"\s*thought\n")
_SEAM = re.compile(r"(?<=[a-z)\"'*][.!?])(?=[A-Z*`#\[{])")
"""A sentence that starts with no space before it, as where a token was dropped."""
_RUN_ON_WORD = re.compile(r"(?<=[a-z)\"'*][.!?])[*_`]{0,3}([A-Za-z]{2,40})[*_`]{0,3}(?:[.!:,](?=\s)| ?[-\u2014] | *\n)")
_LAST_WORD = re.compile(
    r"(?:\n|(?<=[^\W\d])[.!?]|[>\]▷]|assistantfinal)[ *_`\"']{0,6}(-?\w[\w-]{0,40})[ *_`\"'.!]{0,6}\Z"
)
OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)
_NEAR = 80
_MAX_OBJECTS = 200


def without_reasoning(text: str, graded: Graded) -> str:
    """The reply less its reasoning. A block may lack its opening tag, and one that never closes takes the rest."""
    text = _less_end_of_turn(text)
    if _is_one_object(text):
        return text
    if not _TAG.search(text):
        return (_closing_object(text) or last_word(text) or text) if _BARE_OPENING.match(text) else text
    kept: list[str] = []
    start, inside, opening = 0, bool(_BARE_OPENING.match(text)), len(text) - len(text.lstrip())
    for tag in _TAG.finditer(text):
        if not inside and tag.start() > opening and tag[0].casefold() in graded.text:
            continue  # A quoted tag must not hide what the judge said.
        if tag["closes"]:
            kept = kept if inside else []
            start, inside = tag.end(), False
        elif not inside:
            kept.append(text[start : tag.start()])
            inside = True
    answer = "\n".join(filter(None, kept if inside else [*kept, text[start:]]))
    if not answer.strip():
        raise Unreadable("the reply holds reasoning and no answer")
    return answer


def likely_answer(text: str) -> str | None:
    """If `text` still holds reasoning whose end is not marked, the last part of it, which must hold the verdict."""
    if not _BARE_OPENING.match(text):
        return None
    seams = [seam.start() for seam in _SEAM.finditer(text)]
    return text[seams[-1] :] if seams else text.rstrip().rpartition("\n\n")[2]


def last_word(text: str) -> str | None:
    """A word that ends the reply alone: on its own line, after a tag, or run on to the end of a sentence."""
    word = _LAST_WORD.search(text.rstrip()[-_NEAR:])
    return word[1] if word else None


def run_on_words(text: str) -> Iterator[re.Match[str]]:
    """Words that open an answer alone, just where a token was dropped: the "Fail" of "but no.Fail. It is wrong"."""
    return islice(_RUN_ON_WORD.finditer(text), _MAX_OBJECTS)


def _less_end_of_turn(text: str) -> str:
    end = len(text.rstrip())
    marks = list(END_OF_TURN.finditer(text, max(0, end - _NEAR)))
    for mark in reversed(marks):
        if text[mark.end() : end].strip():
            break
        text, end = text[: mark.start()], mark.start()
    return text


def _closing_object(text: str) -> str | None:
    """The JSON object that ends the text, fenced or not."""
    text, at = text.rstrip().removesuffix("```").rstrip(), 0
    for start in islice(OBJECT_START.finditer(text), _MAX_OBJECTS):
        with suppress(ValueError, RecursionError):
            if start.start() >= at and (at := _DECODER.raw_decode(text, start.start())[1]) == len(text):
                return text[start.start() :]
    return None


def _is_one_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text.strip().removeprefix("```json").strip("`"), strict=False), dict)
    except (ValueError, RecursionError):
        return False
