"""Older promptfoo logs, whose results come in the order that they finished and are placed only by a table."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from requal.errors import InputError
from requal.readers.records import JsonRecord


def placed_results(summary: JsonRecord, path: Path) -> Iterator[tuple[int, JsonRecord]]:
    """The results as newer versions write them, in the table's order."""
    try:
        by_prompt = defaultdict(list)
        for row, result in enumerate(summary["results"], 1):
            by_prompt[result["prompt"]["raw"]].append((row, result))
        for test, line in enumerate(summary["table"]["body"]):
            for column, cell in enumerate(line["outputs"]):
                if cell:
                    candidates = by_prompt[cell["prompt"]]
                    fitting = [i for i, (_, result) in enumerate(candidates) if _fills(result, cell)]
                    row, result = candidates.pop(max(fitting, key=lambda i: len(_text(candidates[i][1]))))
                    yield row, result | {"testIdx": test, "promptIdx": column, "testCase": line.get("test")}
    except (AttributeError, LookupError, TypeError, ValueError):
        cause = "the table and the results of this promptfoo log do not agree."
        raise InputError(cause, "Export the log from promptfoo again.", file=path) from None


def _fills(result: JsonRecord, cell: JsonRecord) -> bool:
    """A cell's text is the output, after the reason if it failed."""
    return (
        cell.get("provider") in (None, result["provider"]["id"], result["provider"].get("label"))
        and cell.get("gradingResult") == result.get("gradingResult")
        and cell["text"].endswith(_text(result))
    )


def _text(result: JsonRecord) -> str:
    output = (result.get("response") or {}).get("output")
    return output if type(output) is str else ""
