"""Telling a rule from an answer key. Guidance that quotes an item mends that item and no other."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from requal.content import Content
from requal.judges.parsing.quotes import CASED

RUN = 8
"""So many words in a row are a quotation."""
COMMON = 3
"""Words or answers that stand in so many clusters are a habit of the product's, which a rule may name."""
_WORD = re.compile(rf"{CASED}+|[^\W_]")
_PLAIN_ANSWERS = "a an i it yes no not none true false null unknown pass fail correct wrong"
_POINTERS = ("item", "id", "case", "example", "question", "row")


def _words(text: str) -> str:
    """With a space at each end, so that one holds another only as whole words."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "


class Quotations:
    def __init__(self, items: Iterable[tuple[int, Content]], ids: Iterable[str], rubric: str) -> None:
        """`items` come with their clusters. An answer that the rubric itself holds is not an item's own."""
        self._texts: dict[int, list[str]] = defaultdict(list)
        answers: dict[str, set[int]] = defaultdict(set)
        wholes = set()
        for cluster, content in items:
            own = list(map(_words, (content.output, content.output_b or "", *content.references)))
            self._texts[cluster] += (*own, _words(content.input), _words(content.context or ""))
            wholes.add(_words(content.input))
            for text in own:
                answers[text].add(cluster)
        wholes |= {text for text, clusters in answers.items() if len(clusters) < COMMON}
        allowed = _words(f"{rubric} {_PLAIN_ANSWERS}")
        self._forbidden = {text for text in wholes if text.strip() and text not in allowed}
        for name in filter(str.strip, map(_words, ids)):
            # "Over 3 sentences" does not name the item 3.
            is_small_number = name.strip().isdecimal() and len(name.strip()) <= 2
            self._forbidden |= {f" {word}{name}" for word in _POINTERS} if is_small_number else {name}

    def without(self, rules: Sequence[str]) -> list[str]:
        return [rule for rule in rules if not self._quotes(_words(rule.replace("#", " item ")))]

    def _quotes(self, rule: str) -> bool:
        words = rule.split()
        runs = (f" {' '.join(words[start : start + RUN])} " for start in range(len(words) - RUN + 1))
        return any(text in rule for text in self._forbidden) or any(
            0 < sum(any(run in text for text in texts) for texts in self._texts.values()) < COMMON for run in runs
        )
