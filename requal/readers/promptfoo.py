"""promptfoo results, as one flat record for each test, prompt and provider."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any

from requal.readers.cells import as_text
from requal.readers.flatten import add_grade, flattened, if_conversation
from requal.readers.promptfoo_assertions import RUBRIC, AssertionKey, AssertionOutcome, outcomes_of
from requal.readers.promptfoo_table import placed_results
from requal.readers.records import JsonRecord, Records
from requal.readers.transcripts import question_and_answer, read_messages
from requal.scale import NOT_ASKED

_ITEM_FIELDS = ("id", "system", "input", "output", "messages")
_FIELDS = (*_ITEM_FIELDS, "provider", "prompt", "description", "vars", "metadata", "error")
_DETAILS = ("score", "reason", "rubric")
_RUN_ERROR = 2

Results = Callable[[], Iterator[tuple[int, JsonRecord]]]


def is_result(record: Any) -> bool:
    return type(record) is dict and record.keys() >= {"testIdx", "promptIdx", "prompt", "provider"}


def is_old_summary(document: Any) -> bool:
    """Before 0.92, a result did not name its test. Only the table beside the results did."""
    match document:
        case {"results": {"results": [{"prompt": _, "provider": _} as first, *_], "table": {"body": list()}}}:
            return not is_result(first)
    return False


def from_results(results: Results, path: Path) -> Records:
    """The names of columns and systems depend on all the results, so these are read twice."""
    survey = cache(partial(_survey, results, path))
    return Records(
        lambda: flattened(results, partial(_flat, survey()), "promptfoo", path),
        {field: field for field in _ITEM_FIELDS},
    )


def from_old_summary(document: JsonRecord, path: Path) -> Records:
    return from_results(partial(placed_results, document["results"], path), path)


@dataclass(frozen=True)
class _Survey:
    """What only the whole log can tell."""

    columns: dict[AssertionKey, str]
    suffixes: dict[int, str]
    """By promptIdx, for providers that differ only in their settings and have no label."""
    replying: set[tuple[str, str]]
    """Each kind of assertion and grader whose replies leave a trace."""

    @cached_property
    def unasked(self) -> JsonRecord:
        unasked = AssertionOutcome(NOT_ASKED, NOT_ASKED)
        return dict(cell for column in self.columns.values() for cell in _cells(column, unasked).items())

    def grades(self, result: JsonRecord) -> JsonRecord:
        # An error elsewhere than in the response may be the grader's own.
        if (result.get("response") or {}).get("error") and not result.get("gradingResult"):
            return self.unasked
        grades = dict(self.unasked) if result.get("testCase") else dict.fromkeys(self.unasked)
        for question, said in outcomes_of(result).items():
            # Older versions log a failed call as a fail, with whatever the provider said as the reason.
            is_silent = said.score == 0 and not said.shows_reply and (question.kind, question.grader) in self.replying
            grades |= _cells(self.columns[question], replace(said, verdict=None, score=None) if is_silent else said)
        return grades


def _cells(column: str, said: AssertionOutcome) -> JsonRecord:
    return {column: said.verdict} | {f"{column}_{detail}": getattr(said, detail) for detail in _DETAILS}


def _survey(results: Results, path: Path) -> _Survey:
    outlines = [outline for _, outline in flattened(results, _outline, "promptfoo", path)]
    outlines.sort(key=lambda outline: outline["place"])
    suffixes, seen = {}, Counter[tuple[int, object]]()
    for (test, prompt), system in dict.fromkeys((outline["place"], outline["system"]) for outline in outlines):
        seen[test, system] += 1
        if seen[test, system] > 1:
            suffixes[prompt] = f" #{seen[test, system]}"
    columns = _columns([outline["questions"] for outline in outlines])
    return _Survey(columns, suffixes, set().union(*(outline["replying"] for outline in outlines)))


def _outline(result: JsonRecord) -> JsonRecord:
    outcomes = outcomes_of(result)
    return {
        "place": (int(result["testIdx"]), int(result["promptIdx"])),
        "system": (_provider(result), _prompt_name(result)),
        "questions": tuple(outcomes),
        "replying": {(question.kind, question.grader) for question, said in outcomes.items() if said.shows_reply},
    }


def _columns(tests: list[tuple[AssertionKey, ...]]) -> dict[AssertionKey, str]:
    """An assertion has the same column in every test, and shares it with none that it meets in a test."""
    met: dict[AssertionKey, set[AssertionKey]] = defaultdict(set)
    for questions in dict.fromkeys(tests):
        for question in questions:
            met[question].update(questions)
    places: dict[AssertionKey, tuple[str, int]] = {}
    for question in sorted(met, key=lambda question: question.kind != RUBRIC):
        taken = {places.get(other) for other in met[question]}
        places[question] = next((question.name, n) for n in count(1) if (question.name, n) not in taken)
    header, names = dict.fromkeys(_FIELDS), {}
    for place in dict.fromkeys(places.values()):
        add_grade(header, place[0], None, **dict.fromkeys(_DETAILS))
        names[place] = list(header)[-1 - len(_DETAILS)]
    return {question: names[place] for question, place in places.items()}


def _flat(survey: _Survey, result: JsonRecord) -> JsonRecord:
    provider, prompt = _provider(result) + survey.suffixes.get(result["promptIdx"], ""), _prompt_name(result)
    output = as_text((result.get("response") or {}).get("output"))
    asked = _asked(result["prompt"].get("raw") or "")
    case = result.get("testCase") or {}
    broke = result["failureReason"] == _RUN_ERROR if "failureReason" in result else not result.get("gradingResult")
    return {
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
        "error": result.get("error") if broke else None,
    } | survey.grades(result)


def _provider(result: JsonRecord) -> str:
    return str(result["provider"].get("label") or result["provider"]["id"])


def _prompt_name(result: JsonRecord) -> str:
    """Its label, unless that is the whole template."""
    label: str = result["prompt"].get("label") or result["prompt"].get("display") or ""
    is_name = 0 < len(label) <= 60 and "\n" not in label
    return label if is_name else f"prompt {str(result.get('promptId') or result['promptIdx'])[:8]}"


def _asked(prompt: str) -> list[dict[str, Any]]:
    try:
        return read_messages(prompt)
    except ValueError:
        return [{"role": "user", "content": prompt}]
