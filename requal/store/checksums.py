"""A checksum inside a Parquet file, so that a changed byte cannot pass for another label or verdict.

DuckDB neither writes nor checks Parquet's own page checksums. Ours lies between the data and the footer, where no
reader looks, so it travels with every copy of the file. Parts from the first release have none.
"""

import os
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

_MARK = b"requal-crc32"
_CHECKSUM = struct.Struct(f"<{len(_MARK)}sI")
_TAIL = struct.Struct("<I4s")
"""How a Parquet file ends: the footer's length, and the magic that it also begins with."""
_MAGIC = b"PAR1"
_CHUNK = 1 << 20


def add_checksum(path: Path) -> None:
    with path.open("r+b") as file:
        start = _footer_start(file)
        assert start is not None
        crc, footer = _crc_up_to(file, start), file.read()
        file.seek(start)
        file.write(_CHECKSUM.pack(_MARK, zlib.crc32(footer, crc)) + footer)


def is_whole(path: Path) -> bool:
    """Whether it begins and ends as Parquet does, and matches its checksum if it has one."""
    with path.open("rb") as file:
        if (start := _footer_start(file)) is None:
            return False
        file.seek(end_of_data := max(start - _CHECKSUM.size, 0))
        checksum, footer = file.read(start - end_of_data), file.read()
        if not checksum.startswith(_MARK):
            return True
        return checksum == _CHECKSUM.pack(_MARK, zlib.crc32(footer, _crc_up_to(file, end_of_data)))


def _footer_start(file: BinaryIO) -> int | None:
    room = os.fstat(file.fileno()).st_size - _TAIL.size
    if room < len(_MAGIC) or file.read(len(_MAGIC)) != _MAGIC:
        return None
    file.seek(room)
    length, magic = _TAIL.unpack(file.read(_TAIL.size))
    return room - length if magic == _MAGIC and room - length >= len(_MAGIC) else None


def _crc_up_to(file: BinaryIO, end: int) -> int:
    file.seek(0)
    crc = 0
    for start in range(0, end, _CHUNK):
        crc = zlib.crc32(file.read(min(_CHUNK, end - start)), crc)
    return crc
