"""Gzipped files, which are unpacked once to a temporary file so that every reader can seek in them."""

import gzip
import os
import tempfile
import weakref
import zlib
from functools import lru_cache
from pathlib import Path

from requal.errors import InputError
from requal.readers.limits import ZIP_EXPANSION, ZIP_FREE_BYTES

_GZIP = b"\x1f\x8b"
_BLOCK = 1 << 20
LINE_SUFFIXES = (".jsonl", ".ndjson")
"""What `format_suffix` gives for JSON lines."""


def unpacked(path: Path) -> Path:
    """Where the file's plain bytes are. Open it at once: only the last few copies are kept."""
    try:
        with path.open("rb") as file:
            is_packed = file.read(len(_GZIP)) == _GZIP
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", "Check the path.", file=path) from None
    return _plain_copy(path, stamp(path)).path if is_packed else path


def format_suffix(path: Path) -> str:
    """`.jsonl` for both `a.jsonl` and `a.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz") or path.name).suffix


def stamp(path: Path) -> tuple[int, ...]:
    """What changes when a file is written or replaced, for a cache's key."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class _PlainCopy:
    def __init__(self, packed: Path) -> None:
        descriptor, name = tempfile.mkstemp(prefix="requal-")
        self.path = Path(name)
        weakref.finalize(self, self.path.unlink, missing_ok=True)
        most = max(ZIP_FREE_BYTES, ZIP_EXPANSION * packed.stat().st_size)
        with os.fdopen(descriptor, "wb") as plain, gzip.open(packed) as stream:
            while block := stream.read(_BLOCK):
                plain.write(block)
                if plain.tell() > most:
                    cause = f"it unpacks to over {ZIP_EXPANSION} times its size."
                    raise InputError(cause, "Unpack it yourself, if you trust it.", file=packed)


@lru_cache(maxsize=4)
def _plain_copy(path: Path, _stamp: tuple[int, ...]) -> _PlainCopy:
    try:
        return _PlainCopy(path)
    except EOFError:
        raise InputError("the compressed file is cut off.", "Export or copy it again.", file=path) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"the compressed file is damaged ({error}).", "Export or copy it again.", file=path) from None
