"""A verdict that a team's regex finds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from requal.errors import quoted
from requal.judges.parsing.mentions import MAX_MENTIONS, QUOTED, Asked, Mention
from requal.judges.parsing.quotes import CASED, letters
from requal.judges.reading import Said, Unreadable

_NEAR = 40
_STEM = 4
"""After a marker, so many letters name a label whatever their ending, as in "Verdict: passes"."""
_NOT = r"(?:\bnot|n['\u2019]t|\bnever|\bcannot)"
_NEGATED_WORD = re.compile(
    rf"(?:{_NOT}\W+(?:(?:a|an|be)\W+)?|(?:{_NOT}(?: \w+){{1,2}}|\bpart(?:ial)?ly) [\"']?)\Z", re.IGNORECASE
)
_DENIED = re.compile(
    rf"{_NOT} (?:(?:be|deserve|earn|get|merit|receive|warrant|give|assign|award|it|this|an?) [*`\"']*){{0,3}}\Z",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:\n|[.!?] )[\s#>-]*\Z")
_WORD_START = re.compile(rf"{CASED}+\Z")
_WORD_END = re.compile(rf"(?<={CASED}){CASED}+")
_DECIMALS = re.compile(r"(?<=\d)[.,](?:0+\b|(?P<fraction>\d+))")
_SECOND = re.compile(rf"(?:[-\u2013]| ?(/) ?| ?\| ?(?=\w++(?! \w))| or )({CASED}+)")
_EMPHASIS = str.maketrans("", "", "*`")


def regex_verdict(text: str, asked: Asked, pattern: re.Pattern[str]) -> Said:
    """The one verdict among all the pattern's matches."""
    group = pattern.groupindex.get("label", min(1, pattern.groups))
    mentions = {match: _mention(match, group, asked) for match in _matches(pattern, text, group)}
    for match in mentions:
        negation = _NEGATED_WORD if _is_word(match, group) else _DENIED
        if negation.search(_before(match)):
            raise Unreadable(f"ambiguous: {quoted(match[group])} is negated")
    own = {match: mention for match, mention in mentions.items() if not mention.in_graded}
    if not own:
        raise Unreadable(QUOTED if mentions else f"the regex matches nothing in {quoted(text.strip())}")
    # The "fail" in "fails to" is no verdict, and need only agree with the one that is.
    own = {match: m for match, m in own.items() if asked.meaning(m.label) or not _is_word(match, group)} or own
    others = [replace(mention, label=match[group]) for match, mention in mentions.items() if match not in own]
    asked.expect_one(list(own.values()), [*others, *_corrections(next(reversed(own)), group, asked)])
    first = next(iter(own))
    return {"rationale": text.strip()} | first.groupdict() | {"label": own[first].label}


def _matches(pattern: re.Pattern[str], text: str, group: int) -> list[re.Match[str]]:
    matches = list(islice((match for match in pattern.finditer(text) if match[group]), MAX_MENTIONS + 1))
    if len(matches) > MAX_MENTIONS:
        raise Unreadable(f"ambiguous: the regex matches over {MAX_MENTIONS} times")
    return matches


def _corrections(last: re.Match[str], group: int, asked: Asked) -> Iterator[Mention]:
    """Later verdicts that the pattern misses only for their bold type or their case. They are never taken."""
    text, loose = last.string, re.compile(last.re.pattern, last.re.flags | re.IGNORECASE)
    plain, after = text.translate(_EMPHASIS), len(text[: last.end()].translate(_EMPHASIS))
    for match in islice(loose.finditer(plain, after), MAX_MENTIONS):
        if match[group] and not _is_word(match, group) and _SENTENCE_START.search(_before(match)):
            mention = _mention(match, group, asked)
            if asked.meaning(mention.label):
                yield replace(mention, at=len(text))


def _mention(match: re.Match[str], group: int, asked: Asked) -> Mention:
    text, (start, end) = match.string, _whole_label(match, group, asked)
    # A label with no marker around it is an everyday word. It is the judge's own where it opens the reply.
    opens = _is_word(match, group) and not letters(text[:start])
    return Mention(text[start:end], start, not opens and asked.graded.holds_match(match[0], match[group]))


def _whole_label(match: re.Match[str], group: int, asked: Asked) -> tuple[int, int]:
    """The group may hold only a part of what was said: the C of "Cannot", the 3 of "3.9", the 4 of "4-5"."""
    text, (start, end) = match.string, match.span(group)
    if start == match.start() and _WORD_END.match(text, start):
        start -= len(head[0]) if (head := _WORD_START.search(_before(match))) else 0
    if rest := _WORD_END.match(text, end):
        is_stem = end - start >= _STEM and not _is_word(match, group) and not asked.meaning(text[start : rest.end()])
        end = end if is_stem else rest.end()
    if match.end() > match.end(group):  # The pattern has its own rule for what follows.
        return start, end
    decimals = _DECIMALS.match(text, end)
    if decimals and decimals["fraction"]:
        return start, decimals.end()
    if second := _SECOND.match(text, decimals.end() if decimals else end):
        meant, numbers = asked.meaning(second[2]), text[end - 1].isdecimal() and second[2].isdecimal()
        out_of_top = numbers and second[1] and meant == asked.scale.decisions[-1]
        if (numbers and not out_of_top) or (not numbers and meant not in (None, asked.meaning(text[start:end]))):
            end = second.end()
    return start, end


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _NEAR) : match.start()]


def _is_word(match: re.Match[str], group: int) -> bool:
    return match[0].strip(" \t\r\n*.") == match[group]
