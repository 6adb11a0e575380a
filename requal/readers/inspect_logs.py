"""Inspect AI logs, as one flat record for each sample and epoch."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from requal.errors import InputError, quoted
from requal.readers.archives import open_zip, unpack
from requal.readers.cells import as_text
from requal.readers.flatten import add_grade, flattened, if_conversation
from requal.readers.json_text import JsonError, parse_json
from requal.readers.records import JsonRecord, Records
from requal.readers.transcripts import normalise, question_and_answer
from requal.scale import FAIL, PASS
from requal.wording import counted

_ITEM_FIELDS = ("id", "epoch", "system", "input", "output", "reference", "messages", "time")
_LETTERS = {"C": (PASS, 1), "I": (FAIL, 0), "N": (FAIL, 0), "P": ("partial", 0.5)}
_NOT_A_VERDICT = ("grader_failed", "scoring_failed", "zeroed")
# Inspect may give the tag attributes. A thought that is never closed was cut off, and left no answer.
_OPENING_THOUGHTS = re.compile(r"\A(?:\s*<think(?:\s[^>]*)?>.*?(?:</think>|\Z))+\s*", re.DOTALL)
_SAMPLE = re.compile(r"samples/(.+)_epoch_(\d+)(?:/sample)?\.json")


def is_log(document: Any) -> bool:
    return type(document) is dict and "status" in document and type(document.get("eval")) is dict


def from_document(log: JsonRecord, path: Path) -> Records:
    samples = log.get("samples")
    if not samples or type(samples) is not list:
        raise _no_samples(path)
    return _records(lambda: enumerate(samples, 1), log, path)


def open_eval(path: Path) -> Records:
    with open_zip(path) as archive:
        names = set(archive.namelist())
        header = next((name for name in ("header.json", "_journal/start.json") if name in names), None)
        if header is None:
            raise InputError("this is not an Inspect log: it has no header.", "Check the path.", file=path)
        if not any(map(_SAMPLE.fullmatch, names)):
            raise _no_samples(path)
        return _records(partial(_samples, path), _member(archive, header, path), path)


def _records(samples: Callable[[], Iterator[tuple[int, JsonRecord]]], log: JsonRecord, path: Path) -> Records:
    numbered = partial(_standing, partial(flattened, samples, partial(_flat, log), "Inspect", path), path)
    return Records(numbered, {field: field for field in _ITEM_FIELDS})


def _standing(records: Callable[[], Iterator[tuple[int, JsonRecord]]], path: Path) -> Iterator[tuple[int, JsonRecord]]:
    n_struck, row = 0, 0
    for row, record in records():
        if record:
            yield row, record
        else:
            n_struck += 1
    if n_struck == row:
        cause = "every sample of this Inspect log is excluded or invalidated."
        raise InputError(cause, "Use the log of the eval that was run again.", file=path)
    if n_struck:
        _warn_of_struck(path, n_struck, row)


@cache  # a log is read several times
def _warn_of_struck(path: Path, n_struck: int, n_samples: int) -> None:
    told = "%s: left out %d of %s, which the log marks as excluded or invalidated."
    logging.getLogger("requal").warning(told, path.name, n_struck, counted(n_samples, "sample"))


def _no_samples(path: Path) -> InputError:
    return InputError("this Inspect log holds no samples.", "Run the eval without --no-log-samples.", file=path)


def _member(archive: ZipFile, name: str, path: Path) -> Any:
    try:
        return parse_json(unpack(archive, name))
    except JsonError as error:
        raise InputError(f"in {quoted(name)}, {error}.", "Copy the log again.", file=path) from None


def _samples(path: Path) -> Iterator[tuple[int, JsonRecord]]:
    """In the order that Inspect shows them, not the order in which they finished."""
    with open_zip(path) as archive:
        folders: dict[str, set[str]] = {}
        members = {}
        for name in archive.namelist():
            folders.setdefault(name.rpartition("/")[0], set()).add(name)
            if match := _SAMPLE.fullmatch(name):
                members[int(match[2]), match[1].zfill(20) if match[1].isdigit() else match[1], match[1]] = name
        for row, (_, name) in enumerate(sorted(members.items()), 1):
            sample = _member(archive, name, path)
            if name.endswith("/sample.json"):
                try:
                    sample |= _chunks(archive, name.removesuffix("/sample.json"), sample, folders, path)
                except (KeyError, TypeError, ValueError):
                    cause = "this chunked sample has a layout that cannot be read."
                    raise InputError(cause, "Use the log as it was before chunking.", file=path, row=row) from None
            yield row, sample


def _chunks(archive: ZipFile, folder: str, shell: JsonRecord, folders: dict[str, set[str]], path: Path) -> JsonRecord:
    """The parts that the chunked layout keeps beside a sample, in files named by the index of their first element."""

    def sequence(kind: str) -> list[Any]:
        names = sorted(folders.get(f"{folder}/{kind}", ()), key=lambda name: int(Path(name).stem))
        return [element for name in names for element in _member(archive, name, path)]

    pool, metadata = sequence("messages"), f"{folder}/metadata.json"
    return {
        "messages": [message for start, end in shell["message_refs"] for message in pool[start:end]],
        "attachments": {str(index): text for index, text in enumerate(sequence("attachments"))},
        "metadata": _member(archive, metadata, path) if metadata in folders[folder] else {},
    }


def _flat(log: JsonRecord, sample: JsonRecord) -> JsonRecord:
    """Empty for a sample that someone struck from the eval."""
    reasons = [score.get("reason") for score in (sample.get("scores") or {}).values()]
    if sample.get("invalidation") or "excluded" in reasons:
        return {}
    kept = {key: sample.get(key) for key in ("input", "target", "messages", "output", "scores", "metadata")}
    kept = _attached(kept, sample.get("attachments") or {})
    question, output = kept["input"], kept["output"] or {}
    replies = normalise([choice["message"] for choice in (output.get("choices") or [])[:1]])
    record = {
        "id": sample["id"],
        "epoch": sample.get("epoch", 1),
        "system": log["eval"].get("model"),
        "task": log["eval"].get("task"),
        "time": sample.get("started_at") or log["eval"].get("created"),
        "input": question_and_answer(normalise(question))[0] if type(question) is list else question,
        "output": _OPENING_THOUGHTS.sub("", output.get("completion") or question_and_answer(replies)[1] or ""),
        "reference": kept["target"] or None,
        "choices": sample.get("choices"),
        "messages": if_conversation(normalise(kept["messages"] or [])),
        "metadata": kept["metadata"],
        "error": (sample.get("error") or {}).get("message"),
    }
    for scorer, score in (kept["scores"] or {}).items():
        _add_score(record, scorer, score)
    return record


def _attached(value: Any, attachments: dict[str, str]) -> Any:
    if type(value) is str and value.startswith("attachment://"):
        return attachments.get(value.removeprefix("attachment://"), value)
    if type(value) is list:
        return [_attached(inner, attachments) for inner in value]
    if type(value) is dict:
        return {key: _attached(inner, attachments) for key, inner in value.items()}
    return value


def _add_score(record: JsonRecord, scorer: str, score: JsonRecord) -> None:
    # A score that someone corrected keeps the scorer's own first. The correction is not to the scorer's credit.
    score = (score.get("history") or [score])[0]
    explanation = score.get("explanation")
    # Older logs record a grader's failure as incorrect, and only the explanation tells.
    failed = score.get("reason") in _NOT_A_VERDICT or (explanation or "").startswith("Grade not found")
    was_added = bool(score.get("provenance"))  # by a person, where the scorer gave none
    value = score.get("value")
    parts = {f"{scorer}.{key}": part for key, part in value.items()} if type(value) is dict else {scorer: value}
    for name, part in parts.items():
        verdict, number = (None, None) if failed or was_added else _verdict(part)
        add_grade(record, name, verdict, score=number, reason=explanation)


def _verdict(value: Any) -> tuple[str | None, float | None]:
    """A number stays a number: 1 may be a pass, or the worst of five levels."""
    if type(value) is bool:
        return _LETTERS["C" if value else "I"]
    if type(value) is str and value in _LETTERS:
        return _LETTERS[value]
    return as_text(value), value if type(value) in (int, float) else None
