"""Writing a file whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from requal.errors import Interrupted

DISK_FAULTS = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS})
"""The failures of a write that a better path or input would not mend."""


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to. It becomes `path` only if the block ends well."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.errno in DISK_FAULTS:
            raise write_failed(path, os.strerror(error.errno)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_failed(path: Path | str | None, cause: str) -> Interrupted:
    fix = "Free some space, or check the disk and its limits, and run the same command again."
    return Interrupted(f"a file could not be written: {cause}.\n{fix}", f"The file is {path}." if path else "")


def write_text(path: Path, text: str) -> Path:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
    return path
