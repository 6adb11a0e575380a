"""Content hashes. Stored keys depend on how they are made, so that never changes."""

import hashlib
import json
import os
from functools import cache
from importlib.resources import files
from pathlib import Path

_ENCODER = json.JSONEncoder(sort_keys=True, default=str, separators=(",", ":"))


def digest(*parts: object) -> str:
    """A 64-bit name for JSON-like values. The order of a mapping's keys does not matter."""
    return hashlib.sha256(_ENCODER.encode(parts).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def code_version() -> str:
    """A hash of requal's own code, so that an upgrade recomputes what is derived.

    Every command pays for it. On hundreds of small files, `Path.rglob` and `file_digest` take twice as long.
    """
    sources = [
        Path(folder, name)
        for package, suffix in (("requal", ".py"), ("requal.sql", ".sql"))
        for folder, _, names in os.walk(str(files(package)))
        for name in names
        if name.endswith(suffix)
    ]
    return digest(sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in sources))
