"""Opening a text file, and saying what is wrong when it cannot be decoded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from requal.errors import InputError, quoted
from requal.readers.limits import LINE_CHARACTERS


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Past the byte-order mark, with line ends as they are."""
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{quoted(encoding)} is not an encoding.", "Try utf-8, cp1252 or utf-16.", file=path) from None
    try:
        with path.open(encoding=encoding, newline="") as file:
            start = file.read(200)
            if "\0" in start[:4]:
                raise UnicodeError
            file.seek(0)
            if start.startswith("\ufeff"):
                file.read(1)
            yield file
    except UnicodeError:
        raise InputError(
            f"this is not {encoding} text.",
            'Save it as UTF-8, or set `encoding`: Excel writes cp1252 for "CSV" and utf-16 for "Unicode Text".',
            file=path,
        ) from None


def lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(LINE_CHARACTERS):
        if len(line) == LINE_CHARACTERS:
            raise InputError(f"a line has over {LINE_CHARACTERS:,} characters.", "Shorten it.", file=path)
        yield line
