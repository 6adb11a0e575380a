"""The report's templates, kept compiled between commands. Compiling them takes a sixth of an unchanged run."""

from contextlib import suppress

import jinja2
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from requal.hashing import code_version, digest


class _Optional(FileSystemBytecodeCache):
    """A file that cannot be read or written only costs the time that it would have saved."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # Unpickling a damaged file can raise almost anything.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def compiled_templates(*settings: object) -> FileSystemBytecodeCache | None:
    """In a temporary folder that Jinja keeps private to this user, or None if it cannot have one. It holds no data.

    Jinja notices an edited template. The code and the `settings` also shape what it compiles, so they name the files.
    """
    with suppress(OSError, RuntimeError):
        return _Optional(pattern=f"requal-{digest(code_version(), jinja2.__version__, settings)}-%s.cache")
    return None
