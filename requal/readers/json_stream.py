"""JSON of any size and layout, a record at a time."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TextIO

from requal.errors import InputError
from requal.readers.json_text import cause_of, ends_too_soon
from requal.readers.limits import LINE_LENGTH, NESTING
from requal.readers.text_files import open_text

WINDOW = 1 << 21
_SPACE = re.compile(r"\s*")
_decode = json.JSONDecoder().raw_decode


def streamed(path: Path, encoding: str, lists: Collection[str]) -> Iterator[Any]:
    """Each value in the file, and each element of those that are arrays.

    A long object is cut up where one of its keys is among `lists`: it is given once for each element there, with
    that element alone and the keys before it.
    """
    with open_text(path, encoding) as file:
        cursor = _Cursor(file, path, lists)
        try:
            while opening := cursor.peek():
                yield from cursor.elements() if opening == "[" else cursor.pieces()
        except RecursionError:
            raise cursor.fault(f"the JSON is nested more than {NESTING} levels deep") from None


class _Cursor:
    def __init__(self, file: TextIO, path: Path, lists: Collection[str]) -> None:
        self._file, self._path, self._lists = file, path, lists
        self._text, self._at, self._lines_passed = "", 0, 0

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end of the file."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if len(self._text) - self._at >= WINDOW or not self._read(2 * WINDOW):
                return self._text[self._at : self._at + 1]

    def elements(self) -> Iterator[Any]:
        for _ in self._members("]"):
            yield from self.pieces()

    def pieces(self) -> Iterator[Any]:
        if self.peek() != "{":
            yield self._value()
        elif (whole := self._within_window()) is not None:
            yield whole[0]
        else:
            yield from self._cut_up()

    def fault(self, cause: str, position: int | None = None) -> InputError:
        line = self._lines_passed + self._text.count("\n", 0, self._at if position is None else position) + 1
        return InputError(f"{cause}.", "Mend it, or export it again.", file=self._path, line=line)

    def _cut_up(self) -> Iterator[dict[str, Any]]:
        before: dict[str, Any] = {}
        was_cut = False
        for _ in self._members("}"):
            key = str(self._value())
            self._expect(":")
            if key in self._lists and self.peek() == "[":
                for element in self.elements():
                    was_cut = True
                    yield {**before, key: [element]}
            else:
                before[key] = self._value()
        if not was_cut:
            yield before

    def _members(self, closing: str) -> Iterator[None]:
        """Stops before each member of the array or object that opens here."""
        self._at += 1
        if self.peek() == closing:
            self._at += 1
            return
        yield
        while self._expect(f",{closing}") == ",":
            yield

    def _expect(self, marks: str) -> str:
        mark = self.peek()
        if not mark or mark not in marks:
            raise self.fault(cause_of(json.JSONDecodeError(f"Expecting {marks[0]!r}", self._text, self._at)))
        self._at += 1
        return mark

    def _within_window(self) -> tuple[Any] | None:
        try:
            value, self._at = _decode(self._text, self._at)
        except json.JSONDecodeError as error:
            if ends_too_soon(error):
                return None
            raise self.fault(cause_of(error), error.pos) from None
        except ValueError:
            raise self.fault("this is not valid JSON (a number is too long)") from None
        return (value,)

    def _value(self) -> Any:
        self.peek()
        while (whole := self._within_window()) is None:
            if (length := len(self._text) - self._at) > LINE_LENGTH:
                raise self.fault(f"one record is longer than {LINE_LENGTH // 10**6} MB")
            if not self._read(length + WINDOW):
                raise self.fault("this is not valid JSON (it is cut off before its end)", len(self._text))
        return whole[0]

    def _read(self, length: int) -> bool:
        if more := self._file.read(length):
            self._lines_passed += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
