"""The scores attached to an item, as columns such as `llm.correct` and `human.correct`."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from requal.readers.cells import as_text
from requal.readers.traces.spans import AttachedScore, ScoreOrigin
from requal.scale import ABSTAIN, ERROR, FAIL, PASS, Scale, normal

ORIGINS: tuple[ScoreOrigin, ...] = get_args(ScoreOrigin)
FEEDBACK = "__feedback__"
"""The column that lists, as JSON, each person's `Feedback` on the item."""
NUMBER, REASON = "_score", "_reason"
_POINTWISE = Scale.of("pointwise")


class Feedback(NamedTuple):
    """One author's last word under one name."""

    column: str
    author: str | None
    value: str
    reason: str | None
    is_beside_verdict: bool
    """Whether a machine's verdict on the item was there to be seen, or may have been."""
    is_correction: bool


def score_columns(attached: Sequence[AttachedScore]) -> dict[str, Any]:
    exported = {score.name for score in attached if not score.is_summary}
    scores = [score for score in attached if not (score.is_summary and score.name in exported)]
    groups: defaultdict[tuple[ScoreOrigin, str], list[AttachedScore]] = defaultdict(list)
    for score in sorted(scores, key=lambda score: score.time or 0):
        groups[score.origin, str(score.name).strip()].append(score)
    columns: dict[str, Any] = {}
    feedback: list[Feedback] = []
    for (origin, name), group in groups.items():
        column = f"{origin}.{name}"
        given = [score for score in group if score.value is not None]
        # A verdict counts as the judge first gave it, and a person's answer as they last did.
        standing = (given or group)[-1 if origin in ("human", "expected") else 0]
        columns[column] = ERROR if not given and origin in ("llm", "code") else standing.value
        details = {NUMBER: standing.number, REASON: standing.reason}
        columns |= {column + end: detail for end, detail in details.items() if detail is not None}
        if origin in ("human", "unknown"):
            answers = list(_feedback(column, given, scores))
            feedback += answers
            if origin == "human" and len(answers) > 1:
                columns[column] = _majority([answer.value for answer in answers])
    return columns | ({FEEDBACK: json.dumps(feedback, default=str)} if feedback else {})


def _feedback(column: str, given: list[AttachedScore], scores: list[AttachedScore]) -> Iterator[Feedback]:
    for score in {score.author: score for score in given}.values():
        seen = [other for other in scores if _could_be_seen(other, score)]
        contradicts = any(
            other.name == score.name and other.value is not None and _side(other.value) != _side(score.value)
            for other in seen
        )
        author, value = as_text(score.author), as_text(score.value) or ""
        is_beside = bool(seen) or score.is_correction
        yield Feedback(column, author, value, as_text(score.reason), is_beside, score.is_correction or contradicts)


def _could_be_seen(verdict: AttachedScore, feedback: AttachedScore) -> bool:
    is_own = (verdict.origin, verdict.name) == (feedback.origin, feedback.name)
    is_later = verdict.time is not None and feedback.time is not None and verdict.time > feedback.time
    return verdict.origin not in ("human", "expected") and not is_own and not is_later


def _side(value: Any) -> str:
    return _meaning(as_text(value) or "")


@lru_cache(maxsize=1024)
def _meaning(word: str) -> str:
    """The same for two ways to say one thing, such as `yes`, `true` and 0.9."""
    if word.startswith("0.") and word[2:].isdigit():
        return PASS if float(word) >= 0.5 else FAIL
    return _POINTWISE.read(word) or normal(word)


def _majority(values: list[str]) -> str:
    meaning, count = Counter(map(_meaning, values)).most_common(1)[0]
    return next(value for value in values if _meaning(value) == meaning) if 2 * count > len(values) else ABSTAIN
