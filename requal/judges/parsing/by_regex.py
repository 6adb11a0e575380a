"""A verdict that a team's regex finds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from requal.errors import quoted
from requal.judges.parsing.mentions import MAX_MENTIONS, QUOTED, Asked, Mention
from requal.judges.parsing.quotes import letters, visible
from requal.judges.parsing.reasoning import last_word, run_on_words
from requal.judges.parsing.whole_labels import before, is_word, whole_label
from requal.judges.reading import Said, Unreadable

_NOT = r"(?:\bnot|n['\u2019]t|\bnever|\bcannot)"
_NEGATED_WORD = re.compile(
    rf"(?:{_NOT}\W+(?:(?:a|an|be)\W+)?|(?:{_NOT}(?: \w+){{1,2}}|\bpart(?:ial)?ly) [\"']?)\Z", re.IGNORECASE
)
_DENIED = re.compile(
    rf"{_NOT} (?:(?:be|deserve|earn|get|merit|receive|warrant|give|assign|award|it|this|an?) [*`\"']*){{0,3}}\Z",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?:\n|[.!?] )[\s#>-]*\Z")
_INSIDE_WORD = re.compile(r"(?<=[a-z])[a-z]|(?<=[A-Z])[A-Za-z]")
"""A capital after a small letter starts a word, whose space was lost."""
_GOES_ON = re.compile(r"\w* [a-z]")
_MARKER = re.compile(r"(?:[^\n]{0,40}|(?s:.*\W)?(?P<last>\w+\W{0,4}))[:=>\[\uff1a][\s\"']*")
_MAX_MARKER = 200
_EMPHASIS = str.maketrans("", "", "*`")


def regex_verdict(text: str, asked: Asked, pattern: re.Pattern[str]) -> Said:
    """The one verdict among all the pattern's matches."""
    group = pattern.groupindex.get("label", min(1, pattern.groups))
    matches = _matches(pattern, visible(text), group)
    mentions = {match: _mention(match, group, asked) for match in matches if not _ends_longer_word(match, group)}
    for match in mentions:
        negation = _NEGATED_WORD if is_word(match, group) else _DENIED
        if negation.search(before(match)):
            raise Unreadable(f"ambiguous: {quoted(match[group])} is negated")
    own = {match: mention for match, mention in mentions.items() if not mention.in_graded}
    if not own:
        raise Unreadable(QUOTED if mentions else f"the regex matches nothing in {quoted(text.strip())}")
    # The "fail" in "fails to" is no verdict, and need only agree with the one that is.
    own = {match: m for match, m in own.items() if asked.meaning(m.label) or not is_word(match, group)} or own
    others = [replace(mention, label=match[group]) for match, mention in mentions.items() if match not in own]
    # "downgrade: it is" is no verdict, but "regrade: I" may be one.
    endings = (match for match in matches if match not in mentions and not _GOES_ON.match(match.string, match.end()))
    others += [mention for match in endings if asked.meaning((mention := _mention(match, group, asked)).label)]
    last = next(reversed(own))
    others += [*_corrections(last, group, asked), *_missed(last, group, asked), *_run_on(last, asked)]
    asked.expect_one(list(own.values()), others)
    first = next(iter(own))
    return {"rationale": text.strip()} | first.groupdict() | {"label": own[first].label}


def _matches(pattern: re.Pattern[str], text: str, group: int) -> list[re.Match[str]]:
    matches = list(islice((match for match in pattern.finditer(text) if match[group]), MAX_MENTIONS + 1))
    if len(matches) > MAX_MENTIONS:
        raise Unreadable(f"ambiguous: the regex matches over {MAX_MENTIONS} times")
    return matches


def _ends_longer_word(match: re.Match[str], group: int) -> bool:
    """Whether the marker is only the end of a word, as "grade:" is of "downgrade:"."""
    return match.start(group) > match.start() and bool(_INSIDE_WORD.match(match.string, match.start()))


def _missed(last: re.Match[str], group: int, asked: Asked) -> Iterator[Mention]:
    """What follows the judge's marker where it comes again, and the pattern does not allow it: the Z of "GRADE: Z"."""
    lead = last.string[last.start() : last.start(group)].translate(_EMPHASIS).lstrip()[-_MAX_MARKER:]
    if not (shape := _MARKER.fullmatch(lead)) or lead.strip() in ":=>[":
        return
    marker = lead[max(0, shape.start("last")) :]
    spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", marker)))
    again = re.compile(rf"(?:(?<!\w)|(?!\w))({spaced})\s*(\w+|\S)", re.IGNORECASE)
    plain = last.string[last.end() :].translate(_EMPHASIS)
    for match in islice(again.finditer(plain), MAX_MENTIONS):
        is_marker = match[1].split() == marker.split() or _SENTENCE_START.search(before(match))
        if is_marker and not last.re.match(plain, match.start()):
            yield Mention(match[2], len(last.string), asked.graded.holds_match(match[0], match[2]))


def _run_on(last: re.Match[str], asked: Asked) -> Iterator[Mention]:
    """A later label that stands alone. What the pattern found may then be from reasoning whose marks were dropped."""
    rest = last.string[last.end() :].rstrip()
    for word in (last_word(rest.rpartition("\n")[2]), *(opening[1] for opening in run_on_words(rest))):
        if word and asked.meaning(word):
            yield Mention(word, len(last.string), in_graded=False)


def _corrections(last: re.Match[str], group: int, asked: Asked) -> Iterator[Mention]:
    """Later verdicts that the pattern misses only for their bold type or their case. They are never taken."""
    text, loose = last.string, re.compile(last.re.pattern, last.re.flags | re.IGNORECASE)
    plain, after = text.translate(_EMPHASIS), len(text[: last.end()].translate(_EMPHASIS))
    for match in islice(loose.finditer(plain, after), MAX_MENTIONS):
        if match[group] and not is_word(match, group) and _SENTENCE_START.search(before(match)):
            mention = _mention(match, group, asked)
            if asked.meaning(mention.label):
                yield replace(mention, at=len(text))


def _mention(match: re.Match[str], group: int, asked: Asked) -> Mention:
    text, (start, end) = match.string, whole_label(match, group, asked)
    # A label with no marker around it is an everyday word. It is the judge's own where it opens the reply.
    opens = is_word(match, group) and not letters(text[:start])
    return Mention(text[start:end], start, not opens and asked.graded.holds_match(match[0], match[group]))
