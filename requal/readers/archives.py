"""Zip files, which workbooks and Inspect logs are."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from requal.errors import InputError, quoted
from requal.readers.gzip_files import unpacked
from requal.readers.limits import DOCUMENT_BYTES, ZIP_EXPANSION, ZIP_FREE_BYTES

_ZSTD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(unpacked(path)) as archive:
            _check_sizes(archive, path)
            yield archive
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OSError) as error:
        raise InputError(f"the file is damaged or cut short ({error}).", "Save or copy it again.", file=path) from None


def _check_sizes(archive: zipfile.ZipFile, path: Path) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > max(ZIP_FREE_BYTES, ZIP_EXPANSION * path.stat().st_size):
        raise InputError(f"it unpacks to over {ZIP_EXPANSION} times its size.", "Export it as JSONL or CSV.", file=path)
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError("it is protected by a password.", "Save a copy without one.", file=path)
        if member.file_size > DOCUMENT_BYTES:
            cause = f"its part {quoted(member.filename)} unpacks to over {DOCUMENT_BYTES:,} bytes."
            raise InputError(cause, "Export it as JSONL or CSV.", file=path)


def unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    """Of members that share a name, the last. Before Python 3.14, zipfile cannot unpack zstd itself."""
    member = archive.getinfo(name)
    if member.compress_type != _ZSTD:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    file = archive.fp
    assert file
    file.seek(member.header_offset)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), 1)
    packed = pa.BufferReader(file.read(member.compress_size))
    data: bytes = pa.CompressedInputStream(packed, "zstd").read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise zipfile.BadZipFile(f"bad checksum for {quoted(name)}")
    return data
