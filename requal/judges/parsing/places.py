"""Where in a reply its label stands. The same word may also be in the reason, as in "all the tests pass"."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from requal.judges.parsing.mentions import MAX_MENTIONS, STEM, Asked, TextRange
from requal.judges.parsing.quotes import CASED

_NO_LABEL = "7777"
"""Valid in JSON, inside quotes or not."""


def label_places(answer: str, label: str, asked: Asked, meaning: Callable[[str], str | None]) -> list[TextRange]:
    """The words that the verdict rests on: with another word in their place, the parser's `meaning` changes."""
    verdict = asked.meaning(label)

    def matter(spans: Sequence[TextRange], others: Sequence[str]) -> bool:
        return any(meaning(_replaced(answer, spans, other)) != verdict for other in others)

    # A function may return "pass" for "Yes", and may look only for the word of the other verdict.
    synonyms = [word for word, meant in asked.words.items() if meant == verdict]
    rivals = [word for word, meant in asked.words.items() if meant != verdict]
    for words, others in (([label], [_NO_LABEL]), (synonyms, [_NO_LABEL, *rivals])):
        spans = _occurrences(answer, words)
        if deciding := [span for span in spans if matter([span], others)]:
            return deciding
    return spans if spans and matter(spans, others) else []


def _occurrences(answer: str, words: Sequence[str]) -> list[TextRange]:
    def pattern(word: str) -> str:
        ending = "" if len(word) >= STEM else rf"(?:(?<!{CASED})|(?!{CASED}))"
        return "[-_ ]".join(map(re.escape, word.strip().split("_"))) + ending

    any_word = "|".join(map(pattern, sorted(words, key=len, reverse=True)))
    matches = re.finditer(rf"(?:(?<!{CASED})|(?!{CASED}))(?:{any_word})", answer, re.IGNORECASE)
    return [match.span() for match in islice(matches, MAX_MENTIONS)]


def _replaced(answer: str, spans: Sequence[TextRange], other: str) -> str:
    for start, end in reversed(spans):
        word = answer[start:end]
        cased = other.upper() if word.isupper() else other.capitalize() if word.istitle() else other
        answer = answer[:start] + cased + answer[end:]
    return answer
