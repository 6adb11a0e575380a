"""JSON and JSONL files, told apart by what they hold."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from requal.errors import InputError, quoted
from requal.readers import inspect_logs, promptfoo
from requal.readers.gzip_files import LINE_SUFFIXES, format_suffix, unpacked
from requal.readers.json_lines import line_parts, numbered_lines
from requal.readers.json_text import JsonError, parse_json
from requal.readers.limits import DOCUMENT_BYTES
from requal.readers.records import JsonRecord, Records, not_an_object
from requal.readers.text_files import lines, open_text


def open_json(path: Path, encoding: str) -> Records:
    if is_one_record_a_line(path, encoding):
        numbered = partial(numbered_lines, path, encoding)
        if promptfoo.is_result(next(numbered())[1]):
            return promptfoo.from_results(numbered, path)
        return Records(numbered, parts=partial(line_parts, path, encoding))
    document = _document(path, encoding)
    if inspect_logs.is_log(document):
        return inspect_logs.from_document(document, path)
    if promptfoo.is_old_summary(document):
        return promptfoo.from_old_summary(document, path)
    array = _array(document, path)
    numbered = partial(_elements, array, path)
    return promptfoo.from_results(numbered, path) if array and promptfoo.is_result(array[0]) else Records(numbered)


def is_one_record_a_line(path: Path, encoding: str) -> bool:
    with open_text(path, encoding) as file:
        start = file.read(10_000).lstrip()
    if not start.startswith("{") or start.splitlines()[0].strip() == "{":
        return False
    if format_suffix(path) in LINE_SUFFIXES:
        return True
    with open_text(path, encoding) as file:
        filled = (line.strip() for line in lines(file, path) if not line.isspace())
        return next(filled).endswith("}") and next(filled, "").startswith("{")


def _document(path: Path, encoding: str) -> Any:
    if unpacked(path).stat().st_size > DOCUMENT_BYTES:
        cause = f"a JSON file may have at most {DOCUMENT_BYTES:,} bytes."
        raise InputError(cause, "Save it as JSONL, one record a line, which has no such limit.", file=path)
    with open_text(path, encoding) as file:
        text = file.read()
    try:
        return parse_json(text) if text.strip() else []
    except JsonError as error:
        raise InputError(f"{error}.", "Mend it, or export it again.", file=path, line=error.line) from None


def _array(document: Any, path: Path) -> list[Any]:
    if type(document) is list:
        return document
    arrays = dict(_arrays(document))
    results = arrays.get("results.results")
    if results and promptfoo.is_result(results[0]):
        return results
    if len(arrays) == 1:
        return arrays.popitem()[1]
    if arrays:
        cause = f"there are several arrays of records: {', '.join(map(quoted, list(arrays)[:5]))}."
        raise InputError(cause, "Save the one to read in a file of its own.", file=path)
    fix = 'Save an array with one object for each row. In pandas that is to_json(orient="records").'
    raise InputError("there is no array of records.", fix, file=path)


def _arrays(value: Any, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, inner in value.items() if type(value) is dict else ():
        if type(inner) is list and inner and type(inner[0]) is dict:
            yield prefix + key, inner
        yield from _arrays(inner, f"{prefix}{key}.")


def _elements(array: list[Any], path: Path) -> Iterator[tuple[int, JsonRecord]]:
    for row, record in enumerate(array, 1):
        if type(record) is dict:
            yield row, record
        elif record is not None:
            raise not_an_object(path, row)
