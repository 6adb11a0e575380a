"""Opening a text file, and saying what is wrong when it cannot be decoded."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pyarrow as pa

from requal.errors import InputError, quoted
from requal.readers.gzip_files import unpacked
from requal.readers.limits import LINE_LENGTH

_BLOCK = 1 << 21


@contextmanager
def decoding(path: Path, encoding: str) -> Iterator[None]:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"{quoted(encoding)} is not an encoding.", "Try utf-8, cp1252 or utf-16.", file=path) from None
    try:
        yield
    except UnicodeError:
        raise InputError(
            f"this is not {encoding} text.",
            'Save it as UTF-8, or set `encoding`: Excel writes cp1252 for "CSV" and utf-16 for "Unicode Text".',
            file=path,
        ) from None


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Past the byte-order mark, with line ends as they are."""
    with decoding(path, encoding), unpacked(path).open(encoding=encoding, newline="") as file:
        start = file.read(4)
        if "\0" in start:
            raise UnicodeError
        file.seek(0)
        if start.startswith("\ufeff"):
            file.read(1)
        yield file


def lines(file: TextIO, path: Path) -> Iterator[str]:
    while line := file.readline(LINE_LENGTH):
        if len(line) == LINE_LENGTH:
            raise _too_long(path)
        yield line


def line_blocks(path: Path, encoding: str) -> Iterator[bytes]:
    """Whole lines, many at a time, as UTF-8 that is not yet checked."""
    raw = pa.OSFile(str(unpacked(path)))
    with raw, decoding(path, encoding), pa.transcoding_input_stream(raw, encoding, "utf-8") as stream:
        pieces = [stream.read(len(BOM_UTF8)).removeprefix(BOM_UTF8)]
        while block := stream.read(_BLOCK):
            if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
                yield b"".join([*pieces, memoryview(block)[:end]])
                pieces = []
            pieces.append(block[end:])
            if len(pieces) * _BLOCK > LINE_LENGTH:
                raise _too_long(path)
        if rest := b"".join(pieces):
            yield rest


def _too_long(path: Path) -> InputError:
    return InputError(
        f"a line is longer than {LINE_LENGTH // 10**6} MB.", "Put each record on its own line.", file=path
    )
