"""promptfoo results, as one flat record for each test, prompt and provider."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from requal.readers.cells import as_text
from requal.readers.flatten import add_grade, flattened, if_conversation
from requal.readers.records import JsonRecord, Records
from requal.readers.transcripts import question_and_answer, read_messages
from requal.scale import FAIL, PASS

_ITEM_FIELDS = ("id", "system", "input", "output", "messages")
_RUN_ERROR = 2
# For logs that lack the graderError flag.
_GRADER_FAILURES = ("Could not extract JSON", "llm-rubric produced malformed", "API error", "API call error")


def is_result(record: Any) -> bool:
    return type(record) is dict and record.keys() >= {"testIdx", "promptIdx", "prompt", "provider"}


def from_results(results: Callable[[], Iterator[tuple[int, JsonRecord]]], path: Path) -> Records:
    return Records(partial(flattened, results, _flat, "promptfoo", path), {field: field for field in _ITEM_FIELDS})


def _flat(result: JsonRecord) -> JsonRecord:
    provider = result["provider"].get("label") or result["provider"]["id"]
    prompt = _prompt_name(result)
    output = as_text((result.get("response") or {}).get("output"))
    asked = _asked(result["prompt"].get("raw") or "")
    case = result.get("testCase") or {}
    record = {
        "id": result["testIdx"],
        "system": f"{provider} / {prompt}",
        "provider": provider,
        "prompt": prompt,
        "description": case.get("description"),
        "input": question_and_answer(asked)[0],
        "output": output,
        "messages": if_conversation([*asked, {"role": "assistant", "content": output or ""}]),
        "vars": result.get("vars"),
        "metadata": case.get("metadata"),
        "error": result.get("error") if result.get("failureReason") == _RUN_ERROR else None,
    }
    # The members of an assertion set are listed here too, so the set itself is passed over.
    for component in (result.get("gradingResult") or {}).get("componentResults") or ():
        if (component.get("assertion") or {}).get("type") == "llm-rubric":
            _add_rubric(record, component)
    return record


def _prompt_name(result: JsonRecord) -> str:
    """Its label, unless that is the whole template."""
    label: str = result["prompt"].get("label") or ""
    is_name = 0 < len(label) <= 60 and "\n" not in label
    return label if is_name else f"prompt {str(result.get('promptId') or result['promptIdx'])[:8]}"


def _asked(prompt: str) -> list[dict[str, Any]]:
    try:
        return read_messages(prompt)
    except ValueError:
        return [{"role": "user", "content": prompt}]


def _add_rubric(record: JsonRecord, component: JsonRecord) -> None:
    assertion, passed, reason = component["assertion"], component.get("pass"), component.get("reason") or ""
    failed = (component.get("metadata") or {}).get("graderError") or reason.startswith(_GRADER_FAILURES)
    verdict = None if failed or type(passed) is not bool else PASS if passed else FAIL
    score = component.get("score") if verdict else None
    name = assertion.get("metric") or "llm-rubric"
    add_grade(record, name, verdict, score=score, reason=reason, rubric=assertion.get("value"))
