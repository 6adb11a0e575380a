"""The scores attached to an item, as columns such as `llm.correct` and `human.correct`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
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
    number: str | None
    reason: str | None
    is_beside_verdict: bool
    """Whether a machine's verdict on the item was there to be seen, or may have been."""
    is_correction: bool


def origin_of(column: str) -> ScoreOrigin | None:
    """None for a column that holds no score."""
    return next((origin for origin in ORIGINS if column.strip().casefold().startswith(f"{origin}.")), None)


def score_columns(attached: Sequence[AttachedScore]) -> dict[str, Any]:
    exported = {score.name for score in attached if not score.is_summary}
    scores = [score for score in attached if not (score.is_summary and score.name in exported)]
    scores.sort(key=lambda score: score.time or 0)
    groups: defaultdict[str, list[AttachedScore]] = defaultdict(list)
    for score in scores:
        groups[f"{score.origin}.{score.name}".strip()].append(score)
    columns: dict[str, Any] = {}
    feedback: list[Feedback] = []
    for column, group in groups.items():
        origin, given = group[0].origin, [score for score in group if score.value is not None]
        # A verdict counts as the judge first gave it, and a person's answer as they last did.
        standing = (given or group)[-1 if origin in ("human", "expected") else 0]
        columns[column] = ERROR if not given and origin in ("llm", "code") else standing.value
        if standing.number is not None:
            columns[column + NUMBER] = standing.number
        if standing.reason is not None:
            columns[column + REASON] = standing.reason
        if origin in ("human", "unknown"):
            answers = [_feedback(column, score, scores) for score in {s.author: s for s in given}.values()]
            feedback += answers
            if origin == "human" and len(answers) > 1:
                columns[column] = _majority([answer.value for answer in answers])
    if feedback:
        columns[FEEDBACK] = feedback
    return columns


def _feedback(column: str, score: AttachedScore, scores: list[AttachedScore]) -> Feedback:
    is_beside = is_correction = score.is_correction
    for other in scores:
        if _could_be_seen(other, score):
            is_beside = True
            is_correction = is_correction or _contradicts(score, other)
    value, number = as_text(score.value) or "", as_text(score.number)
    return Feedback(column, as_text(score.author), value, number, as_text(score.reason), is_beside, is_correction)


def _contradicts(feedback: AttachedScore, verdict: AttachedScore) -> bool:
    differs = verdict.name == feedback.name and verdict.value is not None and verdict.value != feedback.value
    return differs and _sides(verdict).isdisjoint(_sides(feedback))


def _could_be_seen(verdict: AttachedScore, feedback: AttachedScore) -> bool:
    if verdict.origin in ("human", "expected") or (verdict.origin, verdict.name) == (feedback.origin, feedback.name):
        return False
    return verdict.time is None or feedback.time is None or verdict.time <= feedback.time


def _sides(score: AttachedScore) -> set[str]:
    return {_meaning(as_text(value) or "") for value in (score.value, score.number) if value is not None}


@lru_cache(maxsize=1024)
def _meaning(word: str) -> str:
    """The same for two ways to say one thing, such as `yes`, `true` and 0.9."""
    if word.startswith("0.") and word[2:].isdigit():
        return PASS if float(word) >= 0.5 else FAIL
    return _POINTWISE.read(word) or normal(word)


def _majority(values: list[str]) -> str:
    meaning, count = Counter(map(_meaning, values)).most_common(1)[0]
    return next(value for value in values if _meaning(value) == meaning) if 2 * count > len(values) else ABSTAIN
