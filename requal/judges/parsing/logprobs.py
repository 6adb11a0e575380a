"""Score and confidence from the probabilities of the tokens that spell the label, and of those that could have."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from requal.judges.calls.call import Logprobs
from requal.judges.packet import spoken
from requal.judges.parsing.mentions import STEM, Asked, TextRange
from requal.judges.parsing.tokens import token_at, token_text
from requal.judges.reading import Said, Unreadable
from requal.scale import ABSTAIN, FAIL, PASS, Scale, normal

_MARKS = " \t\"'*_`[("
_OPENING = _MARKS + "\r\n:"
_CLOSING = " \t\r\n\"'*`]).,;:!}"
_MARKS_BEFORE = 3

Outcomes = frozenset[str]
Chances = dict[Outcomes, float]
"""A token may start the words of several outcomes, as "1" starts 1 and 10. Its chance is then theirs together."""


def with_probabilities(said: Said, logprobs: Logprobs, answer: str, places: Sequence[TextRange], asked: Asked) -> Said:
    """Of several `places`, the least sure counts: once a model has given its verdict, it repeats it without doubt."""
    verdict = asked.meaning(said["label"]) or ""
    readings = []
    for place in places:
        if start := token_at(logprobs, answer, place):
            chances = _Label(answer[slice(*place)], verdict, asked, logprobs).chances(*start)
            if not (own := chances.get(frozenset({verdict}))):
                raise Unreadable("the label has no probability")
            readings.append({"score": _score(chances, asked.scale), "confidence": own / sum(chances.values())})
    if not readings or len(readings) < len(places):
        raise Unreadable("the log-probabilities do not hold the label")
    return {**said, **min(readings, key=lambda reading: reading["confidence"] or 0)}


def _score(chances: Chances, scale: Scale) -> float | None:
    """What could be a failure counts as one. What could be either of two levels is left out."""
    shares: dict[str, float] = defaultdict(float)
    for outcomes, chance in chances.items():
        decisions = outcomes - {ABSTAIN}
        if FAIL in decisions or len(decisions) == 1:
            shares[FAIL if FAIL in decisions else min(decisions)] += chance
    if not (total := sum(shares.values())) or scale.design == "pairwise":
        return None
    if scale.design != "ordinal":
        return shares[PASS] / total
    levels = [int(level) for level in shares]
    return min(max(sum(int(level) * share for level, share in shares.items()) / total, min(levels)), max(levels))


class _Label:
    """The label as the model wrote it, among the words that it could have written."""

    def __init__(self, written: str, verdict: str, asked: Asked, logprobs: Logprobs) -> None:
        self._written, self._verdict, self._asked, self._logprobs = written, verdict, asked, logprobs
        usual = {normal(spoken(outcome)): outcome for outcome in (*asked.scale.decisions, ABSTAIN)}
        own = {normal(word): meant for word in asked.values if (meant := asked.meaning(word))}
        # The word that it chose shows which words it was offered.
        offered = usual | own if normal(written) in usual | own else asked.words
        self._words = offered | {normal(written): verdict}

    def chances(self, first: int, offset: int) -> Chances:
        """Follow the tokens that were chosen, until they can spell no other outcome. Each rival takes its chance."""
        chances: Chances = defaultdict(float)
        lead = token_text(self._logprobs[first][0])[:offset]
        spelled, chance, only = "", 1.0, frozenset({self._verdict})
        for at in range(self._first_mark(first), len(self._logprobs)):
            chosen, options = self._logprobs[at]
            cut = lead if at == first else ""
            for token, logprob in options.items():
                if token != chosen and (outcomes := self._outcomes(spelled + token_text(token).removeprefix(cut))):
                    chances[outcomes] += chance * _chance(logprob)
            if len(options) == 1 and at >= first:  # The server lists no rivals, so the rest may be any of them.
                chances[frozenset(self._words.values()) - only] += chance * (1 - _chance(options[chosen]))
            chance *= _chance(options[chosen]) if at >= first or len(options) > 1 else 1
            spelled += token_text(chosen).removeprefix(cut)
            if at >= first and (self._outcomes(spelled) == only or len(spelled.lstrip(_OPENING)) > len(self._written)):
                break
        chances[only] += chance
        return chances

    def _first_mark(self, first: int) -> int:
        """The choice may fall a token earlier: between " **", which leads to one label, and " fail"."""
        at = first
        while at > max(0, first - _MARKS_BEFORE) and not token_text(self._logprobs[at - 1][0]).strip(_MARKS):
            at -= 1
        return at

    def _outcomes(self, text: str) -> Outcomes:
        """Those whose word could start with `text`."""
        text = text.lstrip(_OPENING)
        start = normal(text.rstrip(_CLOSING))
        if not start:
            return frozenset()
        whole = self._words.get(start) or self._asked.meaning(start)
        longer = {word: meant for word, meant in self._words.items() if word.startswith(start)}
        if text[-1] in _CLOSING.replace(" ", "") or (whole and start.isdecimal() and self._numbers_are_whole):
            longer = {}
        elif whole and start.isalpha():  # "A" is no start of "abstain", but "pass" is one of "pass with notes".
            longer = {word: meant for word, meant in longer.items() if not word[len(start) :][:1].isalpha()}
        outcomes = {*longer.values(), *filter(None, [whole])}
        stems = (meant for word, meant in self._words.items() if len(word) >= STEM and start.startswith(word))
        return frozenset(outcomes or stems)

    @cached_property
    def _numbers_are_whole(self) -> bool:
        """Some tokenizers have a token for 10, and others spell it digit by digit."""
        return any(re.fullmatch(r"\s?\d\d+", token) for _, options in self._logprobs for token in options)


def _chance(logprob: float) -> float:
    return 0.0 if math.isnan(logprob) else math.exp(min(0.0, logprob))
