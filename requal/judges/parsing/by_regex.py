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
_NOT = r"(?:\bnot|n['\u2019]t|\bnever|\bcannot)"
_NEGATED_WORD = re.compile(
    rf"(?:{_NOT}\W+(?:(?:a|an|be)\W+)?|(?:{_NOT}(?: \w+){{1,2}}|\bpart(?:ial)?ly) [*_`\"']*)\Z", re.IGNORECASE
)
_DENIED = re.compile(
    rf"{_NOT} (?:(?:be|deserve|earn|get|merit|receive|warrant|give|assign|award|it|this|an?) ){{0,3}}[*_`\"']*\Z",
    re.IGNORECASE,
)
_WORD_START = re.compile(rf"{CASED}+\Z")
_WORD_END = re.compile(rf"(?<={CASED}){CASED}+")
_DECIMALS = re.compile(r"(?<=\d)[.,]\d+")
_SECOND = re.compile(rf"(?:[-\u2013]| ?(/) ?| ?\| ?| or )({CASED}+)")
_EMPHASIS = str.maketrans("", "", "*`")


def regex_verdict(text: str, asked: Asked, pattern: re.Pattern[str]) -> Said:
    """The one verdict among all the pattern's matches."""
    group = pattern.groupindex.get("label", min(1, pattern.groups))
    mentions = {match: _mention(match, group, asked) for match in _matches(pattern, text, group)}
    for match in mentions:
        negation = _NEGATED_WORD if _is_word(match, group) else _DENIED
        if negation.search(text[max(0, match.start() - _NEAR) : match.start()]):
            raise Unreadable(f"ambiguous: {quoted(match[group])} is negated")
    own = {match: mention for match, mention in mentions.items() if not mention.in_graded}
    if not own:
        raise Unreadable(QUOTED if mentions else f"the regex matches nothing in {quoted(text.strip())}")
    # The "fail" in "fails to" is no verdict, and need only agree with the one that is.
    own = {match: m for match, m in own.items() if asked.meaning(m.label) or not _is_word(match, group)} or own
    others = [replace(mention, label=match[group]) for match, mention in mentions.items() if match not in own]
    asked.expect_one(list(own.values()), [*others, *_near_misses(text, asked, pattern, group)])
    first = next(iter(own))
    return {"rationale": text.strip()} | first.groupdict() | {"label": own[first].label}


def _matches(pattern: re.Pattern[str], text: str, group: int) -> list[re.Match[str]]:
    matches = list(islice((match for match in pattern.finditer(text) if match[group]), MAX_MENTIONS + 1))
    if len(matches) > MAX_MENTIONS:
        raise Unreadable(f"ambiguous: the regex matches over {MAX_MENTIONS} times")
    return matches


def _near_misses(text: str, asked: Asked, pattern: re.Pattern[str], group: int) -> Iterator[Mention]:
    """Verdicts that the pattern misses only for their bold type or their case. They cast doubt, and are never taken."""
    plain = text.translate(_EMPHASIS)
    kept = [at for at, character in enumerate(text) if ord(character) not in _EMPHASIS] if plain != text else None
    for match in islice(re.finditer(pattern.pattern, plain, pattern.flags | re.IGNORECASE), MAX_MENTIONS):
        if match[group] and not _is_word(match, group) and asked.meaning((near := _mention(match, group, asked)).label):
            yield Mention(near.label, kept[near.at] if kept else near.at, near.in_graded)


def _mention(match: re.Match[str], group: int, asked: Asked) -> Mention:
    text, (start, end) = match.string, _whole_label(match, group, asked)
    # A label with no marker around it is an everyday word. It is the judge's own where it opens the reply.
    opens = _is_word(match, group) and not letters(text[:start])
    label, matched = text[start:end], text[min(start, match.start()) : max(end, match.end())]
    return Mention(label, start, not opens and asked.graded.holds_match(matched, label))


def _whole_label(match: re.Match[str], group: int, asked: Asked) -> tuple[int, int]:
    """The group may hold only a part of what was said: the C of "Cannot", the 3 of "3.9", the 4 of "4-5"."""
    text, (start, end) = match.string, match.span(group)
    if start == match.start() and _WORD_END.match(text, start):
        start -= len(head[0]) if (head := _WORD_START.search(text[max(0, start - _NEAR) : start])) else 0
    if rest := _WORD_END.match(text, end):
        end = rest.end()
    if match.end() > match.end(group):  # The pattern has its own rule for what follows.
        return start, end
    if decimals := _DECIMALS.match(text, end):
        end = decimals.end()
    if second := _SECOND.match(text, end):
        meant, numbers = asked.meaning(second[2]), text[end - 1].isdecimal() and second[2].isdecimal()
        out_of_top = numbers and second[1] and meant == asked.scale.decisions[-1]
        if (meant or numbers) and not out_of_top:
            end = second.end()
    return start, end


def _is_word(match: re.Match[str], group: int) -> bool:
    return match[0].strip(" \t\r\n*.") == match[group]
