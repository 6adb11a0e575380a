"""promptfoo's model-graded assertions: which a test has, and what the grader said to each."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from requal.readers.cells import as_text
from requal.readers.records import JsonRecord
from requal.scale import ABSTAIN, FAIL, PASS

RUBRIC = "llm-rubric"
_MEASURED = ("answer-relevance", "context-faithfulness", "context-recall", "context-relevance")
_MODEL_GRADED = re.compile(
    rf"(?:not-)?({'|'.join(_MEASURED)}|(?:llm|agent|search)-rubric|(?:model-graded-)?factuality|model-graded-closedqa"
    r"|g-eval|conversation-relevance|trajectory:goal-success|classifier|moderation|pi|promptfoo:redteam:.+)"
)
# A failed grader is logged as a fail at score 0, and not every version or assertion sets `graderError`.
_REASONS_OF_A_VERDICT = {
    **dict.fromkeys(_MEASURED, r"[A-Z][a-z ]+ -?\d\.\d\d is "),
    "model-graded-closedqa": r"The submission (meets|does not meet)",
    "classifier": r"Classification |Maximum classification",
}
_REASONS_OF_A_FAILURE = re.compile(
    r"Could not (extract JSON|perform remote grading)|[\w-]+ produced malformed|No output$|Error parsing output"
    r"|(Moderation )?API (call |response )?error|Factuality checker output did not|Invalid category value"
    r"|LLM-proposed evaluation|LLM does not propose|Search rubric evaluation failed"
)
_DEFAULT_THRESHOLDS = {"g-eval": 0.7}
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


class AssertionKey(NamedTuple):
    """What makes an assertion the same one in another test."""

    name: str
    kind: str
    grader: str
    wording: str
    repeat: int


@dataclass(frozen=True)
class AssertionOutcome:
    verdict: str | None
    """None if the grader failed, or left no result."""
    score: object = None
    reason: str | None = None
    rubric: object = None
    shows_reply: bool = False
    """Whether the log has a trace of the grader's reply, such as its tokens."""


def outcomes_of(result: JsonRecord) -> dict[AssertionKey, AssertionOutcome]:
    """One for each model-graded assertion of the test, in its order, whether or not a result came back."""
    declared = list(_declared((result.get("testCase") or {}).get("assert") or ()))
    returned = list(_returned((result.get("gradingResult") or {}).get("componentResults") or []))
    outcomes, seen = {}, Counter[tuple[str, str, str, str]]()
    for assertion, component in _paired(declared, returned):
        grader, wording = (json.dumps(assertion.get(part), sort_keys=True) for part in ("provider", "value"))
        key = (_name(assertion, result.get("vars") or {}), assertion["type"], grader, wording)
        seen[key] += 1
        outcomes[AssertionKey(*key, seen[key])] = _outcome(assertion, component)
    return outcomes


def _is_model_graded(assertion: JsonRecord | None) -> bool:
    return bool(assertion and _MODEL_GRADED.fullmatch(assertion.get("type") or ""))


def _declared(assertions: Any) -> Iterator[JsonRecord]:
    for assertion in assertions:
        if assertion.get("type") == "assert-set":
            yield from _declared(assertion.get("assert") or ())
        elif _is_model_graded(assertion):
            yield assertion


def _returned(components: list[Any]) -> Iterator[JsonRecord]:
    """The members of a set are inside it, and in most versions they follow it once more."""
    repeated: list[Any] = []
    for component in filter(None, components):
        if repeated and component | {"assertion": None} == repeated[0] | {"assertion": None}:
            repeated.pop(0)
            continue
        repeated = list(filter(None, component.get("componentResults") or ()))
        if _is_model_graded(component.get("assertion")):
            yield component
        else:
            yield from _returned(repeated)


def _paired(declared: list[JsonRecord], returned: list[JsonRecord]) -> list[tuple[JsonRecord, JsonRecord | None]]:
    """Never by position, as results can be missing or out of order. A grader may also rewrite the value."""
    left, matches = list(returned), {}
    for keys in (("type", "metric", "value", "provider"), ("type", "metric", "value"), ("type", "metric")):
        for i, assertion in enumerate(declared):
            fitting = (c for c in left if all(c["assertion"].get(key) == assertion.get(key) for key in keys))
            if i not in matches and (component := next(fitting, None)):
                matches[i] = left.pop(left.index(component))
    return [(assertion, matches.get(i)) for i, assertion in enumerate(declared)] + [(c["assertion"], c) for c in left]


def _name(assertion: JsonRecord, variables: Mapping[str, Any]) -> str:
    metric = _VARIABLE.sub(lambda match: as_text(variables.get(match[1])) or "", assertion.get("metric") or "")
    return metric or str(assertion["type"])


def _outcome(assertion: JsonRecord, component: JsonRecord | None) -> AssertionOutcome:
    if component is None:
        return AssertionOutcome(None, rubric=assertion.get("value"))
    score, reason, rubric = component.get("score"), as_text(component.get("reason")), assertion.get("value")
    if _grader_failed(component, reason or ""):
        return AssertionOutcome(None, None, reason, rubric)
    verdict: str | None = PASS if component["pass"] else FAIL
    if assertion.get("weight") == 0 and verdict == PASS:
        verdict = _verdict_by_score(assertion, score)
    if verdict == ABSTAIN:
        reason = f"[With weight 0 and no threshold, promptfoo logs only the score.] {reason or ''}"
    return AssertionOutcome(verdict, score, reason, rubric, _shows_reply(component))


def _shows_reply(component: JsonRecord) -> bool:
    tokens, metadata = component.get("tokensUsed") or {}, component.get("metadata") or {}
    traces = (
        tokens.get("total"),
        tokens.get("cached"),
        *map(metadata.get, ("renderedGradingPrompt", "cachedResponse")),
    )
    return any(traces)


def _grader_failed(component: JsonRecord, reason: str) -> bool:
    metadata = component.get("metadata") or {}
    if metadata.get("graderError") or metadata.get("gradingError") or type(component.get("pass")) is not bool:
        return True
    usual = _REASONS_OF_A_VERDICT.get(component["assertion"]["type"].removeprefix("not-"))
    is_unusual = not re.match(usual, reason) if usual else _REASONS_OF_A_FAILURE.match(reason)
    return bool(is_unusual) and (not component.get("score") or component["assertion"]["type"].startswith("not-"))


def _verdict_by_score(assertion: JsonRecord, score: Any) -> str | None:
    """`weight: 0` overwrites the verdict with a pass. A negated assertion has its score turned round."""
    if type(score) not in (int, float):
        return None
    kind = assertion["type"].removeprefix("not-")
    threshold = assertion.get("threshold", _DEFAULT_THRESHOLDS.get(kind))
    if score == 0:
        return FAIL
    if threshold is None:
        return PASS if score == 1 else ABSTAIN
    passed = score >= float(threshold) if kind == assertion["type"] else round(1 - score, 9) < float(threshold)
    return PASS if passed else FAIL
