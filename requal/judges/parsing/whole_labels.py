"""The whole of what was said, where a regex's group holds only a part: the C of "Cannot", the 3 of "3 to 4"."""

import re

from requal.judges.parsing.mentions import STEM, Asked, TextRange
from requal.judges.parsing.quotes import CASED

_NEAR = 40
_WORD_START = re.compile(rf"{CASED}+\Z")
_WORD_END = re.compile(rf"(?<={CASED}){CASED}+")
_NUMBER_START = re.compile(r"(?<=[\s:=(\[*])[-\u2212.]\Z")
_DECIMALS = re.compile(r"(?<=\d)[.,](?:0+\b|(?P<fraction>\d+))")
_QUESTIONED = re.compile(r"[*`\"')\]]{0,4} ?\(?[?\uff1f]")
_SECOND_WORD = re.compile(rf"(?:[-\u2013]| ?/ ?| ?\| ?(?=\w++(?! \w))| or )({CASED}+)")

_GAP = r"[ \t\u00a0\u202f*`\"'()\[\]]{0,6}"
_NUMERALS = dict(
    zip(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        map(str, range(1, 11)),
        strict=True,
    )
)
_NUMBER = rf"(?:\d+(?:\.\d+)?|(?:{'|'.join(_NUMERALS)}|twenty|(?:a |one )?hundred)\b)"
_DASH = r"[-\u2010-\u2015\u2212]"
_TOP = re.compile(
    rf"{_GAP}(?:(?:points?|stars?|marks?){_GAP})?"
    rf"(?:[/\uff0f\u2044]|(?:out )?of(?: a (?:possible|maximum(?: of)?))?|on an? (?:scale (?:of|from) )?"
    rf"(?:{_NUMBER} ?(?:{_DASH}|to|-to-) ?(?={_NUMBER}))?){_GAP}(?P<top>{_NUMBER})",
    re.IGNORECASE,
)
_INEXACT = re.compile(
    rf"{_GAP}(?:(?:to|or|,? ?(?:or )?(?:maybe|perhaps|possibly)|[~\u301c\uff5e]){_GAP}{_NUMBER}"
    rf"|(?:{_DASH}|\||and){_GAP}(?>{_NUMBER})(?! \w)|and a half|[%\u00bc-\u00be]|1/2\b)|{_DASH}\d+",
    re.IGNORECASE,
)


def whole_label(match: re.Match[str], group: int, asked: Asked) -> TextRange:
    text, (start, end) = match.string, match.span(group)
    if start == match.start() and _WORD_END.match(text, start):
        start -= len(head[0]) if (head := _WORD_START.search(before(match))) else 0
    if text[start].isdecimal() and _NUMBER_START.search(text, max(0, start - 1), start):
        start -= 1
    if rest := _WORD_END.match(text, end):
        is_stem = end - start >= STEM and not is_word(match, group) and not asked.meaning(text[start : rest.end()])
        end = end if is_stem else rest.end()
    # What the pattern asks for after the label is its own rule for what may follow, unless that is mere padding.
    required = text[match.end(group) : match.end()]
    if "?" not in required and (questioned := _QUESTIONED.match(text, end)):
        return start, questioned.end()
    if text[end - 1].isdecimal() and re.fullmatch(rf"{_GAP}\.?\s*", required):
        return start, _end_of_number(text, end, asked)
    second = None if required else _SECOND_WORD.match(text, end)
    if second and asked.meaning(second[1]) not in (None, asked.meaning(text[start:end])):
        return start, second.end()
    return start, end


def before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _NEAR) : match.start()]


def is_word(match: re.Match[str], group: int) -> bool:
    """Whether the label stands with no marker around it."""
    return match[0].strip(" \t\r\n*.") == match[group]


def _end_of_number(text: str, end: int, asked: Asked) -> int:
    """A fraction, a range and the top of another scale belong to the number, which they put off the scale."""
    decimals = _DECIMALS.match(text, end)
    if decimals and decimals["fraction"]:
        return decimals.end()
    after = decimals.end() if decimals else end
    if out_of := _TOP.match(text, after):
        top = _NUMERALS.get(out_of["top"].lower(), out_of["top"])
        if questioned := _QUESTIONED.match(text, out_of.end()):
            return questioned.end()
        return end if asked.meaning(top) == asked.scale.decisions[-1] else out_of.end()
    if inexact := _INEXACT.match(text, after) or _QUESTIONED.match(text, after):
        return inexact.end()
    second = _SECOND_WORD.match(text, after)
    return second.end() if second and asked.meaning(second[1]) else end
